"""The rule that a fixed number of papers is accepted."""

from dataclasses import dataclass

import numpy as np

from ..support import BoolArray, FloatArray, IntArray
from .ranks import best_of


@dataclass(frozen=True)
class Quota:
    places: int

    def outcomes(self, merit: FloatArray) -> BoolArray:
        accepted = np.zeros(merit.shape, bool)
        if self.places:
            best = np.argpartition(-merit, self.places - 1, axis=1)[:, : self.places]
            np.put_along_axis(accepted, best, True, axis=1)
        return accepted

    def choose(self, merit: FloatArray) -> FloatArray:
        return best_of(merit, self.places)

    def reach(self, order: IntArray) -> int:
        """How far down this order the places go."""
        return min(self.places, len(order))
