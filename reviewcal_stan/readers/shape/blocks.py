"""Columns that come once for each reviewer or paper are melted into a row for each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ..extract import Roles
from ..options import Options
from ..tables import Table, each, key, trim
from ..tables.grid import LEVELS
from ..tables.headers import is_criterion, is_total, named_by, suggests, unnumbered
from ..tables.values import holds_numbers
from .columns import flagged
from .select import filled_down
from .statuses import is_status
from .summaries import is_summary

Blocks = Sequence[tuple[str, dict[str, int]]]  # each one's label, and its columns by name
CELLS, LABELS = "the cells", "the column headers"


def melted(table: Table, blocks: Blocks, roles: Roles, across: str = "") -> tuple[Table, Roles]:
    """`roles` has columns outside the blocks. The labels play the role `across`, or join it."""
    names = list(dict.fromkeys(chain(*(own for _, own in blocks))))
    inside = np.array([[own.get(name, -1) for name in names] for _, own in blocks])
    taken = set(map(key, names))
    rest = [c for c, name in enumerate(table.header) if c not in inside and key(name) not in taken]
    table = filled_down(table, rest)
    padded = np.column_stack([table.cells, table.column(None)])
    filled = (each(padded[:, inside], trim) != "").any(axis=2)
    listed = filled.copy()  # a paper with no review is listed all the same
    listed[~filled.any(axis=1), 0] = True
    listed[0, ~filled.any(axis=0)] |= across == "paper"
    rows, block = np.nonzero(listed)
    labels = np.array([label for label, _ in blocks], object)[block]
    columns = [table.cells[:, rest][rows], padded[rows[:, None], inside[block]]]
    header = [*(table.header[column] for column in rest), *names]
    origins = [table.origins[c] for c in rest] + [own[own >= 0].tolist() for own in inside.T]
    roles = {role: [rest.index(column) for column in own] for role, own in roles.items()}
    if across:
        roles[across] = [*roles.get(across, ()), len(header)]
        if len(names) == 1:
            roles["score"] = [len(rest)]
        header.append(LABELS)
        origins.append([])
        # Under two rounds, a judge is one person.
        ids = each(labels, lambda label: label.rpartition(LEVELS)[2])
        columns.append(np.where(filled[rows, block] | (across == "paper"), ids, ""))
    cells, numbers = np.column_stack(columns), table.numbers[rows]
    long = replace(table, header=header, cells=cells, numbers=numbers, under=labels)
    return replace(long, origins=origins), roles


def stacked(header: Iterable[str], options: Options) -> Blocks:
    """Of a header with two levels. The upper has the labels, unless only it names a score."""
    levels = {c: name.rsplit(LEVELS, 1) for c, name in enumerate(header) if LEVELS in name}
    upper, lower = ([own[level] for own in levels.values()] for level in (0, 1))
    if len(set(lower)) == len(lower):
        return []
    if _names_a_score(upper, options) and not _names_a_score(lower, options):
        upper, lower = lower, upper
    blocks: dict[str, dict[str, int]] = {}
    for column, label, name in zip(levels, upper, lower, strict=True):
        blocks.setdefault(label, {})[name] = column
    return list(blocks.items())


def _names_a_score(names: list[str], options: Options) -> bool:
    if flags := options.columns.get("score"):
        return all(named_by(flag, names) for flag in flags)
    return any(is_total(name) or is_criterion(name) or suggests(name, "score") for name in names)


def _is_reviewer(name: str, options: Options) -> bool:
    if flags := options.columns.get("reviewer"):
        return any(named_by(flag, [name]) for flag in flags)
    return suggests(name, "reviewer")


def repeated(header: list[str], options: Options) -> dict[str, list[int]]:
    """The reviewers' columns, if there are several, and then all that come as often."""
    columns: dict[str, list[int]] = {}
    for column, name in enumerate(unnumbered(header[:200])):
        columns.setdefault(name, []).append(column)
    again = {name: own for name, own in columns.items() if name and len(own) > 1}
    people = sorted(again, key=lambda name: not suggests(name, "reviewer"))
    if not (person := next((name for name in people if _is_reviewer(name, options)), None)):
        return {}
    found = {person: again[person]}
    for name, own in again.items():
        if len(own) > len(found[person]):  # the one without a number sums them up
            own = [column for column in own if key(header[column]) != key(name)]
        is_papers = any(suggests(name, role) for role in ("paper", "title", "track"))
        if len(own) == len(found[person]) and not (is_papers or is_status(name)):
            found[name] = own
    return found


def blocks_of(table: Table, options: Options) -> Blocks:
    """Reviewer 1, Score 1, Reviewer 2, Score 2, and the like."""
    if blocks := stacked(table.header, options):
        return blocks
    if not (columns := repeated(table.header, options)):
        return []
    people, *others = columns.values()
    flags = options.columns.get("score", ())
    if not any(suggests(n, "score") or any(named_by(f, [n]) for f in flags) for n in columns):
        are_distinct = len({table.header[column] for column in people}) == len(people)
        if are_distinct and holds_numbers(table.cells[:, people].ravel()):
            return []  # a matrix
        if not any(holds_numbers(table.cells[:, own].ravel()) for own in others):
            if not (beside := _scores_beside(table, people, options)):
                return []
            columns[f"score ({', '.join(table.header[column] for column in beside)})"] = beside
    scores = next((own for name, own in columns.items() if suggests(name, "score")), people)
    labels = [table.header[score] for score in scores]
    if len(set(labels)) < len(labels):
        labels = [f"{label} ({number})" for number, label in enumerate(labels, start=1)]
    return [
        (label, {name: own[at] for name, own in columns.items()}) for at, label in enumerate(labels)
    ]


def _scores_beside(table: Table, people: list[int], options: Options) -> list[int]:
    """The numbers to the left of each reviewer, or to the right, if only one side has them."""
    papers = flagged(table, options, "paper")
    possible = {
        column
        for column, name in enumerate(table.header)
        if column and column not in papers and not (suggests(name, "paper") or is_summary(name))
        if holds_numbers(table.cells[:, column])
    }
    sides = [[column + step for column in people] for step in (-1, 1)]
    fitting = [side for side in sides if possible.issuperset(side)]
    return fitting[0] if len(fitting) == 1 else []


def melted_blocks(table: Table, options: Options) -> tuple[Table, Roles]:
    if not (blocks := blocks_of(table, options)):
        return table, {}
    people = [c for _, own in blocks for name, c in own.items() if _is_reviewer(name, options)]
    if not people:
        return melted(table, blocks, {"reviewer": flagged(table, options, "reviewer")}, "reviewer")
    table, roles = melted(filled_down(table, people), blocks, {})
    names = list(blocks[0][1])  # now the last columns
    if suggests(names[0], "reviewer") and "reviewer" not in options.columns:
        roles["reviewer"] = [len(table.header) - len(names)]
    if len(names) == 2 and suggests(names[1], "score") and "score" not in options.columns:
        roles["score"] = [len(table.header) - 1]  # and not a total beside the pairs
    return table, roles
