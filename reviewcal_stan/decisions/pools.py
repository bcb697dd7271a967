"""Papers that compete with each other, and the rule that they compete under."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..support import BoolArray, FloatArray, IntArray
from .funding import NEVER, exact, fund, times_funded
from .ranks import best_of, rank_of

TIE_BREAKS = 32


@dataclass(frozen=True, eq=False)
class Pool:
    """A track, or the whole conference. Papers are numbered as in `Reviews.papers`."""

    track: str | None
    listed: IntArray
    field: IntArray  # those with a review that were not withdrawn beforehand
    fixed: FloatArray  # over all papers: 1 or 0 where decided, else NaN
    places: int | None = None
    budget: float | None = None
    cost: FloatArray | None = None  # over all papers
    least: float | None = None  # the threshold, as a merit: higher is better
    weak: BoolArray | None = None  # over all papers: those clearly below the cut
    median_cost: float | None = None  # once less is left, the weak get none of it

    @cached_property
    def members(self) -> IntArray:
        """Those still to be decided."""
        return self.field[np.isnan(self.fixed[self.field])]

    @cached_property
    def accepted(self) -> IntArray:
        return self.listed[self.fixed[self.listed] == 1]

    @property
    def is_limited(self) -> bool:
        return self.places is not None or self.budget is not None

    @property
    def nobody(self) -> int:
        """Stands in an order for a paper that is passed over."""
        return len(self.fixed)

    @cached_property
    def price(self) -> FloatArray:
        """What each member uses up: its exact cost, or one place."""
        price = np.full(self.nobody + 1, NEVER)
        price[self.members] = 1 if self.cost is None else exact(self.cost[self.members])
        return np.nan_to_num(price, nan=NEVER)

    @cached_property
    def _need(self) -> FloatArray | None:
        """How much must be left for each member to gain an award, if not just its price."""
        if self.weak is None or not self.weak.any():
            return None
        return np.maximum(self.price, np.append(self.weak, False) * exact(self.median_cost or 0))

    @cached_property
    def left(self) -> float:
        """For the members, once the papers already accepted have theirs."""
        if self.cost is not None:
            return float(exact(self.budget or 0) - exact(self.cost[self.accepted]).sum())
        return len(self.members) if self.places is None else self.places - len(self.accepted)

    def reopened(self, papers: BoolArray) -> Self:
        """With these undecided again. `papers` is over all papers."""
        return replace(self, fixed=np.where(papers, np.nan, self.fixed)) if papers.any() else self

    def down(self, orders: IntArray, held: BoolArray | None = None) -> BoolArray:
        """Which members get in, going down (turn,) or (turn, trial). The `held` ones go first."""
        if held is None:
            return fund(self.price, orders, self.left, self._need)[0]
        kept, left = fund(self.price, np.where(held, orders, self.nobody), self.left)
        return kept | fund(self.price, np.where(kept, self.nobody, orders), left, self._need)[0]

    def is_on_the_threshold(self, merit: FloatArray) -> BoolArray:
        """Exactly, but for rounding: a mean of 6.1, 5.9 and 6 is on a threshold of 6."""
        return np.isclose(merit, np.nan if self.least is None else self.least, 1e-12, 1e-12)

    def passes(self, merit: FloatArray) -> BoolArray:
        least = -np.inf if self.least is None else self.least
        return (merit > least) & ~self.is_on_the_threshold(merit)

    def choose(self, merit: FloatArray) -> FloatArray:
        """1 or 0 for each member, by this merit. Papers tied at the cut share what is left."""
        if self.cost is None or not len(merit):
            return self.passes(merit) * best_of(merit, int(self.left))
        luck = np.random.default_rng(0).random((TIE_BREAKS, len(merit)))
        orders = self.members[np.argsort(rank_of(merit) - luck / 2, axis=1).T.copy()]
        wins = times_funded(orders, self.down(orders), self.nobody)
        return self.passes(merit) * wins[self.members] / TIE_BREAKS

    def reach(self, order: IntArray) -> int:
        """How many of these members stand above the cut: until a median price no longer fits."""
        price, funded = self.price[order], self.down(order)
        before = self.left - np.cumsum(price * funded) + price * funded
        within = funded & (before >= (np.median(price) if len(price) else 0))
        return int(np.flatnonzero(within).max(initial=-1)) + 1


def chosen(pools: list[Pool], merit: FloatArray, papers: int) -> FloatArray:
    """1 or 0 for each undecided paper if this order of merit decides; ties share."""
    shares = np.zeros(papers)
    for pool in pools:
        shares[pool.members] = pool.choose(merit[pool.members])
    return shares


def tied(pools: list[Pool], merit: FloatArray, papers: int) -> BoolArray:
    """Those that this order of merit puts on neither side of the cut."""
    is_tied = chosen(pools, merit, papers) % 1 > 0
    for pool in pools:
        is_tied[pool.members] |= pool.is_on_the_threshold(merit[pool.members])
    return is_tied
