"""The Swiss National Science Foundation's rule (Heyard, Ott, Salanti and Egger 2022).

A draw fixes one order of the proposals, knowing nothing of any decision. Decisions then apply on
top of that order, so recording a result cannot disturb the draw, and awards are held.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Self

import numpy as np

from ..reviews.decision import Decision
from ..support import BoolArray, FloatArray, IntArray
from .funding import times_funded
from .pools import Pool
from .ranks import describe, rank_draws, shared_by_twins
from .reserves import Steps, listed

# Under a budget a chance has no formula, and is counted over this many other draws.
LEAST_TRIALS, MOST_TRIALS, TRIALS_TIMES_PAPERS = 2_000, 20_000, 20_000_000


@dataclass(frozen=True, eq=False)
class FundingLine:
    """Who would enter a draw, by one fit."""

    pool: Pool  # with nothing decided
    rank: float  # expected, of the last proposal above the cut; 0 if there is none
    rank_low: FloatArray  # of the pool's field
    rank_high: FloatArray
    above: IntArray  # by expected rank
    entrants: IntArray  # by id
    below: IntArray

    @classmethod
    def of(cls, pool: Pool, merit: FloatArray, twins: IntArray) -> Self:
        """Those whose 50% rank interval covers the line enter; `merit` is (draw, pool's field)."""
        field = pool.field
        figures = describe(rank_draws(merit), 0.25, 0.75)
        expected, _, low, high = (shared_by_twins(figure, twins[field]) for figure in figures)
        # A skewed posterior can put the expected rank outside the interval. Widening it keeps the
        # outright awards within the places, and the group large enough to fill them.
        low, high = np.minimum(low, expected), np.maximum(high, expected)
        order = np.argsort(expected, kind="stable")
        reach = pool.reach(field[order])
        line = float(expected[order[reach - 1]]) if reach else 0.0
        above, below = (field[order[side[order]]] for side in (high < line, low > line))
        return cls(pool, line, low, high, above, field[(low <= line) & (line <= high)], below)

    def draw(self, seed: int) -> "Lottery":
        """Each track has its own random stream, so no other track can affect it."""
        name = int.from_bytes(hashlib.sha256((self.pool.track or "").encode()).digest())
        drawn = np.random.default_rng([seed, name]).permutation(self.entrants)
        order = np.concatenate([self.above, drawn, self.below])
        nobody = np.zeros(len(self.pool.fixed), bool)
        winners = listed(self.pool, order, held=nobody, waiting=nobody)
        return Lottery(self.pool, order, len(self.above), len(drawn), len(order), winners)


@dataclass(frozen=True, eq=False)
class Lottery:
    """A pool's draw, and its terms ever since. No pool here has anything decided."""

    first: Pool  # at the draw
    order: IntArray  # those above the line, the entrants as drawn, those below, and later papers
    n_above: int
    n_entrants: int
    n_drawn: int  # all but the later papers
    winners: BoolArray  # over all papers
    since: int = 0  # how many decisions came before the draw
    changes: tuple[tuple[int, Pool], ...] = ()  # with how many decisions came before each

    @property
    def pool(self) -> Pool:
        return self.changes[-1][1] if self.changes else self.first

    @property
    def lots(self) -> slice:
        """Where the entrants are in the order."""
        return slice(self.n_above, self.n_above + self.n_entrants)

    @property
    def contestants(self) -> IntArray:
        """The entrants, unless there is room for all of them, or no place for any."""
        entrants = self.order[self.lots]
        won = self.winners[entrants]
        is_contest = not won.all() and (won.any() or self.first.budget is not None)
        return entrants if is_contest else entrants[:0]

    def funded(self, fixed: FloatArray) -> BoolArray:
        """Over all papers, had these decisions and today's terms come all at once."""
        nobody = np.zeros(len(fixed), bool)
        return listed(replace(self.pool, fixed=fixed), self.order, self.winners, waiting=nobody)

    def awards(self, steps: Steps) -> tuple[BoolArray, BoolArray]:
        """Who is funded after these decisions, and who has ever been.

        Whoever gains an award, by an action or by new terms, holds it as the first winners do.
        """
        pools = (self.first, *(pool for _, pool in self.changes))
        own = set(np.concatenate([pool.listed for pool in pools]).tolist())
        history: list[tuple[int, Pool | Steps]] = [*self.changes]
        actions = groupby(
            (s for s in steps if s[1] in own), lambda s: s[0] if s[0] >= self.since else -1
        )
        history += [(at, list(action)) for at, action in actions]
        pool, fixed = self.first, self.first.fixed.copy()
        held, ever, waiting = self.winners.copy(), self.winners.copy(), np.zeros(len(fixed), bool)
        for _, change in sorted(history, key=itemgetter(0)):
            pool, action = (change, ()) if isinstance(change, Pool) else (pool, change)
            for _, paper, decision in action:
                fixed[paper], waiting[paper] = decision is Decision.ACCEPT, False
            if not action or any(held[paper] != fixed[paper] for _, paper, _ in action):
                held = listed(replace(pool, fixed=fixed), self.order, held, waiting)
                ever |= held
            for _, paper, decision in action:  # only now, or it would take back what it gave up
                waiting[paper] = decision is Decision.WAITLIST
        if waiting.any():
            held = listed(replace(pool, fixed=fixed), self.order, held, waiting)
        return held, ever

    @cached_property
    def first_chance(self) -> FloatArray:
        return replace(self, changes=()).chance(self.first.fixed)

    def chance(self, fixed: FloatArray) -> FloatArray:
        """Over all papers: the chance before the draw, given these decisions and today's terms."""
        pool, entrants = replace(self.pool, fixed=fixed), np.sort(self.order[self.lots])
        if pool.budget is None and self.first.budget is None:
            chance, open = self.funded(fixed).astype(float), np.intersect1d(entrants, pool.members)
            chance[open] = chance[open].sum() / max(len(open), 1)
            return chance
        trials = np.clip(TRIALS_TIMES_PAPERS // len(fixed), LEAST_TRIALS, MOST_TRIALS)
        trials += -trials % 100
        order = self.order.astype(np.min_scalar_type(pool.nobody))
        orders = np.repeat(order[:, None], trials, axis=1)
        lots = np.tile(entrants.astype(order.dtype), (trials, 1))
        orders[self.lots] = np.random.default_rng(0).permuted(lots, axis=1).T
        won = self.first.down(orders)
        if self.changes or len(pool.members) < len(pool.field) or len(pool.accepted):
            won = pool.down(orders, held=won)
        return np.where(fixed == 1, 1, times_funded(orders, won, len(fixed)) / trials)
