"""Gibbs updates of the reviewers' stretches and of `stretch_sd`, with the biases integrated out.

A stretch is exp(tanh(c)), and the c of each panel sum to 0. A parabola through three points of
each reviewer's log likelihood makes the c normal. Both moves are exact for that, and are then
accepted or refused by what the parabolas miss.
"""

import math
from collections.abc import Callable

import numpy as np

from ...reviews import Design
from ...sampling.priors import Prior
from ...sampling.slicing import Slicer
from ...support import FloatArray, IntArray
from ..effects import inner, total

BLOCK = 6  # about so many reviewers of a panel are redrawn together, keeping their sum
ROUGH_SWEEPS = 15  # at the start of warm-up, in which every move is taken
USUAL_SPREAD = 0.2


class Sums:
    """Over each reviewer's reviews: all that the scores say of their bias and stretch."""

    def __init__(self, design: Design, weight: FloatArray, expected: FloatArray) -> None:
        """`expected` is each review's quality plus leniency."""

        def summed(values: FloatArray) -> FloatArray:
            return np.bincount(design.reviewer, values, design.n_reviewers)

        self.weight = np.maximum(summed(weight), 1e-100)
        of_score, of_expected = weight * design.score, weight * expected
        score, foreseen = summed(of_score), summed(of_expected)
        self.score, self.expected = score / self.weight, foreseen / self.weight
        # About the reviewer's own means.
        self.squares = summed(of_score * design.score) - score * self.score
        self.products = summed(of_score * expected) - score * self.expected
        self.rest = inner(of_expected, expected) - inner(foreseen, self.expected)

    def of_bias(self, stretch: FloatArray) -> tuple[FloatArray, FloatArray, float]:
        """As `Effects.summarise` takes them."""
        inverse = 1 / stretch
        within = inner(inverse, inverse * self.squares - 2 * self.products) + self.rest
        return self.weight * inverse**2, self.score - stretch * self.expected, max(within, 0.0)

    def log_likelihood(
        self, freedom: FloatArray, base: float, bias_sd: float
    ) -> Callable[[FloatArray], FloatArray]:
        """Of each reviewer's c."""
        squares, products = self.squares * (base / 2), self.products * base
        noise = 1 / (base * self.weight)

        def at(c: FloatArray) -> FloatArray:
            log = np.tanh(c)
            inverse = np.exp(-log)
            square, gap = inverse * inverse, inverse * self.score - self.expected
            variance = noise + square * bias_sd**2
            between = gap * gap / variance + np.log(variance)
            return inverse * products - square * squares - freedom * log - 0.5 * between

        return at


class StretchStep:
    def __init__(self, design: Design, panel: IntArray, prior: Prior, slicer: Slicer) -> None:
        self.panel, self.prior, self.slicer, self.rng = panel, prior, slicer, slicer.rng
        self.freedom = design.reviewer_freedom
        self.c, self.anchor = np.zeros((2, len(panel)))
        self.reach = (2 * self.freedom + USUAL_SPREAD**-2) ** -0.5  # of the parabolas
        self.sweeps = 0
        sizes, ordered = np.bincount(panel), np.sort(panel)
        blocks = np.maximum(sizes // BLOCK, 1)
        self.blocks = (np.cumsum(blocks) - blocks)[ordered] + np.arange(len(panel)) % blocks[
            ordered
        ]
        self.dimensions = len(panel) - len(sizes)

    def update(
        self, sums: Sums, base: float, bias_sd: float, sd: float
    ) -> tuple[FloatArray, float]:
        """The new stretches, and their spread."""
        self.sweeps += 1
        self.is_rough = self.slicer.adapting and self.sweeps <= ROUGH_SWEEPS
        self.log_likelihood = sums.log_likelihood(self.freedom, base, bias_sd)
        anchor, reach = self.anchor, self.reach
        low, middle, high = map(self.log_likelihood, (anchor - reach, anchor, anchor + reach))
        least = 2 * self.freedom if self.is_rough else 0  # so that no early step overshoots
        self.information = np.maximum((2 * middle - low - high) / reach**2, least)
        self.pull = (high - low) / (2 * reach) + self.information * anchor
        self.missed = self._missed(self.c)
        sd = self._move_spread(sd)
        self._redraw(sd)
        sd = sd if self.is_rough else self._spread_given_all(sd)
        if self.slicer.adapting:
            self.anchor = anchor + (self.c - anchor) / max(self.sweeps - ROUGH_SWEEPS, 1)
        return np.exp(np.tanh(self.c)), sd

    def _missed(self, c: FloatArray) -> FloatArray:
        return self.log_likelihood(c) - c * (self.pull - self.information * c / 2)

    def _normal(self, sd: float) -> tuple[FloatArray, FloatArray]:
        """The mean and variance of each c, were the sums free."""
        variance = 1 / (self.information + sd**-2)
        return variance * self.pull, variance

    def _log_marginal(self, sd: float) -> float:
        mean, variance = self._normal(sd)
        excess, spare = np.bincount(self.panel, mean), np.bincount(self.panel, variance)
        fit = total(np.log(variance)) + inner(mean, self.pull)
        fit -= total(np.log(spare) + excess * excess / spare)
        return self.prior.log_density(sd) - self.dimensions * math.log(sd) + fit / 2

    def _move_spread(self, sd: float) -> float:
        """Each c keeps its distance from its mean, in standard deviations."""
        panel, proposed = self.panel, self.slicer.step_spread("stretch_sd", self._log_marginal, sd)
        mean, variance = self._normal(sd)
        spare = np.bincount(panel, variance)
        sums = np.bincount(panel, mean) + np.sqrt(spare) * self.rng.standard_normal(len(spare))
        distance = self.c + variance * (sums / spare).take(panel) - mean
        mean, wider = self._normal(proposed)
        c = _summing_to(0.0, mean + distance * np.sqrt(wider / variance), wider, panel)
        missed = self._missed(c)
        if self.is_rough or total(missed - self.missed) > -self.rng.exponential():
            self.c, self.missed = c, missed
            return proposed
        return sd

    def _spread_given_all(self, sd: float) -> float:
        """For a wide spread, at which the parabolas miss too much for the other move."""
        if self.dimensions < 2:
            return sd
        proposed = math.sqrt(inner(self.c, self.c) / self.rng.chisquare(self.dimensions - 1))
        gain = self.prior.log_density(proposed) - self.prior.log_density(sd)
        return proposed if gain > -self.rng.exponential() else sd

    def _redraw(self, sd: float) -> None:
        block = np.empty_like(self.blocks)
        block[np.argsort(self.panel + self.rng.random(len(block)) / 2)] = self.blocks
        mean, variance = self._normal(sd)
        free = mean + np.sqrt(variance) * self.rng.standard_normal(len(block))
        c = _summing_to(np.bincount(block, self.c), free, variance, block)
        gain = np.bincount(block, self._missed(c) - self.missed)
        taken = (gain > -self.rng.standard_exponential(len(gain))) | self.is_rough
        self.c = np.where(taken.take(block), c, self.c)


def _summing_to(
    sums: FloatArray | float, free: FloatArray, variance: FloatArray, group: IntArray
) -> FloatArray:
    """Independent normal draws become draws given each group's sum."""
    excess = (np.bincount(group, free) - sums) / np.bincount(group, variance)
    return free - variance * excess.take(group)
