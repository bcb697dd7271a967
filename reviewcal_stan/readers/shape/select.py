"""Leaving part of a document out, before any reader looks at it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

import numpy as np

from ...support import InputError, stop
from .. import notices
from ..options import Options
from ..tables import Document, Sheet, Table, TextArray, as_text, each, grade_key, key
from ..tables.grid import LEVELS, MERGED
from ..tables.headers import named_by, suggests, vocabulary
from .statuses import is_status

_NO_REVIEWERS = vocabulary("summary overview total totals results ranking instructions template")
_DITTO = frozenset({'"', "''", "〃", "”", "″", '-"-', "ditto", MERGED})


def parts_of(documents: list[Document], options: Options) -> list[tuple[Document, str]]:
    """Each file or sheet that is to be read, with its reviewer if it is one person's."""
    stems = [document.path.stem for document in documents if document.path]
    parts = []
    for document in documents:
        if options.sheet is not None:
            document = document.only_sheet(as_text(options.sheet))
        parts += _by_author(document, options.reviewer_from, len(set(stems)) < len(stems))
    unwanted = {grade_key(name) for name in options.ignore} & {grade_key(a) for _, a in parts if a}
    rest = replace(options, ignore=[n for n in options.ignore if grade_key(n) not in unwanted])
    if not (
        kept := [(part, author) for part, author in parts if grade_key(author) not in unwanted]
    ):
        raise stop("{--ignore} leaves nothing to read.")
    return [(_selected(_with_statuses(part, options), rest), author) for part, author in kept]


def _by_author(document: Document, by: str | None, are_alike: bool) -> list[tuple[Document, str]]:
    if by is None:
        return [(document, "")]
    if by == "file" and (path := document.path):
        return [(document, f"{path.resolve().parent.name}/{path.stem}" if are_alike else path.stem)]
    own = [sheet for sheet in document.sheets if key(sheet.name) not in {"", *_NO_REVIEWERS}]
    if by == "file" or not own:
        raise InputError(f"{document.where} has no {by} whose name could be the reviewer's.")
    if len(own) < len(document.sheets):
        document = replace(document, notices=(*document.notices, notices.SUMMARY_SHEETS()))
    return [(replace(document, grids=[sheet], json=None), sheet.name) for sheet in own]


def _copies(document: Document) -> list[Sheet]:
    return [replace(s, cells=s.cells.copy(), original=s.original or s) for s in document.sheets]


def _with_statuses(document: Document, options: Options) -> Document:
    """The user's own statuses become those that they stand for."""
    sheets, is_changed = _copies(document) if options.status else [], False
    for cells, row, columns in _headed(
        sheets, lambda row: np.flatnonzero([*map(is_status, row)]).tolist()
    ):
        given = cells[row + 1 :, columns]
        cells[row + 1 :, columns] = each(given, lambda c: options.status.get(grade_key(c), c))
        is_changed |= bool((cells[row + 1 :, columns] != given).any())
    return replace(document, grids=sheets, json=None) if is_changed else document


def _selected(document: Document, options: Options) -> Document:
    """Cells are emptied, not removed, so that rows keep their numbers."""
    if not (options.where or options.ignore):
        return document
    sheets, noticed = _copies(document), list(document.notices)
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
            if options.transpose and (cells[:row] != "").sum(axis=1).max(initial=0) > 1:
                cells[row] = ""  # below the header, it names an assessor
            else:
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
        whole = "".join(cells[1:, column].tolist())  # as one text, since there may be a million
        if any(mark in whole for mark in _DITTO):
            same, cells = each(cells[:, column], lambda c: c.strip() in _DITTO, bool), cells.copy()
            cells[:, column] = cells[np.maximum.accumulate(np.arange(len(same)) * ~same), column]
    return replace(table, cells=cells)
