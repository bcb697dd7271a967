"""What every format's reader hands back: the cells of each role, still as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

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
    if_repeated: str = (
        "Keep the right one and delete the other, or give --repeats, --criterion or --where."
    )
    score_headers: tuple[str, ...] = ()  # in full, since they may state the scale
    people: Iterable[str] = ()  # reviewers whom the cells may not name

    others: dict[str, TextArray] = field(default_factory=dict)  # header -> the cells of no role
    usual_scale: tuple[float, float] | None = None  # of the system, where the scores fit it
    warns_of_zeros: bool = False  # where no system says that 0 is a score

    def of_role(self, role: str) -> list[TextArray]:
        return [cells for name, cells in self.cells.items() if name.split()[0] == role]

    @classmethod
    def of(cls, format: str, table: Table, chosen: Mapping[str, int]) -> Extract:
        return cls(
            format,
            {role: table.cells[:, column] for role, column in chosen.items()},
            {role: _short(table.header[column]) for role, column in chosen.items()},
            table.place,
            table.skipped.copy(),
            list(table.notes),
            score_headers=tuple(
                table.header[c] for role, c in chosen.items() if role.startswith("score")
            ),
            others={
                h: table.cells[:, c] for c, h in enumerate(table.header) if c not in chosen.values()
            },
        )


def joined(parts: list[Extract]) -> Extract:
    """Sheets or files as one. The first says how to read them all."""
    if len(parts) == 1:
        return parts[0]
    sizes = [len(part.cells["paper"]) for part in parts]
    starts = np.cumsum([0, *sizes])

    def stack(columns: list[dict[str, TextArray]]) -> dict[str, TextArray]:
        return {
            name: np.concatenate(
                [
                    own.get(name, np.full(n, "", object))
                    for own, n in zip(columns, sizes, strict=True)
                ]
            )
            for name in dict.fromkeys(chain(*columns))
        }

    def place(row: int) -> str:
        part = int(np.searchsorted(starts, row, side="right")) - 1
        return parts[part].place(row - int(starts[part]))

    cells = stack([part.cells for part in parts])
    return replace(
        parts[0],
        cells=cells,
        columns={
            r: "; ".join(dict.fromkeys(p.columns[r] for p in parts if r in p.cells)) for r in cells
        },
        place=place,
        skipped=sum((part.skipped for part in parts), Counter()),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        private_notes=[note for part in parts for note in part.private_notes],
        forms=None,
        score_headers=tuple(header for part in parts for header in part.score_headers),
        people=[person for part in parts for person in part.people],
        others=stack([part.others for part in parts]),
    )


def _short(header: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in header).split())
    return line if len(line) <= 80 else f"{line[:77]}..."
