"""A row for each assessor: a matrix on its side, or a form's answers with their times and names."""

import re
from dataclasses import replace
from itertools import chain

import pandas as pd

from .. import notices
from ..extract import Roles
from ..options import Options
from ..tables import Document, Sheet, Table, grade_key
from ..tables.grid import LEVELS
from ..tables.headers import named_by
from ..tables.values import MARKERS, are_scores, bare_numbers, holds_times
from .blocks import CELLS, melted, stacked
from .columns import flagged, guess
from .summaries import is_summary

_GRID = re.compile(r"(.*?) *\[(.+)\]", re.DOTALL)  # a question, and the paper that it is about


def _tops(document: Document) -> list[tuple[Sheet, int]]:
    return document.with_header(lambda row: sum(map(bool, row)) > 1)


def transposed(document: Document) -> Document:
    sheets = []
    for sheet, top in _tops(document) or [(document.sheets[0], 0)]:
        cells = sheet.cells[top:, (sheet.cells[top:] != "").any(axis=0)].T.copy()
        cells[0, 0] = "paper"
        sheets.append(
            Sheet(sheet.where, cells, sheet.name, unit="column", original=sheet.original or sheet)
        )
    return replace(document, grids=sheets, json=None)


def melted_form(document: Document, options: Options) -> tuple[Table, Roles] | None:
    """None if the first column names each assessor once, and all the others are papers."""
    found = [_melted(sheet.table(top), options) for sheet, top in _tops(document)]
    if any(found):
        document.one_of(_tops(document))
    return next(filter(None, found), None)


def _melted(table: Table, options: Options) -> tuple[Table, Roles] | None:
    is_score = are_scores(table.cells, options.grades)
    scored = table.cells[is_score.any(axis=1)]
    filled = [c for c, own in enumerate(scored.T) if set(map(grade_key, own)) - MARKERS - {""}]
    texts = [column for column in filled if not is_score[:, column].any()]
    grid = [_GRID.sub(rf"\2{LEVELS}\1", n) if _GRID.fullmatch(n) else n for n in table.header]
    blocks = stacked(grid, options)
    named = [*options.columns.get("reviewer", ()), *options.columns.get("criterion", ())]
    is_named = any(named_by(flag, table.header) for flag in named)
    if not filled or not (blocks or is_named or set(texts) - {filled[0]}):
        first = scored[:, filled[0]] if filled else scored[:0, 0]
        if len(set(first)) == len(first) and not holds_times(first):
            return None
    roles = {role: flagged(table, options, role) for role in options.columns if role != "score"}
    if "reviewer" not in roles:
        names = [column for column in texts if not holds_times(scored[:, column])]
        free = [c for c in (*names, *filled) if c not in chain(*roles.values())]
        roles["reviewer"] = guess(table, "reviewer", filled)[:1] or free[:1]
    if blocks:
        roles = {role: roles[role] for role in ("paper", "reviewer") if role in roles}
        return melted(table, blocks, roles, "paper")
    taken = {*texts, *chain(*roles.values()), *range(min(roles["reviewer"], default=0))}
    papers = [c for c in filled if c not in taken and not is_summary(table.header[c])]
    if papers and _numbers_the_rows(table, roles["reviewer"], papers[0]):
        papers.pop(0)
    if flags := options.columns.get("score"):
        papers = [c for c in papers if any(c in named_by(flag, table.header) for flag in flags)]
    blocks = [(table.header[c].rpartition(LEVELS)[2], {CELLS: c}) for c in papers]
    table = table.noting(notices.PAPER_COLUMNS(columns=list(dict(blocks))))
    return melted(table, blocks, roles, "paper") if blocks else None


def _numbers_the_rows(table: Table, reviewer: list[int], column: int) -> bool:
    """Whether it counts 1, 2, 3 down the rows that share a name, as judges or rounds do."""
    counted = pd.Series(0, range(len(table))).groupby(table.joined(reviewer)).cumcount() + 1
    return (
        counted.sum() > len(table) + 1 and (counted == bare_numbers(table.cells[:, column])).all()
    )
