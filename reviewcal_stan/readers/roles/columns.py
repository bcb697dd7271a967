"""Choose the columns for each role, and stop where there is more than one choice."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from ...support import InputError, Setting, Words, joined, listing, stop, text
from ..extract import Roles
from ..options import REQUIRED, ROLES, Options
from ..tables import Table, key
from ..tables.headers import (
    EVERYDAY,
    NAMES,
    is_criterion,
    is_question,
    is_total,
    is_whole_score,
    named_by,
    suggests,
    words,
)
from ..tables.ids import PLACEHOLDERS, Ids
from ..tables.values import NUMBER, holds_numbers
from .asking import columns_of, per_review, what_is_missing

_PROSE_LENGTH = 40


def choose_all(table: Table, options: Options, known: Roles) -> Roles:
    """Flags come first, then what the format knows, then the headers."""
    roles = known | {role: flagged(table, options, role) for role in options.columns}
    guessed = [role for role in ROLES if role not in roles]
    for role in guessed:
        taken = set(chain(*roles.values()))
        roles[role] = guess(table, role, (c for c in range(len(table.header)) if c not in taken))
    if not all(roles[role] for role in REQUIRED):
        raise what_is_missing(table, roles | {r: [] for r in guessed if len(roles[r]) > 1})
    for role in guessed:
        _require_one(table, role, roles[role])
    if "paper" in guessed:
        roles["paper"] = [_likelier_paper(table, roles["paper"][0], roles["reviewer"])]
    if "score" in guessed:
        _check_not_a_criterion(table, roles)
    apart = {
        role: own for role, own in roles.items() if role not in ("title", "track", "covariate")
    }
    for role in ("paper", "reviewer"):  # a panel may be part of both
        apart[role] = apart[role] if len(apart[role]) == 1 else []
    columns = list(chain(*apart.values()))
    if twice := [column for column in columns if columns.count(column) > 1]:
        flags = joined((Setting(role) for role in apart if twice[0] in apart[role]), " or ")
        raise stop(
            "{where}: column {name!q} cannot play two roles. Name another with {flags}.",
            where=table.where,
            name=table.header[twice[0]],
            flags=flags,
        )
    return {role: roles[role] for role in (*ROLES, *roles) if roles[role]}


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
        columns += _require_one(table, role, matches)
    return columns


def one_of(table: Table, role: str) -> list[int]:
    """The column that its header gives this role, if there is one."""
    return _require_one(table, role, guess(table, role, range(len(table.header))))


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
        if not _is_prose(table, column)
    ]
    overall = [column for column, name in headers.items() if "overall" in words(name)]
    if role == "score" and matches and not set(overall) & set(matches):
        # The question that asks for the overall score may mention confidence in passing.
        matches += [c for c in overall if is_question(headers[c]) and not _is_prose(table, c)]
    return _distinct(table, matches)


def _is_prose(table: Table, column: int) -> bool:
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


def _require_one(table: Table, role: str, columns: list[int]) -> list[int]:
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


def _likelier_paper(table: Table, paper: int, reviewer: list[int]) -> int:
    """Beside Team, a column headed Talk is a criterion if a judge gives its numbers twice."""
    rivals = [c for c, name in enumerate(table.header) if key(name) in EVERYDAY["paper"]]
    if not set(rivals) - {paper} or not holds_numbers(table.cells[:, paper]):
        return paper
    sample = pd.DataFrame(table.cells[:1000])
    is_named = not {"id", "no", "number"}.isdisjoint(words(table.header[paper]))
    keys = (
        c for c in (paper, *rivals) if is_named or not sample[[c, *reviewer]].duplicated().any()
    )
    return next(keys, paper)


def _check_not_a_criterion(table: Table, roles: Roles) -> None:
    """No list of criteria is complete, so the one that it lacks must not become the score."""
    if is_whole_score(name := table.header[roles["score"][0]]):
        return
    free = (c for c in range(len(table.header)) if c not in chain(*roles.values()))
    named = [c for c in free if is_criterion(table.header[c]) and not _is_prose(table, c)]
    if len(others := named or per_review(table, roles)) > 1 or named:
        raise stop(
            "{where}: {name!q} may be just one criterion, like {others:12}. Name the column to "
            "rank by with {--score:COLUMN}, or name several to add them up.",
            where=table.where,
            name=name,
            others=[table.header[column] for column in others],
        )


def check_not_merged(table: Table, role: str, chosen: int) -> None:
    """Stop if another column tells apart two papers, or two people, that share a label."""
    if guess(table, role, range(len(table.header))) not in ([chosen], []):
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
        is_unrelated = len(pairs) == len(rows) or pairs["other"].duplicated().any()
        if split.any() and not (key(header) in vague and is_unrelated):
            row = int(pairs.index[int(split.argmax())])
            raise stop(
                "{place}: {role} {label!q} has another {header!q} here than further up. If these "
                "are two {role}s, add {two}; if they are one, add {one}.",
                place=table.place(row),
                role=role,
                label=own.text(row),
                header=header,
                two=Setting(role, header),
                one=Setting(role, table.header[chosen]),
            )


def _identity(cell: str) -> str:
    return "" if cell.strip() in PLACEHOLDERS else "".join(cell.casefold().split())
