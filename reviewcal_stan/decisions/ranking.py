"""What a fit and a rule give before any decision. A meeting works it out once."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..posterior import Posterior
from ..sampling.parameters import QUALITY
from ..support import FloatArray, IntArray
from .chances import Orders
from .competition import Competition
from .explanations import INTERVAL, parts
from .lottery import FundingLine
from .orders import merit_of
from .pools import Pool
from .ranks import shared_by_twins
from .standing import merit_draws, standing
from .verdict import without_bias


class Ranking:
    """Higher is better throughout."""

    def __init__(self, fit: Posterior, competition: Competition) -> None:
        self.fit, self._settings = fit, competition.settings
        split = fit.reviews.scale.sign * parts(fit, on_scale=False)
        self.quality, self.raw_mean = split["quality"].to_numpy(), split["raw_mean"].to_numpy()
        # A threshold is on the scale of the scores. Within a draw, both orders are the same.
        has_threshold = self._settings["threshold"] is not None
        self.basis = QUALITY.name if has_threshold else fit.model.ranked_by
        self.merit = self.quality if has_threshold else merit_of(fit)
        self.n_listed = len(competition.papers)
        self.pools = self._undecided(competition)

    def _undecided(self, competition: Competition) -> list[Pool]:
        undecided = np.full(self.n_listed, np.nan)
        pools = (replace(pool, fixed=undecided, weak=None) for pool in competition.pools)
        return list(map(self._limited, pools))

    def narrowed(self, competition: Competition) -> Self:
        """For the same pools with fewer papers. It shares the draws' orders, which take long."""
        fewer = copy(self)
        fewer.pools, fewer.orders = self._undecided(competition), self.orders
        return fewer

    def _limited(self, pool: Pool) -> Pool:
        """With the papers that get no leftover money: their 90% interval is below the cut."""
        if pool.cost is None or pool.least is not None:
            return pool
        if not len(order := self.by_rank(pool.field[~np.isnan(pool.cost[pool.field])])):
            return pool
        last = order[max(pool.reach(order) - 1, 0)]
        cut = self.fit.reviews.scale.sign * self.standing["quality"].iloc[last]
        weak = np.zeros(len(pool.fixed), bool)
        weak[order] = self._at_best[order] < cut
        return replace(pool, weak=weak, median_cost=float(np.median(pool.cost[order])))

    @cached_property
    def _at_best(self) -> FloatArray:
        """The better end of each interval. A point estimate has none, so its noise stands in."""
        fit, sign = self.fit, self.fit.reviews.scale.sign
        if not fit.is_point:
            return sign * self.standing["quality_high" if sign > 0 else "quality_low"].to_numpy()
        error = fit.draws["noise_sd"].item() / np.sqrt(fit.reviews.design.paper_load)
        return self.quality + ndtri(INTERVAL[1]) * error

    def limit(self, competition: Competition) -> Competition:
        """The same, with that limit on leftover money."""
        pools = zip(competition.pools, self.pools, strict=True)
        limited = [replace(pool, weak=own.weak, median_cost=own.median_cost) for pool, own in pools]
        return replace(competition, pools=limited)

    @cached_property
    def standing(self) -> pd.DataFrame:
        return standing(self.fit)

    @cached_property
    def without_bias(self) -> FloatArray:
        return without_bias(self.fit)

    @cached_property
    def orders(self) -> list[Orders]:
        pools = () if self.fit.is_point else self.pools
        return [Orders(pool, merit_draws(self.fit, self.basis, pool.field)) for pool in pools]

    def chances(self, pools: list[Pool]) -> FloatArray:
        """Over all papers, with these pools' decisions."""
        chance = pools[0].fixed.copy()
        for pool, orders in zip(pools, self.orders, strict=True):
            alike = self.fit.twins[pool.members]
            if pool.cost is not None:
                alike = np.unique([alike, pool.cost[pool.members]], axis=1, return_inverse=True)[1]
            chance[pool.members] = shared_by_twins(orders.chances(pool), alike.ravel())
        return chance

    def passing(self, pool: Pool, papers: IntArray) -> IntArray:
        """Those of these papers whose estimate meets the threshold."""
        return papers[pool.passes(self.quality[papers])]

    def by_rank(self, papers: IntArray) -> IntArray:
        """Best first. Ties go by id."""
        return papers[np.argsort(self.standing["rank"].to_numpy()[papers], kind="stable")]

    def order_in(self, pool: Pool) -> IntArray:
        """The members that can be accepted."""
        return self.by_rank(self.passing(pool, pool.members))

    @cached_property
    def lines(self) -> list[FundingLine]:
        """Who would enter a draw now. Empty if the rule has no lottery, or the fit no chances."""
        if not self._settings["lottery"] or self.fit.is_point:
            return []
        pools = (replace(pool, field=self.passing(pool, pool.field)) for pool in self.pools)
        twins, basis = self.fit.reviews.design.twins, self.fit.model.ranked_by
        return [
            FundingLine.of(pool, merit_draws(self.fit, basis, pool.field), twins)
            for pool in pools
            if len(pool.field)
        ]
