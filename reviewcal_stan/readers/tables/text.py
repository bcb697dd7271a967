"""Bytes become text, and delimited text becomes a sheet."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, count, islice

from bs4.dammit import UnicodeDammit

from ...support import InputError, Notice, stop
from .. import notices
from .grid import HEADER_SEARCH_ROWS, Sheet
from .headers import roles_in
from .limits import MOST_CELLS, MOST_FILE_BYTES, check_cells

SEPARATORS = ",;\t|"
LEGACY = "windows-1252"
# Western text has no run of accented letters, and no symbol within a word.
_NOT_WESTERN = re.compile(r"[À-ÿ]{3}|[ÂÃ][^\x00-\x7fÀ-ÿ]|[^\W\d][¡-©¬-³¸¹¼-¿×÷][^\W\d]")
_SAMPLE = 100_000


def decode(data: bytes, where: str, encoding: str | None = None) -> tuple[str, tuple[Notice, ...]]:
    """The text, and a notice if it is in Windows's old encoding."""
    tried = [encoding.lower()] if encoding else [json.detect_encoding(data), LEGACY]
    found = UnicodeDammit(data or b"\n", user_encodings=tried)
    text, is_legacy = (
        found.unicode_markup or "",
        not encoding and found.original_encoding == LEGACY,
    )
    is_tried = not text or found.original_encoding in (*tried, found.detector.sniffed_encoding)
    is_whole = "\0" not in text and not found.contains_replacement_characters
    if not (is_tried and is_whole) or (is_legacy and _NOT_WESTERN.search(text)):
        raise stop(
            "{where} is damaged, or is not text in {tried}, nor a workbook. Name its encoding, as "
            'in {--encoding:gbk}, or save it as "CSV UTF-8" or xlsx.',
            where=where,
            tried=encoding or "UTF-8, UTF-16 or Windows-1252",
        )
    return text.removeprefix("\ufeff").removesuffix("\x1a"), (
        notices.LEGACY_ENCODING(),
    ) * is_legacy


def read_delimited(text: str, where: str, name: str = "") -> Sheet:
    if hint := re.match(r'"?sep=([^\w\r\n"])"?(?=[\r\n])', text):  # a line that Excel understands
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fitness(text[:_SAMPLE], candidate))
    limit = csv.field_size_limit(MOST_FILE_BYTES)
    numbers = count(1)
    try:
        _require_few_cells(text, separator, where)
        sheet = Sheet.of(where, compress(_rows(text, separator, strict=True), numbers), name)
    except csv.Error:
        raise InputError(
            f"{where}, row {next(numbers)}: a quotation mark opens a cell and "
            "is not closed at that cell's end, so the file is cut off or damaged. Export it again, "
            "or mend the quotes."
        ) from None
    finally:
        csv.field_size_limit(limit)
    return replace(sheet, ends_mid_row=not text.endswith(("\n", "\r")))


def _require_few_cells(text: str, separator: str, where: str) -> None:
    """Counted without keeping them, since so many would not fit in memory."""
    separators, lines = text.count(separator), max(text.count("\n"), text.count("\r"), 1)
    if '"' not in text:  # then every one of them counts
        check_cells(lines, 1 + math.ceil(separators / lines), where)
    if separators + lines >= MOST_CELLS:
        widths = Counter(map(len, _rows(text, separator, strict=True)))
        check_cells(widths.total(), max(widths), where)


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
    width, alike = Counter(map(len, split)).most_common(1)[0]
    named = 0
    for roles in map(roles_in, split[:HEADER_SEARCH_ROWS]):
        named = max(named, len(roles) if "paper" in roles else 0)
        if named == 3:
            break
    return named, round((alike + len(split)) / len(rows), 1), width
