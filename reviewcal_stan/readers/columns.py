"""Choose the column for each role, and stop where there is more than one choice."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ..errors import InputError
from .headers import NAMES, is_question, suggests, words
from .options import Options
from .tables import Table, key, listing, quoted
from .values import NUMBER

REQUIRED = ("paper", "reviewer", "score")
ROLES = (*REQUIRED, "confidence", "title", "track")
_PROSE_LENGTH = 40


def choose_all(
    table: Table, options: Options, known: Mapping[str, int | None] | None = None
) -> dict[str, int]:
    """Role -> column. Flags come first, then what the format knows, then the headers."""
    chosen = {role: flagged(table, options, role) for role in options.columns if role in ROLES}
    chosen = {**(known or {}), **chosen}
    for role in ROLES:
        if role not in chosen:
            free = [column for column in range(len(table.header)) if column not in chosen.values()]
            chosen[role] = guess(table, role, free)
        if chosen[role] is None and role in REQUIRED:
            raise InputError(
                f"{table.where} has no column that is clearly the {role}. Its columns are "
                f"{listing(filter(None, table.header), 30)}. Name one with --{role} COLUMN, or "
                "get an export with a paper, a reviewer and a score on each row."
            )
    found = {role: column for role in ROLES if (column := chosen[role]) is not None}
    distinct = [found[role] for role in (*REQUIRED, "confidence") if role in found]
    if twice := [column for column in distinct if distinct.count(column) > 1]:
        flags = " or ".join(f"--{role}" for role in found if found[role] == twice[0])
        raise InputError(
            f"{table.where}: column {quoted(table.header[twice[0]])} cannot play two roles. "
            f"Name another with {flags}."
        )
    return found


def flagged(table: Table, options: Options, role: str) -> int | None:
    """The column that a flag names: in full, in any case, or by some words of a question."""
    wanted = options.columns[role]
    if not wanted:
        return None
    names = list(enumerate(table.header))
    phrase = f" {' '.join(words(wanted))} "
    matches = (
        [column for column, name in names if name == wanted]
        or [column for column, name in names if key(name) == key(wanted) != ""]
        or [
            column
            for column, name in names
            if (is_question(name) or name.endswith(")")) and phrase in f" {' '.join(words(name))} "
        ]
    )
    if not matches:
        raise InputError(
            f"{table.where} has no column {quoted(wanted)} for --{role}. "
            f"Choose from {listing(filter(None, table.header), 30)}."
        )
    return _only(table, role, matches)


def guess(table: Table, role: str, among: Sequence[int]) -> int | None:
    """The column whose header suggests the role. The role's own name beats any look-alike."""
    for names in NAMES.get(role, ({role},)):
        if matches := [column for column in among if key(table.header[column]) in names]:
            return _only(table, role, matches)
    if role in NAMES:
        return None
    matches = [
        column
        for column in among
        if suggests(table.header[column], role) and not _is_prose(table, column)
    ]
    if role == "score" and matches and not any(_says_overall(table, column) for column in matches):
        # The question that asks for the overall score may mention confidence in passing.
        matches += [
            column
            for column in among
            if is_question(table.header[column])
            and _says_overall(table, column)
            and not _is_prose(table, column)
        ]
    return _only(table, role, matches) if matches else None


def _says_overall(table: Table, column: int) -> bool:
    return "overall" in words(table.header[column])


def _is_prose(table: Table, column: int) -> bool:
    sample = [cell.strip() for cell in table.cells[:1000, column] if cell.strip()]
    wordy = sum(len(cell) > _PROSE_LENGTH and not NUMBER.fullmatch(cell) for cell in sample)
    return wordy > len(sample) / 2


def _only(table: Table, role: str, matches: list[int]) -> int:
    """The one real candidate: empty columns and exact copies do not count."""
    if len(matches) == 1:
        return matches[0]
    filled = {column: cells for column in matches if any(cells := table.column(column))}
    first = next(iter(filled), matches[0])
    if all(np.array_equal(cells, filled[first]) for cells in filled.values()):
        return first
    names = [table.header[column] for column in filled]
    way_out = f"Choose one with --{role} COLUMN"
    if len(set(names)) < len(names):
        way_out = "Rename or delete all but one"
    if role == "confidence":
        way_out += ", or use none with --no-confidence"
    raise InputError(
        f"{table.where} has {len(names)} columns that could be the {role}: {listing(names)}. "
        f"{way_out}."
    )
