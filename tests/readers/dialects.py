"""Ways in which people and programs save a table. Each turns rows of text into a file's bytes."""

import csv
import io
import json
import re
import zipfile
from functools import partial
from xml.sax.saxutils import escape, quoteattr

import openpyxl
import xlwt
from odf import opendocument, table, text


def typed(cell):
    """What a spreadsheet makes of a cell, if it keeps ids such as 007 as text."""
    return float(cell) if re.fullmatch(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]*[1-9])?", cell) else cell


def delimited(rows, encoding="utf-8", before="", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return (before + file.getvalue()).encode(encoding)


def european(rows):
    commas = [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    return delimited(commas, "cp1252", delimiter=";")


def untidy(rows):
    padded = [[f" {cell}  " for cell in row] for row in rows]
    gap = [""] * len(rows[0])
    return delimited([["Reviews, final round"], [], *padded[:2], gap, *padded[2:], [], gap])


def xlsx(sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([typed(cell) if cell else None for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(number, column, typed(cell))
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in map(typed, row):
                if isinstance(value, float):
                    line.addElement(table.TableCell(valuetype="float", value=value))
                else:
                    line.addElement(cell := table.TableCell(valuetype="string"))
                    for paragraph in value.split("\n"):
                        cell.addElement(text.P(text=paragraph))
    book.write(file := io.BytesIO())
    return file.getvalue()


def spreadsheet_ml(sheets):
    """As Excel writes it: empty cells are left out, and the next cell gives its index."""
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    parts = [f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">']
    for name, rows in sheets.items():
        parts.append(f"<Worksheet ss:Name={quoteattr(name)}><Table>")
        for row in rows:
            cells = (
                f'<Cell ss:Index="{column}"><Data ss:Type="String">{escape(cell)}</Data></Cell>'
                for column, cell in enumerate(row, start=1)
                if cell
            )
            parts.append(f"<Row>{''.join(cells)}</Row>")
        parts.append("</Table></Worksheet>")
    return "".join([*parts, "</Workbook>"]).encode()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def records(rows):
    values = ([typed(cell) if cell else None for cell in row] for row in rows[1:])
    return [dict(zip(rows[0], row, strict=True)) for row in values]


def _one_sheet(writer, rows):
    return writer({"Sheet1": rows})


WORKBOOKS = {"xlsx": xlsx, "xls": xls, "ods": ods, "xml": spreadsheet_ml}
DIALECTS = {
    "csv": partial(delimited, lineterminator="\n"),
    "excel-utf8": partial(delimited, encoding="utf-8-sig"),
    "all-quoted": partial(delimited, quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "tsv": partial(delimited, delimiter="\t"),
    "excel-unicode": partial(delimited, encoding="utf-16", delimiter="\t"),
    "utf16-unmarked": partial(delimited, encoding="utf-16-be"),
    "sep-line": partial(delimited, before="sep=|\r\n", delimiter="|"),
    "european": european,
    "untidy": untidy,
    "zip": lambda rows: zipped({"reviews.csv": delimited(rows)}),
    "json": lambda rows: json.dumps(records(rows)).encode(),
    "json-lines": lambda rows: "\n".join(map(json.dumps, records(rows))).encode(),
    **{name: partial(_one_sheet, writer) for name, writer in WORKBOOKS.items()},
}
