"""Gibbs updates on the side of the grades: thresholds, the outlier rate and the latent scores."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import ndtr, ndtri

from ...sampling.priors import Prior
from ...sampling.slicing import Slicer
from ...support import BoolArray, FloatArray, IntArray
from ..effects import total

BEST_ACCEPTANCE = 0.44  # of a random walk in one dimension
LEAST_SHARE = 1e-12  # a smaller one would be lost to rounding


class Thresholds:
    def __init__(self, cell: IntArray, cells: int, prior: Prior, slicer: Slicer) -> None:
        self.cells, self.slicer, self.rng = cells, slicer, slicer.rng
        self.exponent = prior.numbers[0] - 1
        counts = np.bincount(cell, minlength=cells) + 1.0
        share = counts / counts.sum()
        self.edges = np.pad(1.3 * ndtri(np.cumsum(share)[:-1]), 1, constant_values=(-1e9, 1e9))
        self.values = self.edges[1:-1]  # a view: change it in place
        self.middle = 1.3 * ndtri(np.cumsum(share) - share / 2)[cell]  # a rough latent score
        self.steps = 1 / np.sqrt(counts[1:] + counts[:-1])
        # Each review lies between an even edge and an odd one; (2, review).
        self.sides = np.array([cell + cell % 2, cell + 1 - cell % 2])
        self.of_side = np.arange(1, cells) % 2 == np.arange(2)[:, None]

    def log_prior(self, total_sd: float, shift: float = 0.0) -> float:
        """Of the thresholds plus `shift`, whose cells have Dirichlet shares of N(0, total_sd²)."""
        scaled = [(value + shift) / (total_sd * math.sqrt(2)) for value in self.values.tolist()]
        ends = pairwise([-1.0, *map(math.erf, scaled), 1.0])
        shares = [(high - low) / 2 + LEAST_SHARE for low, high in ends]
        of_shares = self.exponent * sum(map(math.log, shares))
        return of_shares - math.hypot(*scaled) ** 2 - len(scaled) * math.log(total_sd)

    def _own_log_prior(self, edges: FloatArray, total_sd: float) -> FloatArray:
        """The terms of the above that each threshold touches."""
        below = ndtr(edges / total_sd)
        share = below[1:] - below[:-1] + LEAST_SHARE
        log_share = np.log(np.where(edges[1:] > edges[:-1], share, np.nan))  # NaN is refused
        return self.exponent * (log_share[1:] + log_share[:-1]) - (edges[1:-1] / total_sd) ** 2 / 2

    def update(
        self, centre: FloatArray, noise: FloatArray, rate: float, total_sd: float
    ) -> FloatArray:
        """Metropolis on the even thresholds, then the odd, with latent scores and outliers summed
        out. Returns each review's distribution function at its two edges."""
        edges, rng = self.edges, self.rng
        below = ndtr((edges.take(self.sides) - centre) / noise)
        floor = rate / (1 - rate) / self.cells
        for side, (edge, moves) in enumerate(zip(self.sides, self.of_side, strict=True)):
            proposed = edges.copy()
            proposed[1:-1] += moves * self.steps * rng.standard_normal(len(moves))
            there, other = ndtr((proposed.take(edge) - centre) / noise), below[1 - side]
            ratio = (np.abs(there - other) + floor) / (np.abs(below[side] - other) + floor)
            gain = np.bincount(edge, np.log(ratio), len(edges))
            gain[1:-1] += self._own_log_prior(proposed, total_sd)
            gain[1:-1] -= self._own_log_prior(edges, total_sd)
            accepted = gain > -rng.standard_exponential(len(edges))
            np.copyto(edges, proposed, where=accepted)
            below[side] = np.where(accepted.take(edge), there, below[side])
            if self.slicer.adapting:
                self.steps *= np.exp(0.2 * moves * (accepted[1:-1] - BEST_ACCEPTANCE))
        return below

    def update_rate(self, below: FloatArray, rate: float, prior: Prior) -> float:
        """With the outliers summed out. Its square root has the posterior nearest to normal."""
        inside = np.abs(below[1] - below[0])

        def log_density(root: float) -> float:
            if not 0 < root < 1:
                return -math.inf
            fit = total(np.log(inside + root**2 / (1 - root**2) / self.cells))
            fit += len(inside) * math.log1p(-(root**2))
            return fit + prior.log_density(root**2) + math.log(root)

        return self.slicer.step("outlier_rate", log_density, math.sqrt(rate)) ** 2

    def draw_errors(self, below: FloatArray, rate: float) -> tuple[BoolArray, FloatArray]:
        """Which reviews are no outliers, and their errors in units of their noise."""
        inside = np.abs(below[1] - below[0])
        at = self.rng.random(len(inside)) * (inside + rate / (1 - rate) / self.cells)
        return at < inside, ndtri((np.minimum(*below) + at).clip(1e-300, 1 - 1e-16))
