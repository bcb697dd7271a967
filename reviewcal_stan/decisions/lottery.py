"""The Swiss National Science Foundation's rule (Heyard, Ott, Salanti and Egger 2022).

A draw fixes one order of the proposals, knowing nothing of any decision. Decisions then apply on
top of that order, so recording a result cannot disturb the draw.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..sampling.draws import mean_over_draws
from ..support import BoolArray, FloatArray, IntArray
from .pools import Pool
from .ranks import describe, rank_draws, shared_by_twins

# Under a budget a chance has no formula, and is counted over this many other draws.
LEAST_TRIALS, MOST_TRIALS, TRIALS_TIMES_PAPERS = 2_000, 20_000, 20_000_000
TRIALS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Lottery:
    pool: Pool  # with nothing decided
    seed: int
    line: float  # the expected rank of the last proposal above the cut; 0 if there is none
    rank_low: FloatArray  # of the pool's field
    rank_high: FloatArray
    above: IntArray  # by expected rank
    entrants: IntArray  # by id
    below: IntArray

    @classmethod
    def of(cls, pool: Pool, merit: FloatArray, twins: IntArray, seed: int) -> Self:
        """Those whose 50% rank interval covers the line enter; `merit` is (draw, pool's field)."""
        pool, field = replace(pool, fixed=np.full_like(pool.fixed, np.nan)), pool.field
        figures = describe(rank_draws(merit), 0.25, 0.75)
        expected, _, low, high = (shared_by_twins(figure, twins[field]) for figure in figures)
        # A skewed posterior can put the expected rank outside the interval. Widening it keeps the
        # outright awards within the places, and the group large enough to fill them.
        low, high = np.minimum(low, expected), np.maximum(high, expected)
        order = np.argsort(expected, kind="stable")
        reach = pool.reach(field[order])
        line = float(expected[order[reach - 1]]) if reach else 0.0
        above, below = (field[order[side[order]]] for side in (high < line, low > line))
        return cls(pool, seed, line, low, high, above, field[(low <= line) & (line <= high)], below)

    @cached_property
    def drawn(self) -> IntArray:
        """Each track has its own random stream, so no other track can affect it."""
        name = int.from_bytes(hashlib.sha256((self.pool.track or "").encode()).digest())
        return np.random.default_rng([self.seed, name]).permutation(self.entrants)

    @property
    def order(self) -> IntArray:
        return np.concatenate([self.above, self.drawn, self.below])

    def funded(self, fixed: FloatArray) -> BoolArray:
        """Over all papers, given these decisions."""
        return replace(self.pool, fixed=fixed).down(self.order[None])[0]

    def chance(self, fixed: FloatArray) -> FloatArray:
        """Over all papers: the chance before the draw, given these decisions."""
        pool, chance = replace(self.pool, fixed=fixed), self.funded(fixed).astype(float)
        entrants = self.entrants[np.isnan(fixed[self.entrants])]
        if pool.budget is None:
            chance[entrants] = chance[entrants].sum() / max(len(entrants), 1)
            return chance
        rng, orders = np.random.default_rng(0), np.tile(self.order, (TRIALS_AT_ONCE, 1))
        lots = orders[:, len(self.above) : len(self.above) + len(self.entrants)]

        def trial(_: int) -> BoolArray:
            lots[:] = rng.permuted(np.broadcast_to(self.entrants, lots.shape), axis=1)
            return pool.down(orders)

        trials = np.clip(TRIALS_TIMES_PAPERS // max(len(self.order), 1), LEAST_TRIALS, MOST_TRIALS)
        return mean_over_draws(map(trial, range(0, trials, TRIALS_AT_ONCE)))

    def record(self, ids: pd.Index) -> dict[str, Any]:
        """All that an auditor needs to repeat the draw."""
        pool, won = self.pool, self.funded(self.pool.fixed)[self.entrants]
        is_contest = 0 < won.sum() < len(won) or (pool.budget is not None and not won.all())
        record: dict[str, Any] = {
            "track": pool.track,
            "funding_line": self.line,
            "entrants": len(won) * int(is_contest),
            "places": int(won.sum() * is_contest),
            "above": list(ids[self.above]),
            "entrant_ids": list(ids[self.entrants]),
            "drawn": list(ids[self.drawn]),
            "below": list(ids[self.below]),
        }
        if pool.cost is not None:
            record["costs"] = dict(
                zip(ids[pool.field], pool.cost[pool.field].tolist(), strict=True)
            )
        return record
