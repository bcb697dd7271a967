"""What the reviews say of the cut before any decision. No meeting changes it."""

from functools import cached_property

import numpy as np

from ..support import BoolArray, FloatArray
from .chances import expected_wrong
from .orders import changes
from .pools import chosen, tied
from .ranking import Ranking
from .verdict import Stakes


class Outlook:
    """Arrays run over all listed papers. A share of a place stands for a tie."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking, self._count = ranking, ranking.n_listed

    def _chosen(self, merit: FloatArray) -> FloatArray:
        return chosen(self._ranking.pools, merit, self._count)

    @cached_property
    def by_rank(self) -> FloatArray:
        return self._chosen(self._ranking.merit)

    @cached_property
    def by_raw_mean(self) -> FloatArray:
        return self._chosen(self._ranking.raw_mean)

    @cached_property
    def tied(self) -> BoolArray:
        return tied(self._ranking.pools, self._ranking.merit, self._count)

    @cached_property
    def above(self) -> BoolArray:
        """Those above the cut."""
        above = np.zeros(self._count, bool)
        for pool in self._ranking.pools:
            order = self._ranking.order_in(pool)
            above[order[: pool.reach(order)]] = True
        return above

    @cached_property
    def chances(self) -> FloatArray:
        return self._ranking.chances(self._ranking.pools)

    @cached_property
    def stakes(self) -> Stakes | None:
        ranking, by_bias = self._ranking, None
        if not ranking.pools:
            return None
        ours, raw = self.by_rank, self.by_raw_mean
        if ranking.fit.knows_bias:
            by_bias = changes(self._chosen(ranking.quality), self._chosen(ranking.without_bias))
        if ranking.fit.is_point:
            return Stakes(by_bias, changes(ours, raw), None, None)
        field = np.concatenate([pool.field for pool in ranking.pools])
        wrong, wrong_raw = (expected_wrong(own[field], self.chances[field]) for own in (ours, raw))
        return Stakes(by_bias, changes(ours, raw), wrong, wrong_raw)
