"""The Swiss National Science Foundation's rule (Heyard, Ott, Salanti and Egger 2022)."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from ..support import BoolArray, FloatArray, IntArray
from .ranks import describe, rank_draws, shared_by_twins


@dataclass(frozen=True, eq=False)
class Lottery:
    """Among proposals that compete with each other; every array is (paper,)."""

    line: float  # the expected rank of the last proposal that can be funded; 0 with no place
    rank_low: FloatArray
    rank_high: FloatArray
    chance: FloatArray  # 1 if funded outright, 0 if not funded, else the chance in the draw

    @classmethod
    def of(cls, quality: FloatArray, twins: IntArray, places: int) -> Lottery:
        """Those whose 50% rank interval covers the line enter; `quality` is (draw, paper)."""
        expected, _, low, high = (
            shared_by_twins(figure, twins) for figure in describe(rank_draws(quality), 0.25, 0.75)
        )
        # A skewed posterior can put the expected rank outside the interval. Widening it keeps the
        # outright awards within the places, and the group large enough to fill them.
        low, high = np.minimum(low, expected), np.maximum(high, expected)
        line = float(np.sort(expected)[places - 1]) if places else 0.0
        funded = high < line
        group = ~funded & (low <= line)
        return cls(line, low, high, funded + group * (places - funded.sum()) / max(group.sum(), 1))

    @property
    def entrants(self) -> IntArray:
        return np.flatnonzero((self.chance > 0) & (self.chance < 1))

    @property
    def places(self) -> int:
        """How many are drawn."""
        return round(float(self.chance[self.entrants].sum()))

    def winners(self, seed: int, track: str | None) -> BoolArray:
        """Who is funded. Each track has its own random stream, so no other track can affect it."""
        name = int.from_bytes(hashlib.sha256((track or "").encode()).digest())
        drawn = np.random.default_rng([seed, name]).permutation(self.entrants)[: self.places]
        funded = self.chance == 1
        funded[drawn] = True
        return funded
