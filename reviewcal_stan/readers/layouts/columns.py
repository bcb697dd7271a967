"""Choose the column for each role, and stop where there is more than one choice."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...support import InputError
from ..options import Options
from ..tables import Table, key, listing, quoted
from ..tables.headers import (
    NAMES,
    is_criterion,
    is_question,
    is_total,
    is_whole_score,
    suggests,
    words,
)
from ..tables.ids import PLACEHOLDERS, Ids
from ..tables.values import NUMBER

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
        if (
            suggests(table.header[column], role)
            or (role == "score" and is_total(table.header[column]))
        )
        and not _is_prose(table, column)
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
    if not matches:
        return None
    column = _only(table, role, matches)
    if role == "score":
        _check_not_a_criterion(table, column, among)
    return column


def _check_not_a_criterion(table: Table, score: int, among: Sequence[int]) -> None:
    """No list of criteria is complete, so the one that it lacks must not become the score."""
    if is_whole_score(table.header[score]):
        return
    criteria = [
        table.header[column]
        for column in among
        if is_criterion(table.header[column]) and not _is_prose(table, column)
    ]
    if criteria:
        raise InputError(
            f"{table.where}: {quoted(table.header[score])} may be just one criterion, like "
            f"{listing(criteria)}. Name the column to rank by with --score COLUMN, adding one "
            "for the total if there is none."
        )


def check_not_merged(table: Table, options: Options, role: str, chosen: int) -> None:
    """Stop if another column tells apart two papers, or two people, that share a label."""
    if role in options.columns:
        return
    *sure, vague = NAMES[role]
    if role == "reviewer":
        sure.pop()  # names: one address may well come with two spellings
    for rival, header in enumerate(table.header):
        if rival == chosen or not any(key(header) in names for names in (*sure, vague)):
            continue
        own, other = Ids.of(table.cells[:, chosen]), Ids.of(table.cells[:, rival], _identity)
        rows = np.flatnonzero(~own.empty & ~other.empty)
        pairs = pd.DataFrame({"own": own.codes, "other": other.codes}).iloc[rows].drop_duplicates()
        split = pairs["own"].duplicated().to_numpy()
        # A bare `id` or `email` may number the rows, or belong to an author.
        unrelated = key(header) in vague and (
            len(pairs) == len(rows) or pairs["other"].duplicated().any()
        )
        if split.any() and not unrelated:
            row = int(pairs.index[int(split.argmax())])
            raise InputError(
                f"{table.place(row)}: {role} {quoted(own.text(row))} has another "
                f"{quoted(header)} here than further up. If these are two {role}s, add --{role} "
                f"{quoted(header)}; if they are one, add --{role} {quoted(table.header[chosen])}."
            )


def _identity(cell: str) -> str:
    return "" if cell.strip() in PLACEHOLDERS else "".join(cell.casefold().split())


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
