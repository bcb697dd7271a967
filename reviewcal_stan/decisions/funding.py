"""Going down an order, and passing over what no longer fits. A place is a price of one."""

import numpy as np
from numpy.typing import ArrayLike

from ..support import BoolArray, FloatArray, IntArray

NEVER = 1e290  # a price that nothing pays
TURNS_AT_ONCE = 32  # of which those are skipped at which nobody fits


def exact(money: ArrayLike) -> FloatArray:
    """In whole ten-thousandths, which add up without rounding."""
    return np.round(np.multiply(money, 10_000))


def total(money: ArrayLike) -> float:
    return float(exact(money).sum() / 10_000)


def fund(
    price: FloatArray, orders: IntArray, left: FloatArray | float, need: FloatArray | None = None
) -> tuple[BoolArray, FloatArray | float]:
    """Who fits at their turn, and what is left. `orders` is (turn,), or (turn, trial) for many.

    `need` is how much must be left for each, where that is more than the price.
    """
    funded = np.zeros(orders.shape, bool)
    for start in range(0, len(orders), TURNS_AT_ONCE):
        papers = orders[start : start + TURNS_AT_ONCE]
        needs = (price if need is None else need).take(papers)
        turns = np.flatnonzero((needs <= left).reshape(len(papers), -1).any(axis=1))
        for turn, cost in zip(turns.tolist(), price.take(papers[turns]), strict=True):
            funded[start + turn] = fits = needs[turn] <= left
            left = left - cost * fits
    return funded, left


def times_funded(orders: IntArray, funded: BoolArray, papers: int) -> IntArray:
    reached = funded.any(axis=1)
    return np.bincount(orders[reached][funded[reached]], minlength=papers)[:papers]
