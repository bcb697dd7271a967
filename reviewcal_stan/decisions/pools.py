"""Papers that compete with each other, and the rule that they compete under."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..support import BoolArray, FloatArray, IntArray
from .budget import Budget, total
from .quota import Quota
from .rule import Rule
from .threshold import Threshold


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
    least: float | None = None  # the threshold, as a merit

    @cached_property
    def members(self) -> IntArray:
        """Those still to be decided."""
        return self.field[np.isnan(self.fixed[self.field])]

    @cached_property
    def accepted(self) -> IntArray:
        return self.listed[self.fixed[self.listed] == 1]

    @cached_property
    def limit(self) -> Quota | Budget | None:
        """What is left for the members, once the papers already accepted have theirs."""
        if self.budget is not None and self.cost is not None:
            return Budget(total([self.budget, *-self.cost[self.accepted]]), self.cost[self.members])
        if self.places is None:
            return None
        return Quota(min(self.places - len(self.accepted), len(self.members)))

    @property
    def rule(self) -> Rule:
        rule = self.limit if self.least is None else Threshold(self.least, self.limit)
        assert rule is not None
        return rule

    def down(self, orders: IntArray) -> BoolArray:
        """Who is accepted, going down each row of `orders`; (order, all papers).

        A paper that is not in the order is not accepted, unless that has been decided.
        """
        position = np.full((len(orders), len(self.fixed)), len(self.fixed))
        np.put_along_axis(position, orders, np.arange(orders.shape[1]), axis=1)
        own = position[:, self.members]
        accepted = np.zeros(position.shape, bool)
        accepted[:, self.accepted] = True
        accepted[:, self.members] = (own < len(self.fixed)) & (
            self.limit.outcomes(-own) if self.limit else True
        )
        return accepted

    def reach(self, order: IntArray) -> int:
        """How many of these members stand above the cut."""
        return self.limit.reach(np.searchsorted(self.members, order)) if self.limit else len(order)
