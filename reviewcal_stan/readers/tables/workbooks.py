"""Workbooks become sheets: xlsx, ods, binary xls, and the XML that also goes by the name xls."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import xlrd
from defusedxml import DefusedXmlException, ElementTree

from ...support import InputError, quoted
from .grid import MERGED, Sheet
from .limits import MOST_NESTING, check_cells, too_deep

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)([0-9]+)["'][^<>]*(?<!/)>""")
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c\s[^<>]*?\bt=)"e"')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?![\w-])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")
_ODS_ERROR = b' office:string-value="" calcext:value-type="error"'


def is_workbook(members: dict[str, bytes]) -> bool:
    return "xl/workbook.xml" in members or "content.xml" in members


def read_zipped(members: dict[str, bytes], where: str) -> list[Sheet]:
    """xlsx or ods, from the unpacked members."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum  # no other file needs it to load

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            if name.endswith((".xml", ".rels")):
                data = _checked_xml(data, where)
            archive.writestr(name, data)
    packed.seek(0)
    with _damage_refused(where), CalamineWorkbook.from_filelike(packed) as book:
        names = [
            sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        grids = []
        for name in names:
            sheet = book.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            check_cells(last_row + 1, last_column + 1, where)
            merges = [
                (top, bottom + 1, left)
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
            ]
            grids.append((name, _marked(sheet.to_python(skip_empty_area=False), merges)))
    return _sheets(grids, where)


def _marked(rows: list[list[Any]], merges: Iterable[Sequence[int]]) -> list[list[Any]]:
    for top, end, column in merges:
        for row in rows[top + 1 : end]:
            row[column : column + 1] = [MERGED] * (column < len(row))
    return rows


def _checked_xml(data: bytes, where: str) -> bytes:
    """Guard calamine, which allocates a sheet's whole rectangle and reads #DIV/0! as empty."""
    if b"<!DOCTYPE" in data or b"<!ENTITY" in data:
        raise _has_entities(where)
    for rows, columns, filled in (_xlsx_extent(data), _ods_extent(data)):
        check_cells(rows, columns, where)
        if rows * columns > 1_000_000 + 100 * filled:
            far = xlrd.cellname(rows - 1, columns - 1)
            raise InputError(
                f"{where} has only {filled:,} cells, but reaches to {far}. Delete the stray cell, "
                "with its row."
            )
    if b't="e"' in data:
        data = _ERROR_CELL.sub(rb'\1"str"', data)
    return data.replace(_ODS_ERROR, b"")


def _xlsx_extent(data: bytes) -> tuple[int, int, int]:
    rows, letters, filled = 0, b"", 0
    for match in _FILLED_CELL.finditer(data):
        rows, filled = max(rows, int(match[2][:12])), filled + 1
        if (len(match[1]), match[1]) > (len(letters), letters):
            letters = match[1]
    return (
        rows,
        sum((code - 64) * 26**power for power, code in enumerate(letters[:8][::-1])),
        filled,
    )


def _ods_extent(data: bytes) -> tuple[int, int, int]:
    """The last row and column with a value. One tag may stand for any number of rows or cells."""
    row = column = rows = columns = filled = 0
    for match in _ODS_TAG.finditer(data):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(match[2])) else 1
        if not match[1]:
            row = 0
        elif match[1] == b"-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in match[2]:
                rows, columns, filled = max(rows, row), max(columns, column), filled + repeats
    return rows, columns, filled


def read_binary(data: bytes, where: str) -> list[Sheet]:
    """Excel 97 to 2003. Unlike calamine, xlrd keeps error cells and stores rows sparsely."""
    with _damage_refused(where):
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)
        grids = [
            (sheet.name, [[_binary_value(cell, book) for cell in row] for row in sheet.get_rows()])
            for sheet in book.sheets()
        ]
    return _sheets(grids, where)


def _binary_value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> Any:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return xlrd.xldate_as_datetime(cell.value, book.datemode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def read_xml(text: str, where: str) -> list[Sheet]:
    """SpreadsheetML 2003, which CMT writes."""
    not_a_workbook = InputError(
        f"{where} is a web page or XML, but not a workbook. Export the reviews as CSV, Excel or "
        "JSON; if Excel opens this file, save it from there as xlsx."
    )
    if _SS[1:-1] not in text[:5000]:
        raise not_a_workbook
    depth = 0
    try:
        events = ElementTree.iterparse(io.StringIO(text), ("start", "end"), forbid_dtd=True)
        for event, _ in events:
            depth += 1 if event == "start" else -1
            if depth > MOST_NESTING:
                raise too_deep(where)
    except DefusedXmlException:
        raise _has_entities(where) from None
    except ParseError as error:
        raise InputError(
            f"{where} is not well-formed XML ({error}), so it is cut off or damaged. "
            "Export it again."
        ) from None
    if events.root.tag != f"{_SS}Workbook":
        raise not_a_workbook
    with _damage_refused(where):
        grids = [
            (sheet.get(f"{_SS}Name", ""), list(_xml_rows(sheet, where)))
            for sheet in events.root.iter(f"{_SS}Worksheet")
        ]
    return _sheets(grids, where)


def _xml_rows(sheet: Element, where: str) -> Iterator[Sequence[Any]]:
    """Rows and cells that are left out show only as a jump in the next `Index`."""
    count = 0
    for row in sheet.iter(f"{_SS}Row"):
        number = _index(row, count)
        check_cells(number, 1, where)
        yield from [()] * (number - count - 1)
        count = number
        values: list[Any] = []
        for cell in row.findall(f"{_SS}Cell"):
            column, merged = _index(cell, len(values)), int(cell.get(f"{_SS}MergeAcross", 0))
            check_cells(count, column + merged, where)
            values += [""] * (column - len(values) - 1) + [_xml_value(cell)] + [""] * merged
        yield values


def _index(element: Element, before: int) -> int:
    index = int(element.get(f"{_SS}Index", before + 1))
    if index <= before:
        raise ValueError("rows or cells are out of order")
    return index


def _xml_value(cell: Element) -> str:
    if (data := cell.find(f"{_SS}Data")) is None:
        return ""
    text = "".join(data.itertext())
    return re.sub(r"\.0+$", "", text) if data.get(f"{_SS}Type") == "Number" else text


def _sheets(grids: Sequence[tuple[str, Sequence[Sequence[Any]]]], where: str) -> list[Sheet]:
    return [
        Sheet.of_values(f"{where}, sheet {quoted(name)}" if len(grids) > 1 else where, rows, name)
        for name, rows in grids
    ]


def _has_entities(where: str) -> InputError:
    return InputError(
        f"{where} declares a document type or XML entities, which are never expanded and which no "
        "export has. Export the reviews again."
    )


@contextmanager
def _damage_refused(where: str) -> Iterator[None]:
    """The libraries fail on a damaged workbook in many ways; a Rust panic is no `Exception`."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"{where} cannot be opened as a workbook ({quoted(str(error))}): it is damaged or has "
            "a password. Export it again, or save it without a password as xlsx or CSV."
        ) from error
