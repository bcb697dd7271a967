"""Gibbs updates of how noisy each reviewer is on the latent scale, given the latent errors."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from ...reviews import Design
from ...sampling.priors import Prior
from ...sampling.slicing import Slicer
from ...support import BoolArray, FloatArray
from ..effects import inner, total

LOGISTIC_SCALE = 0.6  # a little wider than a standard normal
WIDEST_SPREAD = 20.0  # past which the exponentials overflow


class Noise:
    """A review's noise is `latent_noise_sd` times exp(its reviewer's `excess`), times a power of
    its confidence. This updates its own entries of the chain's `scalars`."""

    def __init__(
        self, design: Design, priors: Mapping[str, Prior], scalars: dict[str, float], slicer: Slicer
    ) -> None:
        self.design, self.priors, self.scalars = design, priors, scalars
        self.slicer, self.rng = slicer, slicer.rng
        levels, self.level = design.confidence_levels
        self.log_levels = np.log(levels / design.median_confidence)
        self.excess = self.rng.normal(0, scalars["noise_spread"] / 2, design.n_reviewers)

    def by_reviewer(self) -> FloatArray:
        return self.scalars["latent_noise_sd"] * np.exp(self.excess)

    def by_review(self) -> FloatArray:
        noise = self.by_reviewer().take(self.design.reviewer)
        if "confidence_power" in self.scalars:
            noise *= np.exp(self.log_levels * -self.scalars["confidence_power"] / 2).take(
                self.level
            )
        return noise

    def update(
        self, related: BoolArray, error: FloatArray, log_prior: Callable[[float], float]
    ) -> None:
        """`error` is in units of the present noise; `log_prior` is of log `latent_noise_sd`."""
        owner, size = self.design.reviewer, self.design.n_reviewers
        counted = related.astype(float)
        square = error * error * counted
        if "confidence_power" in self.scalars:
            square *= self._update_power(counted, square).take(self.level)
        count = np.bincount(owner, counted, size)
        square = np.bincount(owner, square, size) * np.exp(2 * self.excess)
        self._update_reviewers(count, square)
        self._update_typical(total(count), inner(square, np.exp(-2 * self.excess)), log_prior)

    def _update_power(self, counted: FloatArray, square: FloatArray) -> FloatArray:
        """Returns the change in precision at each level of confidence."""
        start, prior = self.scalars["confidence_power"], self.priors["confidence_power"]
        slope = inner(np.bincount(self.level, counted), self.log_levels)
        square = np.bincount(self.level, square)

        def log_density(power: float) -> float:
            cost = inner(square, np.exp((power - start) * self.log_levels))
            return prior.log_density(power) + (power * slope - cost) / 2

        self.scalars["confidence_power"] = self.slicer.step("confidence_power", log_density, start)
        return np.exp((self.scalars["confidence_power"] - start) * self.log_levels)

    def _update_reviewers(self, count: FloatArray, square: FloatArray) -> None:
        """The likelihood of an excess x is exp(-count x - square exp(-2 x) / 2).

        Each excess has a rough posterior mean and width for any spread. The spread moves with every
        excess held at its distance from that mean, almost as if they were integrated out.
        """
        pull, bend = square - count, (square + count + 4 * np.sqrt(square * count)) / 3

        def guess(spread: float) -> tuple[FloatArray, FloatArray]:
            centre = pull / (bend + spread**-2)
            return centre, 1 / np.sqrt(2 * square * np.exp(-2 * centre) + spread**-2)

        def cost(excess: FloatArray, spread: float) -> FloatArray:
            return excess * (count + excess * (0.5 / spread**2)) + square / 2 * np.exp(-2 * excess)

        centre, width = guess(self.scalars["noise_spread"])
        distance = (self.excess - centre) / width

        def log_density(spread: float) -> float:
            if not 0 < spread < WIDEST_SPREAD:
                return -math.inf
            centre, width = guess(spread)
            terms = np.log(width / spread) - cost(centre + width * distance, spread)
            return self.priors["noise_spread"].log_density(spread) + total(terms)

        spread = self.slicer.step("noise_spread", log_density, self.scalars["noise_spread"])
        self.scalars["noise_spread"] = spread
        # Metropolis on each excess, proposing from a logistic curve.
        centre, width = guess(spread)
        both = np.array([distance, self.rng.logistic(0, LOGISTIC_SCALE, len(count))])
        excess, far = centre + width * both, np.abs(both) / LOGISTIC_SCALE
        now, proposed = far + 2 * np.log(1 + np.exp(-far)) - cost(excess, spread)
        accepted = proposed - now > -self.rng.standard_exponential(len(count))
        self.excess = np.where(accepted, excess[1], excess[0])

    def _update_typical(
        self, count: float, square: float, log_prior: Callable[[float], float]
    ) -> None:
        """With every reviewer following it, and then with none following."""
        start, spread = math.log(self.scalars["latent_noise_sd"]), self.scalars["noise_spread"]

        def followed(at: float) -> float:
            return log_prior(at) - count * at - square / 2 * math.exp(2 * (start - at))

        moved = self.slicer.step("latent_noise_sd", followed, start)
        step = self.rng.normal(self.excess.mean(), spread / math.sqrt(len(self.excess)))
        if log_prior(moved + step) - log_prior(moved) > -self.rng.exponential():
            moved += step
            self.excess -= step
        self.scalars["latent_noise_sd"] = math.exp(moved)
