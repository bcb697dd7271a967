"""What the table of details says, matched to the papers."""

from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from ..readers.options import parse_statuses
from ..readers.shape.statuses import is_gone, is_status, still_competing
from ..readers.tables import grade_key
from ..support import InputError, Notice, listing
from . import notices
from .ids import as_listed, doubts_of


@dataclass(frozen=True)
class Details:
    known: dict[str, dict[str, str]] = field(default_factory=dict)  # title or track, by paper
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # header -> paper -> text
    gone: list[str] = field(default_factory=list)  # withdrawn, whatever is recorded
    notices: list[Notice] = field(default_factory=list)

    @classmethod
    def of(cls, table: dict[str, Any] | None, papers: pd.Index, status: list[str] | None) -> Self:
        """`table` is from `read_details`."""
        if table is None:
            return cls()
        noticed = doubts_of("The table of details", table["papers"], papers, once_each=True)
        listed = {paper: as_listed(papers, paper) for paper in table["papers"]}
        named = set(listed.values())
        strangers, missing = sorted(named.difference(papers)), sorted(set(papers) - named)
        if len(missing) == len(papers):
            raise InputError(
                f"The details have the papers {listing(strangers, 8)}, and the reviews "
                f"{listing(missing, 8)}. None match: check its column of ids."
            )
        for ids, what in (
            (strangers, "not among the reviews"),
            (missing, "reviewed but not in the file"),
        ):
            if ids:
                noticed.append(notices.UNMATCHED_DETAILS(count=len(ids), what=what, papers=ids))
        columns = {
            header: {listed[paper]: cell for paper, cell in cells.items()}
            for header, cells in table["columns"].items()
        }
        meanings = parse_statuses(status)
        statuses = [
            {paper: meanings.get(grade_key(cell), cell) for paper, cell in cells.items()}
            for header, cells in columns.items()
            if is_status(header)
        ]
        gone = {paper for cells in statuses for paper in cells if is_gone(cells[paper])}
        for cells in statuses:
            noticed += still_competing(
                {p: cells[p] for p in cells if p in papers and p not in gone}, may_ask=True
            )
        known = {role: columns[header] for role, header in table["roles"].items()}
        return cls(known, columns, sorted(gone.intersection(papers)), noticed)
