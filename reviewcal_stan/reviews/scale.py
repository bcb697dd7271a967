"""The score scale, and the cells into which scores fall."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..support import FloatArray, IntArray

USUAL_SCALES = ((1, 5), (1, 6), (1, 7), (1, 10), (0, 10), (0, 100))
MOST_DISTINCT_SCORES = 20
MOST_ROUNDED_CELLS = 21
MOST_STEPS = 2_001
LEAST_AT_AN_END, SHARE_AT_AN_END = 3, 0.001  # of the scores, where the scale is no usual one

Ends = tuple[float | None, float | None]
OPEN: Ends = None, None


@dataclass(frozen=True)
class Scale:
    """The ends and direction of the scale, and where they came from."""

    low: float
    high: float
    lower_is_better: bool = False
    origin: Literal["declared", "file", "assumed"] = "declared"

    @classmethod
    def assume(cls, scores: FloatArray, lower_is_better: bool = False) -> Scale:
        """The smallest usual scale that holds the scores, if they span half; else their range."""
        least, most = float(scores.min()), float(scores.max())
        holding = [(low, high) for low, high in USUAL_SCALES if low <= least and most <= high]
        if 0 <= least < 1 and 4 < most <= 5:  # not 0 to 10, of which it would be the lower half
            holding = [(0, 5)]
        if holding and most - least >= (holding[0][1] - holding[0][0]) / 2:
            least, most = map(float, holding[0])
        return cls(least, most, lower_is_better, "assumed")

    def known_ends(self, scores: FloatArray) -> Ends:
        """Both if they were stated. Of an assumed scale, those that the scores show to be ends."""
        if self.origin != "assumed":
            return self.low, self.high
        is_usual = (self.low, self.high) in USUAL_SCALES
        enough = 1 if is_usual else max(LEAST_AT_AN_END, SHARE_AT_AN_END * len(scores))
        low, high = (
            end if (scores == end).sum() >= enough else None for end in (self.low, self.high)
        )
        return low, high

    @property
    def sign(self) -> int:
        """Multiplying by this makes higher better."""
        return -1 if self.lower_is_better else 1

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def ends(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @property
    def direction(self) -> str:
        return f"{'lower' if self.lower_is_better else 'higher'} is better"

    def __str__(self) -> str:
        origin = {"file": " (as the file states)", "assumed": " (assumed from the scores)"}
        return f"{self.ends}{origin.get(self.origin, '')}; {self.direction}"


def lie_on_a_grid(scores: FloatArray) -> bool:
    """Whether they are a few grades, or multiples of one step, such as tenths or per cents."""
    gaps = np.diff(np.unique(scores.astype(np.float32)))
    if len(gaps) < MOST_DISTINCT_SCORES:
        return True
    steps = gaps / gaps.min()
    return steps.sum() < MOST_STEPS and np.allclose(steps, steps.round(), rtol=0.05)


@dataclass(frozen=True, eq=False)
class Cells:
    """Increasing score values whose cells meet at midpoints; the end cells are open."""

    values: FloatArray

    @classmethod
    def of(cls, scores: FloatArray) -> Cells:
        """The distinct scores if there are few, else multiples of a round step."""
        distinct = np.unique(scores)
        if len(distinct) <= MOST_DISTINCT_SCORES:
            return cls(distinct)
        least, most = distinct[0], distinct[-1]
        decade = 10.0 ** math.floor(math.log10((most - least) / MOST_ROUNDED_CELLS))
        for step in (decade * multiple for multiple in (1, 5, 10, 50)):
            first, last = round(least / step), round(most / step)
            if last - first < MOST_ROUNDED_CELLS:
                break
        return cls(np.arange(first, last + 1) * step)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def edges(self) -> FloatArray:
        return np.concatenate([[-np.inf], (self.values[1:] + self.values[:-1]) / 2, [np.inf]])

    def index(self, scores: FloatArray) -> IntArray:
        """The cell of each score; one on an edge goes up."""
        rounding = 1e-12 * np.abs(self.values).max()  # which must not depend on the units
        return np.searchsorted(self.edges[1:-1] - rounding, scores, side="right")

    def bounds(self, scores: FloatArray) -> tuple[FloatArray, FloatArray]:
        cell, edges = self.index(scores), self.edges
        return edges.take(cell), edges.take(cell + 1)
