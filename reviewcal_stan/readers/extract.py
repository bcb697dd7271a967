"""What every format's reader hands back: the cells of each role, still as text."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple, Self, TypeVar

import numpy as np

from ..support import InputError, Kind, Notice, Words
from .tables import Table, TextArray

Roles = dict[str, list[int]]  # role -> its columns
Name = TypeVar("Name")


class Matrix(NamedTuple):
    """As it stood before it was melted."""

    table: Table
    paper: int
    assessors: list[int]
    people: list[str]  # also those with no score


class Shaped(NamedTuple):
    table: Table  # a long one
    known: Roles  # those that its layout has settled
    matrix: Matrix | None = None


@dataclass(eq=False)
class Extract:
    """One entry a row. A row with neither reviewer nor score only lists its paper."""

    format: str
    cells: dict[str, TextArray]  # by role, but for these:
    scores: dict[int, TextArray]  # to be added up
    covariates: dict[str, TextArray]  # by header
    others: dict[str, TextArray]  # of no role, by header
    headers: dict[str, list[str]]  # by role
    place: Callable[[int], str]
    skipped: Counter[str]
    notices: list[Notice]
    table: Table  # with `roles`: where the cells came from, or the first of several
    roles: Roles
    shaped: Shaped | None = None  # unless a system wrote it
    withheld: Iterable[str] = ()  # papers that the export names, and does not give
    scale: tuple[float, float] | None = None  # where the file states it
    usual_scale: tuple[float, float] | None = None  # of the system, where the scores fit it
    grades: dict[str, tuple[str, ...]] = field(default_factory=dict)  # role -> worst to best
    forms: TextArray | None = None  # which review form each row used, where no track says so
    unscored: str = "review{s} with no score"
    if_repeated: Words = ""  # the system's own advice
    people: Iterable[str] = ()  # reviewers whom the cells may not name

    @classmethod
    def of(cls, format: str, table: Table, roles: Roles) -> Self:
        header, columns, used = table.header, table.cells.T, set(chain(*roles.values()))
        return cls(
            format,
            {
                role: columns[own[0]] if len(own) == 1 else table.joined(own)
                for role, own in roles.items()
                if own and role not in ("score", "covariate")
            },
            dict(enumerate(columns[roles["score"]])),
            {short(header[column]): columns[column] for column in roles.get("covariate", ())},
            {name: columns[column] for column, name in enumerate(header) if column not in used},
            {role: [header[column] for column in own] for role, own in roles.items() if own},
            table.place,
            table.skipped.copy(),
            list(table.notices),
            table,
            roles,
        )

    @property
    def is_plain(self) -> bool:
        """Then no system says what a 0 or a further column means."""
        return self.format in ("table", "matrix")

    def notice(self, kind: Kind, **facts: object) -> None:
        self.notices.append(kind(**facts))


def combined(parts: list[Extract]) -> Extract:
    """Sheets or files as one. The first says how to read them all."""
    if len(parts) == 1:
        return parts[0]
    if len({(str(part.scale), str(part.grades)) for part in parts}) > 1:
        raise InputError("The files state different scales, so they cannot be read as one.")
    blanks = [np.full(len(part.cells["paper"]), "", object) for part in parts]
    starts = np.cumsum([0, *map(len, blanks)])

    def stack(columns: list[Mapping[Name, TextArray]]) -> dict[Name, TextArray]:
        pairs = list(zip(columns, blanks, strict=True))
        return {
            name: np.concatenate([own.get(name, blank) for own, blank in pairs])
            for name in dict.fromkeys(chain(*columns))
        }

    def place(row: int) -> str:
        part = int(np.searchsorted(starts, row, side="right")) - 1
        return parts[part].place(row - int(starts[part]))

    return replace(
        parts[0],
        cells=stack([part.cells for part in parts]),
        scores=stack([part.scores for part in parts]),
        covariates=stack([part.covariates for part in parts]),
        others=stack([part.others for part in parts]),
        headers={
            role: list(dict.fromkeys(chain(*(part.headers.get(role, ()) for part in parts))))
            for role in chain(*(part.headers for part in parts))
        },
        place=place,
        skipped=sum((part.skipped for part in parts), Counter()),
        notices=list(chain(*(part.notices for part in parts))),
        forms=None,
        withheld=list(chain(*(part.withheld for part in parts))),
        people=list(chain(*(part.people for part in parts))),
    )


def short(header: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in header).split())
    return line if len(line) <= 80 else f"{line[:77]}..."
