"""What every format's reader hands back: the cells of each role, still as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from .tables import Table, TextArray, each, key

GONE = frozenset(
    {"withdrawn", "deskreject", "deskrejected", "deskrejection", "deleted", "merged", "duplicate"}
)


@dataclass(eq=False)
class Extract:
    """One entry a row. A row with neither reviewer nor score only lists its paper."""

    format: str
    cells: dict[str, TextArray]  # role -> (row,)
    columns: dict[str, str]  # role -> where it was found
    place: Callable[[int], str]
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)
    scale: tuple[float, float] | None = None  # where the file states it
    grades: dict[str, tuple[str, ...]] = field(default_factory=dict)  # role -> worst to best
    forms: TextArray | None = None  # which review form each row used, where no track says so
    unscored: str = "review{s} with no score"
    if_repeated: str = "Keep the right one and delete the other."

    @classmethod
    def of(cls, format: str, table: Table, chosen: Mapping[str, int]) -> Extract:
        return cls(
            format,
            {role: table.cells[:, column] for role, column in chosen.items()},
            {role: _short(table.header[column]) for role, column in chosen.items()},
            table.place,
            table.skipped.copy(),
            list(table.notes),
        )


def _short(header: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in header).split())
    return line if len(line) <= 80 else f"{line[:77]}..."


def without_gone(table: Table, paper: int, reviewer: int | None, status: TextArray) -> Table:
    """Leave out the rows of papers that are withdrawn, desk-rejected or the like."""
    gone = each(status, lambda text: key(text) in GONE, bool)
    if not gone.any():
        return table
    papers = table.column(paper)
    ids = set(papers[gone])
    rows = each(papers, ids.__contains__, bool)
    reviews = int(np.sum(rows & (table.column(reviewer) != "")))
    table = table.without(rows, "withdrawn, deleted or desk-rejected paper{s}", len(ids))
    if reviews:
        table.skipped["review{s} of such papers"] += reviews
    return table
