"""The decisions so far: those of the side tables, and then the meeting's log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..posterior.upgrades import PLAIN
from ..reviews.table import Reviews
from ..support import InputError, IntArray, Notice, listing
from . import notices
from .ids import as_listed, doubts_of
from .options import CutOptions
from .sides import Sides

# What can be recorded, and what the column `decided` then holds.
STATES = {"accept": "accept", "reject": "reject", "withdraw": "withdrawn", "reopen": ""}
LOG = "meeting-log.csv"


class Entry(NamedTuple):
    """A row of the log. Rows that were recorded together have one time."""

    time: str
    paper: str
    decision: str
    note: str = ""


def sides_given(reviews: Reviews, options: CutOptions, log: Sequence[Entry]) -> Sides:
    """What the log already has, as when papers.csv is given back, takes its turn from the log."""
    sides, papers = Sides.of(reviews, options), reviews.papers.index
    last = {as_listed(papers, row.paper): STATES[row.decision] for row in log}
    return replace(sides, decided={p: s for p, s in sides.decided.items() if last.get(p) != s})


@dataclass(frozen=True, eq=False)
class Recorded:
    decided: pd.Series  # for each paper: accept, reject, withdrawn or nothing
    steps: IntArray  # how they came about: rows of (step, paper, whether accepted), in order
    notices: list[Notice]

    @classmethod
    def of(cls, papers: pd.Index, sides: Sides, log: Sequence[Entry]) -> Self:
        number = {paper: at for at, paper in enumerate(papers)}
        log = [row._replace(paper=as_listed(papers, row.paper)) for row in log]
        last = {row.paper: STATES[row.decision] for row in log}
        strangers = sorted(last.keys() - number.keys())
        doubts_of(LOG, strangers, papers, once_each=False)
        said = sides.decided | last
        if both := [paper for paper in sides.gone if said.get(paper) == "accept"]:
            raise InputError(
                f'The paper "{both[0]}" cannot be accepted: the details have it as withdrawn. '
                "Mend the one or the other."
            )
        said |= dict.fromkeys(sides.gone, "withdrawn")
        decided = pd.Series([said.get(paper, "") for paper in papers], papers, dtype=str)

        history = {paper: [(0, state)] for paper, state in sides.decided.items()}
        for step, (_, rows) in enumerate(groupby(log, lambda row: row.time), 1):
            for row in rows:
                history.setdefault(row.paper, []).append((step, STATES[row.decision]))
                if row.decision == "reopen":  # as if it had never been decided
                    del history[row.paper]
        steps = [
            (step, number[paper], state == "accept")
            for paper in history.keys() & number.keys() - set(sides.gone)
            for step, state in dict(history[paper]).items()
        ]

        cautions = []
        if differing := [p for p, state in sides.decided.items() if last.get(p, state) != state]:
            cautions.append(
                PLAIN(text=f"The table and the log disagree on {listing(sorted(differing), 8)}.")
            )
        if lost := [paper for paper in strangers if last[paper] in ("accept", "reject")]:
            cautions.append(notices.NO_LONGER_LISTED(papers=lost))
        return cls(decided, np.array(sorted(steps), dtype=int).reshape(-1, 3), cautions)
