"""Which corner of a file to show, and how to label its columns."""

from itertools import islice

import numpy as np
import pandas as pd

from ..reviews.preview import Preview
from .extract import Roles
from .shape.blocks import LABELS
from .tables import Sheet, Table, trim
from .tables.grid import LEVELS
from .tables.values import holds_numbers

ROWS, COLUMNS = 5, 7
HARMLESS = {"paper", "score", "a paper", "confidence", "title", "track", "criterion"}


def of_sheet(sheet: Sheet) -> Preview:
    """Before anything is known of it."""
    top, *rows = (position for position, _ in islice(sheet.top_rows(), ROWS + 1))
    return _preview(sheet.original or sheet, top, rows, {})


def of_table(table: Table, roles: Roles) -> Preview:
    sheet = table.sheet
    if sheet is None or table.numbers.dtype.kind != "i":  # a system's reader has rearranged it
        cells = np.vstack([np.array(table.header, object), table.cells[:ROWS]])
        sheet = Sheet(table.where, cells, first_row=0)
        table = sheet.table(0)
    original = sheet.original or sheet
    if table.unit == "column":  # a matrix on its side
        top = original.find_header(lambda row: sum(map(bool, row)) > 1) or 0
        papers = set(table.joined(roles.get("paper", [0])))
        own = {c: "a paper" for c, n in enumerate(original.cells[top]) if trim(n) in papers}
        rows = range(top + 1, min(top + 1 + ROWS, len(original.cells)))
        return _preview(
            original, top, list(rows), own | {max(min(own, default=1) - 1, 0): "reviewer"}
        )
    played: dict[int, str] = {}
    across = [role for role in roles if any(table.header[c] == LABELS for c in roles[role])]
    for role, columns in roles.items():
        label = f"a {across[0]}" if across and role == "score" else role
        for column in (column for column in columns if table.header[column] != LABELS):
            played |= dict.fromkeys(table.origins[column], label)
    ignored = np.flatnonzero(original.cells[table.top] != sheet.cells[table.top]).tolist()
    first = pd.unique(table.numbers[: ROWS * 1000])[:ROWS] - sheet.first_row
    return _preview(
        original, table.top, first.tolist(), dict.fromkeys(ignored, "left out") | played
    )


def _preview(sheet: Sheet, top: int, rows: list[int], played: dict[int, str]) -> Preview:
    """The first column of each role is shown, and then the first of the others."""
    filled = np.flatnonzero((sheet.cells[[top, *rows]] != "").any(axis=0)).tolist()
    firsts = {role: column for column, role in sorted(played.items(), reverse=True)}
    shown = sorted(list(dict.fromkeys([*firsts.values(), *filled]))[:COLUMNS])
    roles = [played.get(column, "") for column in shown]
    levels = [sheet.cells[top, column].split(LEVELS) for column in shown]
    depth = max(map(len, levels))
    header = list(map(list, zip(*([""] * (depth - len(n)) + n for n in levels), strict=True)))
    body = sheet.cells[rows][:, shown]
    is_wide = "a reviewer" in played.values()
    in_header = [is_wide and role not in HARMLESS for role in roles]
    in_body = [
        role == "reviewer" or not (role in HARMLESS or role == "a reviewer" or holds_numbers(cells))
        for role, cells in zip(roles, body.T, strict=True)
    ]
    return Preview(
        sheet.where,
        [""] * depth + [f"Row {row + sheet.first_row}" for row in rows],
        [*header, *body.tolist()],
        roles,
        [in_header] * depth + [in_body] * len(rows),
        len(set(filled) - set(shown)),
    )
