"""The list: who is on it after the decisions so far and any lottery, and why."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..reviews.decision import Decision
from ..support import BoolArray, IntArray
from .competition import Competition
from .lottery import Lottery
from .pools import Pool
from .ranking import Ranking


class Selection:
    """Arrays run over all listed papers. The lotteries' run over `ids`, which may have more."""

    def __init__(
        self, ranking: Ranking, competition: Competition, ids: pd.Index, lotteries: list[Lottery]
    ) -> None:
        self._ranking, self._competition, self._lotteries = ranking, competition, lotteries
        self._count = count = len(competition.papers)
        self._fixed = np.pad(
            competition.fixed, (0, len(ids) - count)
        )  # those that have gone are out
        selected = self._fixed == 1
        ever, leftovers, passed_over = np.zeros((3, len(ids)), bool)
        turns: list[tuple[Pool, IntArray, IntArray]] = []
        if lotteries:
            numbers = ids.get_indexer([step.paper for step in competition.steps]).tolist()
            steps = [
                (step.at, number, step.decision is Decision.ACCEPT)
                for step, number in zip(competition.steps, numbers, strict=True)
            ]
        for lottery in lotteries:
            funded, once = lottery.awards(steps)
            selected |= funded
            ever |= once
            pool = replace(lottery.pool, fixed=self._fixed)
            turns.append((pool, lottery.order, lottery.order[lottery.lots.stop :]))
        for pool in () if lotteries else competition.pools:
            order = ranking.order_in(pool)
            selected[order] = pool.down(order)
            turns.append((pool, order, order[pool.reach(order) :]))
        for pool, order, below in turns:
            if pool.cost is not None:
                order = order[np.isin(order, pool.members)]
                overtaking = order[selected[order] & (np.cumsum(~selected[order]) > 0)]
                leftovers[np.intersect1d(overtaking, below)] = True
                passed_over[order] = replace(pool, weak=None).down(order, selected[order])
        self.selected: BoolArray = selected[:count]
        # Those who had an award, until acceptances or a smaller budget took it.
        self.displaced: BoolArray = (ever & ~selected & np.isnan(self._fixed))[:count]
        # Those below the cut who are in, although one before them was passed over.
        self.from_leftovers: BoolArray = leftovers[:count]
        # Those whom the leftover money would pay for, were they not too far below the cut.
        self.too_weak: BoolArray = (passed_over & ~selected)[:count]

    @cached_property
    def tied(self) -> BoolArray:
        merit = self._ranking.merit
        if self._lotteries:
            return np.zeros(self._count, bool)
        tied = self._competition.chosen(merit) % 1 > 0
        for pool in self._competition.pools:
            tied[pool.members] |= pool.is_on_the_threshold(merit[pool.members])
        return tied

    @cached_property
    def draw(self) -> pd.DataFrame:
        """Each paper's turn, and how the contestants fared. No decision changes it."""
        order, chance = np.full((2, len(self._fixed)), np.nan)
        result = np.full(len(order), None)
        for lottery in self._lotteries:
            own, present = lottery.contestants, np.isin(lottery.order, lottery.pool.field)
            order[lottery.order[present]] = np.flatnonzero(present) + 1
            chance[own] = lottery.first_chance[own]
            result[own] = np.where(lottery.winners[own], "won", "lost")
        columns = {"lottery_order": pd.array(order, "Int64"), "draw": result, "odds": chance}
        return pd.DataFrame(columns)[: self._count].set_axis(self._competition.papers.index)

    @cached_property
    def result(self) -> np.ndarray:
        """Empty for a paper that has neither a review nor a decision."""
        is_known = ~np.isnan(self._competition.fixed)
        is_known[: self._ranking.fit.reviews.n_papers] = True
        return np.select([self.selected, is_known], ["funded", "not funded"], "")

    def lottery_columns(self) -> dict[str, Any]:
        fixed, count = self._fixed, self._count
        is_withdrawn = np.ones(len(fixed), bool)
        is_withdrawn[:count] = self._competition.decided == Decision.WITHDRAW.state
        chance = (fixed == 1).astype(float)
        for lottery in self._lotteries:
            field = lottery.pool.field
            # A decision that only confirms the draw leaves everyone's chance as it was.
            overruling = np.where((fixed == lottery.winners) & ~is_withdrawn, np.nan, fixed)
            is_confirmed = np.isnan(overruling[field]).all() and not np.nansum(
                overruling[lottery.pool.listed]
            )
            if is_confirmed and not lottery.changes:
                chance[field] = lottery.first_chance[field]
            else:
                same = (lottery.funded(overruling) == lottery.funded(fixed)).all()
                chance[field] = lottery.chance(overruling if same else fixed)[field]
        chance = np.where(self.result == "", np.nan, chance[:count])
        low, high = np.full((2, count), np.nan)
        for line in self._ranking.lines:
            low[line.pool.field], high[line.pool.field] = line.rank_low, line.rank_high
        groups = [chance == 1, chance == 0, ~np.isnan(chance)], ["funded", "not funded", "lottery"]
        return {
            "lottery_rank_low": low,
            "lottery_rank_high": high,
            "lottery_group": np.select(*groups, ""),
            "lottery_chance": chance,
            "lottery_result": self.result,
            "lottery_order": self.draw["lottery_order"],
        }
