"""Leaving part of a document out, before any reader looks at it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

import numpy as np

from ...support import stop
from .. import notices
from ..options import Options
from ..tables import Document, Sheet, Table, TextArray, as_text, each, grade_key
from ..tables.grid import LEVELS, MERGED
from ..tables.headers import named_by, suggests

_DITTO = frozenset({'"', "''", "〃", "”", "″", '-"-', "ditto", MERGED})


def selected(document: Document, options: Options) -> Document:
    """Cells are emptied, not removed, so that rows keep their numbers."""
    if options.sheet is not None:
        document = document.only_sheet(as_text(options.sheet))
    if not (options.where or options.ignore):
        return document
    sheets = [replace(sheet, cells=sheet.cells.copy()) for sheet in document.sheets]
    noticed = list(document.notices)
    for condition in options.where:
        name, equals, value = (part.strip() for part in condition.partition("="))
        kept = left = 0
        for cells, row, columns in _headed(sheets, partial(named_by, name)):
            body, texts = cells[row + 1 :], each(cells[row + 1 :, columns[0]], grade_key)
            others = texts != grade_key(value)
            kept, left = kept + (~others).sum(), left + (others & (texts != "")).sum()
            body[others] = ""
            if not equals or len(columns) > 1:
                kept = 0
            if not suggests(cells[row, columns[0]], "track"):
                cells[row:, columns[0]] = ""
        if not kept:
            raise stop(
                "{--where:{condition}} fits no row of {where}. Write COLUMN=VALUE.",
                condition=condition,
                where=document.where,
            )
        noticed.append(notices.ROWS_LEFT_OUT(column=name, count=int(left)))
    for pattern in options.ignore:
        found = list(_headed(sheets, partial(_matching, pattern)))
        for cells, row, columns in found:
            cells[row:, columns] = ""
        if not found:
            raise stop(
                "{--ignore:{pattern}} fits no one column of {where}. For several, use *.",
                pattern=pattern,
                where=document.where,
            )
    return replace(document, grids=sheets, json=None, notices=tuple(noticed))


def _matching(pattern: str, row: list[str]) -> list[int]:
    literal = pattern.casefold().replace("[", "[[]")
    whole = [
        column
        for column, name in enumerate(map(str.casefold, row))
        if name and any(fnmatchcase(level, literal) for level in (name, *name.split(LEVELS)))
    ]
    return whole or (part if len(part := named_by(pattern, row)) == 1 else [])


def _headed(
    sheets: list[Sheet], find: Callable[[list[str]], list[int]]
) -> Iterator[tuple[TextArray, int, list[int]]]:
    """Each sheet's first row of several cells in which `find` finds columns."""
    for sheet in sheets:
        for position, row in sheet.top_rows():
            if sum(map(bool, row)) > 1 and (columns := find(row)):
                yield sheet.cells, position, columns
                break


def filled_down(table: Table, columns: Iterable[int]) -> Table:
    """Ditto marks and merged cells take the text above them."""
    cells = table.cells
    for column in columns:
        if not _DITTO.isdisjoint(map(str.strip, cells[1:, column])):
            same, cells = each(cells[:, column], lambda c: c.strip() in _DITTO, bool), cells.copy()
            cells[:, column] = cells[np.maximum.accumulate(np.arange(len(same)) * ~same), column]
    return replace(table, cells=cells)
