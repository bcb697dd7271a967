"""Bytes become text, and delimited text becomes a sheet."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...support import InputError
from .grid import HEADER_SEARCH_ROWS, Sheet
from .headers import roles_in
from .limits import MOST_FILE_BYTES

SEPARATORS = ",;\t|"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 100_000


def decode(data: bytes, where: str) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark; failing those, Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:200]:
        even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
        if max(even, odd) > len(data[:200]) / 4:
            encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        text = "\0" if encoding else _decode_windows(data, where, error.start)
    if "\0" in text:
        raise InputError(
            f"{where} is damaged, or is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook. "
            'Export it again, or save it as "CSV UTF-8" or xlsx.'
        )
    return text.removesuffix("\x1a")


def _decode_windows(data: bytes, where: str, first_bad: int) -> str:
    """A mix of encodings is refused: it would split one reviewer into two spellings."""
    lines = (line for line in data.splitlines() if not line.isascii())
    if b"\0" not in data and any("\ufffd" not in line.decode(errors="replace") for line in lines):
        number = data.count(b"\n", 0, first_bad) + 1
        raise InputError(
            f"{where}, line {number}: this is not UTF-8, though other lines are, so the file is "
            'damaged or mixes encodings. Export it again, or mend it and save it as "CSV UTF-8".'
        )
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return "\0"


def read_delimited(text: str, where: str, name: str = "") -> Sheet:
    if hint := re.match(r'"?sep=([^\w\r\n"])"?(?=[\r\n])', text):  # a line that Excel understands
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fitness(text[:_SAMPLE], candidate))
    limit = csv.field_size_limit(MOST_FILE_BYTES)
    try:
        sheet = Sheet.of(where, _rows(text, separator, strict=True), name)
    except csv.Error:
        raise InputError(
            f"{where}, row {_first_broken_row(text, separator)}: a quotation mark opens a cell and "
            "is not closed at that cell's end, so the file is cut off or damaged. Export it again, "
            "or mend the quotes."
        ) from None
    finally:
        csv.field_size_limit(limit)
    return replace(sheet, ends_mid_row=not text.endswith(("\n", "\r")))


def _rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _fitness(sample: str, separator: str) -> tuple[int, float, int]:
    """Whether this separator reveals a header, then how evenly and finely it splits the rows."""
    try:
        rows = [row for row in islice(_rows(sample, separator, strict=False), 200) if row]
    except csv.Error:
        return 0, 0.0, 0
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0, 0.0, 0
    width, count = Counter(map(len, split)).most_common(1)[0]
    named = 0
    for roles in map(roles_in, split[:HEADER_SEARCH_ROWS]):
        named = max(named, len(roles) if "paper" in roles else 0)
        if named == 3:
            break
    return named, round((count + len(split)) / len(rows), 1), width


def _first_broken_row(text: str, separator: str) -> int:
    rows, number = _rows(text, separator, strict=True), 1
    try:
        for _ in rows:
            number += 1
    except csv.Error:
        pass
    return number
