"""What every format's reader hands back: the cells of each role, still as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ..tables import Table, TextArray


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
    score_headers: tuple[str, ...] = ()  # in full, since they may state the scale
    people: Iterable[str] = ()  # reviewers whom the cells may not name

    others: dict[str, TextArray] = field(default_factory=dict)  # header -> the cells of no role

    @classmethod
    def of(cls, format: str, table: Table, chosen: Mapping[str, int]) -> Extract:
        return cls(
            format,
            {role: table.cells[:, column] for role, column in chosen.items()},
            {role: _short(table.header[column]) for role, column in chosen.items()},
            table.place,
            table.skipped.copy(),
            list(table.notes),
            score_headers=(table.header[chosen["score"]],),
            others={
                h: table.cells[:, c] for c, h in enumerate(table.header) if c not in chosen.values()
            },
        )


def _short(header: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in header).split())
    return line if len(line) <= 80 else f"{line[:77]}..."
