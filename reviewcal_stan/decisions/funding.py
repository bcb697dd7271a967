"""Going down an order, and passing over what no longer fits. A place is a price of one."""

from collections.abc import Iterable
from itertools import tee
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..support import BoolArray, FloatArray, IntArray

NEVER = 1e290  # a price that nothing pays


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

    def in_turn(values: FloatArray) -> Iterable[Any]:
        return values[orders].tolist() if orders.ndim == 1 else map(values.take, orders)

    costs, needs = tee(in_turn(price)) if need is None else (in_turn(price), in_turn(need))
    funded = []
    for cost, least in zip(costs, needs, strict=True):
        funded.append(fits := least <= left)
        left = left - cost * fits
    return np.array(funded, bool).reshape(orders.shape), left


def times_funded(orders: IntArray, funded: BoolArray, papers: int) -> IntArray:
    reached = funded.any(axis=1)
    return np.bincount(orders[reached][funded[reached]], minlength=papers)[:papers]
