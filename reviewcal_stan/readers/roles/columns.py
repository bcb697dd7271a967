"""Choose the columns for each role, and stop where there is more than one choice."""

from itertools import chain

import numpy as np
import pandas as pd

from ...support import Setting, joined, stop
from ..extract import Roles
from ..options import REQUIRED, ROLES, Options
from ..shape.columns import flagged, guess, is_prose, per_review, require_one
from ..tables import Table, key
from ..tables.headers import (
    EVERYDAY,
    NAMES,
    is_criterion,
    is_whole_score,
    words,
)
from ..tables.ids import PLACEHOLDERS, Ids
from ..tables.values import holds_numbers
from .asking import what_is_missing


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
        require_one(table, role, roles[role])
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
    named = [c for c in free if is_criterion(table.header[c]) and not is_prose(table, c)]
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
