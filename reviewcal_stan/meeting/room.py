"""What the projector shows: the chair's paper, first who must leave, and only then its scores.

The step is kept here and in no address, so no link, reload or Back can lead past the first. A slide
holds nothing of another paper, and its first step holds no figure.
"""

import math
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..decisions.conflicts import Conflicts
from ..decisions.flags import MEANINGS, OF_THE_CUT
from ..decisions.results import Results
from ..outputs.appeal import Appeals
from ..outputs.page import template

SECONDS_TO_LEAVE = 1.0  # so that a double press cannot hurry past the names


@dataclass
class Room:
    agenda: list[str] = field(default_factory=list)  # the papers in the chair's view, in its order
    view: str = ""  # her track and filter, in words
    paper: str = ""  # empty at the end of the agenda
    is_open: bool = False  # whether its scores are shown
    has_begun: bool = False
    visits: int = 0  # to a first step
    opens_at: float = math.inf  # once that step has been shown
    moves: int = 0  # of the clicker, which the chair's page follows

    def go_to(self, paper: str) -> None:
        if paper != self.paper:
            self._close()
        self.paper, self.has_begun = paper, True

    def _close(self) -> None:
        self.is_open, self.opens_at, self.visits = False, math.inf, self.visits + 1

    def follow(self, agenda: list[str], view: str) -> None:
        """Her view. Until somebody chooses a paper, the room is at its top."""
        self.agenda, self.view = agenda, view
        if not self.has_begun:
            self.go_to(next(iter(agenda), ""))
            self.has_begun = False

    def move(self, how: str, results: Results) -> None:
        """`on` is a clicker's one button: the scores, and then the next paper."""
        if how == "close":
            self._close()
        elif how == "on" and self.paper in results.table.index and not self.is_open:
            self.is_open, self.has_begun = time.monotonic() >= self.opens_at, True
        elif how == "previous" and self.agenda:
            self.go_to(self.agenda[max(self._position(len(self.agenda)) - 1, 0)])
        elif self.paper:
            self.go_to(next(iter(self.agenda[self._position(-1) + 1 :]), ""))
        else:
            self.go_to(next(iter(self._undecided(results)), ""))

    def _position(self, otherwise: int) -> int:
        return self.agenda.index(self.paper) if self.paper in self.agenda else otherwise

    def _undecided(self, results: Results) -> list[str]:
        """Those on the agenda first, so that none is skipped for good."""
        is_open = np.isnan(results.competition.fixed) | results.selection.offered
        papers = results.table[is_open].sort_values("rank", kind="stable").index
        return list(dict.fromkeys([*(p for p in self.agenda if p in papers), *papers]))

    def slide(self, results: Results) -> str:
        row = results.table.loc[self.paper] if self.paper in results.table.index else None
        conflicts = Conflicts.of(results.round.settings, results.reviews)
        is_open = row is not None and self.is_open
        leaving = conflicts.leaving_for(self.paper) if conflicts.papers else None
        self.opens_at = min(self.opens_at, time.monotonic() + SECONDS_TO_LEAVE * bool(leaving))
        flags = row["flags"].split("; ") if row is not None and is_open else []
        return template(Path(__file__).with_name("slide.html")).render(
            paper=self.paper,
            row=row,
            view=self.view,
            undecided=0 if self.paper else len(self._undecided(results)),
            leaving=leaving,
            is_proposed=self.paper in results.table.index[results.selection.offered],
            lines=Appeals(results).of(self.paper) if is_open else None,
            flags={name: text for name, text in (MEANINGS | OF_THE_CUT).items() if name in flags},
        )
