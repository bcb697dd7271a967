"""The list: who is on it after the decisions so far and any lottery, and why."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..reviews.decision import Decision
from ..support import BoolArray, FloatArray, IntArray
from . import reserves
from .competition import Competition
from .lottery import Lottery
from .pools import Pool, tied
from .ranking import Ranking


class Turns(NamedTuple):
    """How one pool's list was made."""

    pool: Pool  # in which those proposed from the waitlist count as accepted
    order: IntArray  # of all that the rule could accept, decided or not
    lottery: Lottery | None
    has_threshold: bool


class Selection:
    """Arrays run over all listed papers. `is_in`, `waiting` and the lotteries' run over `ids`,
    which has papers that have gone since the draw too.
    """

    def __init__(
        self, ranking: Ranking, competition: Competition, ids: pd.Index, lotteries: list[Lottery]
    ) -> None:
        self._ranking, self.competition, self.lotteries = ranking, competition, lotteries
        self._count = count = len(competition.papers)
        gone = (0, len(ids) - count)
        self._fixed = np.pad(competition.fixed, gone)
        self.waiting = np.pad((competition.decided == Decision.WAITLIST.state).to_numpy(), gone)
        numbers = ids.get_indexer([step.paper for step in competition.steps]).tolist()
        self.steps = [
            (s.at, n, s.decision) for s, n in zip(competition.steps, numbers, strict=True)
        ]
        self.is_in, self._ever = self._fixed == 1, np.zeros(len(ids), bool)
        drawn = {lottery.first.track: lottery for lottery in lotteries}
        self.turns = [
            self._by_lot(drawn[pool.track], pool) if pool.track in drawn else self._by_rank(pool)
            for pool in competition.pools
        ]
        self.selected: BoolArray = self.is_in[:count]
        self.offered: BoolArray = self.selected & self.waiting[:count]
        # Those who had an award, until acceptances or a smaller budget took it.
        self.displaced: BoolArray = (self._ever & ~self.is_in & np.isnan(self._fixed))[:count]
        self.fixed: FloatArray = np.where(self.offered, 1, competition.fixed)

    def _by_lot(self, lottery: Lottery, today: Pool) -> Turns:
        funded, ever = lottery.awards(self.steps)
        self.is_in |= funded
        self._ever |= ever
        pool = replace(lottery.pool, fixed=np.where(funded & self.waiting, 1, self._fixed))
        return Turns(pool, lottery.order, lottery, today.least is not None)

    def _by_rank(self, pool: Pool) -> Turns:
        order = self._ranking.by_rank(self._ranking.passing(pool, pool.field))
        offered = reserves.offered(pool, order, self.steps, self.waiting[: self._count])
        pool = replace(pool, fixed=np.where(offered, 1, pool.fixed))
        self.is_in[order] |= pool.down(order) | offered[order]
        return Turns(pool, order, None, pool.least is not None)

    @cached_property
    def from_leftovers(self) -> BoolArray:
        """Those below the cut who are in, although one before them was passed over."""
        leftovers, is_in = np.zeros(len(self.is_in), bool), self.is_in
        for pool, order, lottery, _ in self.turns:
            if pool.cost is not None:
                open = order[np.isin(order, pool.members)]
                below = order[lottery.lots.stop :] if lottery else open[pool.reach(open) :]
                overtaking = open[is_in[open] & (np.cumsum(~is_in[open]) > 0)]
                leftovers[np.intersect1d(overtaking, below)] = True
        return leftovers[: self._count]

    @cached_property
    def tied(self) -> BoolArray:
        pools = [turns.pool for turns in self.turns if not turns.lottery]
        return tied(pools, self._ranking.merit, self._count)

    @cached_property
    def reserve(self) -> FloatArray:
        """Each reserve's turn in its pool: the waitlist, and under a lottery the undecided too."""
        turn = np.full(len(self.is_in), np.nan)
        for pool, order, lottery, _ in self.turns:
            is_next = self.waiting[order] | (np.isin(order, pool.members) & bool(lottery))
            queue = reserves.in_turn(order[is_next & ~self.is_in[order]], self.waiting)
            turn[queue] = np.arange(len(queue)) + 1
        return turn[: self._count]

    @cached_property
    def draw(self) -> pd.DataFrame:
        """Each paper's turn, and how the contestants fared. No decision changes it."""
        order, chance = np.full((2, len(self._fixed)), np.nan)
        result = np.full(len(order), None)
        for lottery in self.lotteries:
            own, present = lottery.contestants, np.isin(lottery.order, lottery.pool.field)
            order[lottery.order[present]] = np.flatnonzero(present) + 1
            chance[own] = lottery.first_chance[own]
            result[own] = np.where(lottery.winners[own], "won", "lost")
        columns = {"lottery_order": pd.array(order, "Int64"), "draw": result, "odds": chance}
        return pd.DataFrame(columns)[: self._count].set_axis(self.competition.papers.index)

    @cached_property
    def result(self) -> np.ndarray:
        """Empty for a paper that has neither a review nor a decision."""
        is_known = ~np.isnan(self.competition.fixed)
        is_known[: self._ranking.fit.reviews.n_papers] = True
        return np.select([self.selected, is_known], ["funded", "not funded"], "")

    def lottery_columns(self) -> dict[str, Any]:
        fixed, count = np.where(self.is_in & self.waiting, 1, self._fixed), self._count
        is_withdrawn = np.ones(len(fixed), bool)
        is_withdrawn[:count] = self.competition.decided == Decision.WITHDRAW.state
        chance = (fixed == 1).astype(float)
        for lottery in self.lotteries:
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
