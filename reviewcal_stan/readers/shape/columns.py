"""Finding a table's columns: by a flag, by the words of a header, or by what they hold."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from ...support import InputError, Setting, Words, joined, listing, quoted, stop, text
from ..extract import Roles
from ..options import Options
from ..tables import Table, key, trim
from ..tables.headers import (
    ANYTHING,
    EVERYDAY,
    NAMES,
    ROUND_WORDS,
    is_question,
    is_total,
    named_by,
    suggests,
    words,
)
from ..tables.values import MARKERS, NUMBER, SAMPLE, holds_numbers

MOST_SHOWN, _PROSE_LENGTH = 30, 40


def flagged(table: Table, options: Options, role: str) -> list[int]:
    columns = []
    for wanted in options.columns.get(role, ()):
        if not (matches := _distinct(table, named_by(wanted, table.header))):
            raise stop(
                "{where} has no column {name!q} for {setting}.\n{columns}",
                where=table.where,
                name=wanted,
                setting=Setting(role),
                columns=columns_of(table),
            )
        columns += require_one(table, role, matches)
    return columns


def one_of(table: Table, role: str) -> list[int]:
    """The column that its header gives this role, if there is one."""
    return require_one(table, role, guess(table, role, range(len(table.header))))


def guess(table: Table, role: str, among: Iterable[int]) -> list[int]:
    """The columns whose headers suggest the role. The role's own name beats any look-alike."""
    headers = {column: table.header[column] for column in among}
    for names in (*NAMES.get(role, ({role},)), EVERYDAY.get(role, ())):
        matches = [column for column, name in headers.items() if key(name) in names]
        # Forms that collect no address write "anonymous" in its column.
        if matches and {*table.cells[:1000, matches[0]]} != {"anonymous"}:
            return _distinct(table, matches)
    if role in NAMES:
        return []
    matches = [
        column
        for column, name in headers.items()
        if suggests(name, role) or (role == "score" and is_total(name))
        if not is_prose(table, column)
    ]
    overall = [column for column, name in headers.items() if "overall" in words(name)]
    if role == "score" and matches and not set(overall) & set(matches):
        # The question that asks for the overall score may mention confidence in passing.
        matches += [c for c in overall if is_question(headers[c]) and not is_prose(table, c)]
    return _distinct(table, matches)


def is_prose(table: Table, column: int) -> bool:
    sample = [cell.strip() for cell in table.cells[:1000, column] if cell.strip()]
    wordy = sum(len(cell) > _PROSE_LENGTH and not NUMBER.fullmatch(cell) for cell in sample)
    return wordy > len(sample) / 2


def _distinct(table: Table, matches: list[int]) -> list[int]:
    """Empty columns and exact copies do not count."""
    if len(matches) < 2:
        return matches
    filled = [column for column in matches if any(table.column(column))] or matches[:1]
    are_copies = all(np.array_equal(table.column(c), table.column(filled[0])) for c in filled)
    return filled[:1] if are_copies else filled


def require_one(table: Table, role: str, columns: list[int]) -> list[int]:
    if len(names := [table.header[column] for column in columns]) < 2:
        return columns
    others: dict[str, Words] = {
        "score": ", or name several to add them up",
        "confidence": text(", or use none with {--no-confidence}"),
    }
    way_out = joined(["Choose one with ", Setting(role, "COLUMN"), others.get(role, ""), "."], "")
    if len(set(names)) < len(names):
        way_out = text(
            "Rename or delete all but one, or head the pairs Reviewer 1, Score 1 and so on."
        )
    doubt = f"{table.where} has {len(names)} columns that could be the {role}: {listing(names)}."
    raise InputError(joined([doubt, way_out]))


def columns_of(table: Table, roles: Roles | None = None) -> str:
    played = {column: f" (the {role})" for role, own in (roles or {}).items() for column in own}
    rows = [("Column", "Values", "Such as")]
    for column, name in enumerate(table.header[:MOST_SHOWN]):
        if values := list(filter(None, pd.unique(table.column(column)))):
            example = quoted(values[0][:30]) + played.get(column, "")
            rows.append((quoted(name), f"{len(values):,}", example))
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"  {name:{width}}  {count:>7}  {example}" for name, count, example in rows)


def varies(table: Table, paper: list[int], column: int) -> bool:
    """Whether it differs between some paper's rows."""
    rows = {tuple(map(trim, row)) for row in table.cells[:SAMPLE, [*paper, column]].tolist()}
    given = [row[:-1] for row in rows if row[-1] and row[-1].lower() not in MARKERS]
    return len(set(given)) < len(given)


def per_review(table: Table, roles: Roles) -> list[int]:
    """The columns of no role that hold numbers, which differ between a paper's rows."""
    return [
        column
        for column, name in enumerate(table.header)
        if column not in chain(*roles.values()) and not (ANYTHING | ROUND_WORDS) & {*words(name)}
        if holds_numbers(table.cells[:, column]) and varies(table, roles["paper"], column)
    ]
