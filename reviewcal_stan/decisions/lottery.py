"""The Swiss National Science Foundation's rule (Heyard, Ott, Salanti and Egger 2022)."""

from __future__ import annotations

import numpy as np

from ..design import BoolArray, FloatArray, IntArray
from .ranks import describe, rank_draws, shared_by_twins


def lottery_chance(quality: FloatArray, twins: IntArray, places: int) -> FloatArray:
    """1 if funded outright, 0 if not funded, otherwise the chance in the draw; (paper,).

    `quality` is (draw, paper). The funding line is the expected rank of the last proposal that can
    be funded, and those whose 50% rank interval covers it enter the lottery.
    """
    if not places:
        return np.zeros(quality.shape[1])
    expected, _, low, high = (
        shared_by_twins(figure, twins) for figure in describe(rank_draws(quality), 0.25, 0.75)
    )
    line = np.sort(expected)[places - 1]
    # A skewed posterior can put the expected rank outside the interval. Asking both to be clear of
    # the line keeps the outright awards within the places, and the group large enough to fill them.
    funded = np.maximum(high, expected) < line
    group = ~funded & (np.minimum(low, expected) <= line)
    return funded + group * min(1.0, (places - funded.sum()) / group.sum())


def draw_winners(chance: FloatArray, rng: np.random.Generator) -> BoolArray:
    """Who is funded: those who are certain, and an even draw among the lottery group."""
    funded = chance == 1
    group = np.flatnonzero((chance > 0) & ~funded)
    funded[rng.permutation(group)[: round(float(chance[group].sum()))]] = True
    return funded
