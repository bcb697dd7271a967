"""The rule that goes down the ranking, and passes over what no longer fits the money left."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..support import BoolArray, FloatArray, IntArray
from .ranks import rank_of

TIE_BREAKS = 32


def exact(money: ArrayLike) -> FloatArray:
    """In whole ten-thousandths, which add up without rounding."""
    return np.round(np.multiply(money, 10_000))


def total(money: ArrayLike) -> float:
    return float(exact(money).sum() / 10_000)


@dataclass(frozen=True, eq=False)
class Budget:
    amount: float
    cost: FloatArray  # (paper,)

    def outcomes(self, merit: FloatArray) -> BoolArray:
        order = np.argsort(-merit, axis=1)
        cost, left = exact(self.cost)[order], np.full((len(merit), 1), exact(self.amount))
        funded, waiting = np.zeros(merit.shape, bool), cost <= left
        while waiting.any():  # each round funds a run of papers, up to the first that is too dear
            run = waiting & (np.cumsum(cost * waiting, axis=1) <= left)
            left -= (cost * run).sum(axis=1, keepdims=True)
            funded |= run
            waiting &= ~run & (cost <= left)
        accepted = np.empty_like(funded)
        np.put_along_axis(accepted, order, funded, axis=1)
        return accepted

    def choose(self, merit: FloatArray) -> FloatArray:
        if not len(merit):
            return np.zeros(0)
        luck = np.random.default_rng(0).random((TIE_BREAKS, len(merit)))
        return self.outcomes(luck / 2 - rank_of(merit)).mean(axis=0)

    def reach(self, order: IntArray) -> int:
        """How far down this order the money goes: until a paper of median cost no longer fits."""
        cost = exact(self.cost[order])
        funded = Budget(self.amount, self.cost[order]).outcomes(-np.arange(len(order))[None])[0]
        before = exact(self.amount) - np.cumsum(cost * funded) + cost * funded
        within = funded & (before >= (np.median(cost) if len(cost) else 0))
        return int(np.flatnonzero(within).max(initial=-1)) + 1
