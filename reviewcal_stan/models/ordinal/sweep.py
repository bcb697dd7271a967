"""Blocked Gibbs sampling for the ordinal model.

A sweep moves the thresholds and the outlier rate, and draws the outliers and the latent scores.
Given those the model is Gaussian, and the noise, biases and qualities follow. Last, the whole
latent scale is stretched and shifted, which the grades cannot see.
"""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr

from ...reviews import Design
from ...sampling.priors import Prior
from ...sampling.slicing import Slicer
from ...support import FloatArray, IntArray
from ..effects import ComponentShift, Effects, total
from .noise import WIDEST_SPREAD, Noise
from .thresholds import Thresholds

# Chains start scattered about these, so that none begins by calling all reviews outliers.
TYPICAL = {"latent_bias_sd": 0.4, "latent_noise_sd": 0.7, "noise_spread": 0.2}
TYPICAL |= {"outlier_rate": 0.03, "confidence_power": 0.1}

# So few grades say far less of the noise than the latent scores do, which would hold it back.
FEW_CELLS = 3


class OrdinalChain:
    def __init__(
        self,
        design: Design,
        cell: IntArray,
        cells: int,
        priors: Mapping[str, Prior],
        rng: np.random.Generator,
    ) -> None:
        """`cell` is each review's, counted from the worst."""
        self.design, self.priors, self.rng, self.slicer = design, priors, rng, Slicer(rng)
        self.scalars = {n: at * rng.lognormal(0, 0.3) for n, at in TYPICAL.items() if n in priors}
        self.thresholds = Thresholds(cell, cells, priors["cell_share"], self.slicer)
        self.noise = Noise(design, priors, self.scalars, self.slicer)
        self.papers = Effects(design.paper, design.n_papers)
        self.reviewers = Effects(design.reviewer, design.n_reviewers)
        self.shift_components = ComponentShift(design, rng)
        self.quality = rng.normal(0.8 * design.paper_mean(self.thresholds.middle), 0.3)
        self.bias = rng.normal(0, 0.2, design.n_reviewers)

    @property
    def _sds(self) -> tuple[float, float]:
        return self.scalars["latent_bias_sd"], self.scalars["latent_noise_sd"]

    def _log_prior(self, bias_sd: float, noise_sd: float, stretch: float = 1.0) -> float:
        """Of the logarithms of the two, and of the thresholds times `stretch`."""
        return (
            self.priors["latent_bias_sd"].log_density(bias_sd)
            + self.priors["latent_noise_sd"].log_density(noise_sd)
            + math.log(bias_sd * noise_sd)
            + self.thresholds.log_prior(math.hypot(1, bias_sd, noise_sd) / stretch)
        )

    def sweep(self, adapting: bool) -> None:
        design, scalars, thresholds = self.design, self.scalars, self.thresholds
        self.slicer.adapting = adapting
        quality, bias = self.quality.take(design.paper), self.bias.take(design.reviewer)
        if thresholds.cells <= FEW_CELLS:
            self._update_noise_from_grades(quality + bias)
        noise, rate = self.noise.by_review(), scalars["outlier_rate"]
        below = thresholds.update(quality + bias, noise, rate, math.hypot(1, *self._sds))
        scalars["outlier_rate"] = thresholds.update_rate(below, rate, self.priors["outlier_rate"])
        related, error = thresholds.draw_errors(below, scalars["outlier_rate"])
        self.noise.update(related, error, lambda at: self._log_prior(self._sds[0], math.exp(at)))

        weight, surplus = related / self.noise.by_review() ** 2, bias + noise * error
        self._update_bias(weight, surplus)
        self._update_quality(weight, surplus + quality - self.bias.take(design.reviewer))
        self.shift_components(self.quality, 0.0, 1.0, self.bias, scalars["latent_bias_sd"])
        self._shift()

    def _update_noise_from_grades(self, centre: FloatArray) -> None:
        """With the latent scores summed out, move the reviewers' noise apart, then all together."""
        scalars, reviewer = self.scalars, self.design.reviewer
        thresholds, rate = self.thresholds, scalars["outlier_rate"]
        edges = (thresholds.edges.take(thresholds.sides) - centre) / self.noise.by_review()

        def fit(change: FloatArray | float) -> float:
            low, high = ndtr(edges * np.exp(-change))
            return total(np.log(np.abs(high - low) + rate / (1 - rate) / thresholds.cells))

        spread = scalars["noise_spread"]
        standard = (self.noise.excess / spread).take(reviewer)

        def of_spread(at: float) -> float:
            if not 0 < at < WIDEST_SPREAD:
                return -math.inf
            return self.priors["noise_spread"].log_density(at) + fit(standard * (at - spread))

        scalars["noise_spread"] = self.slicer.step("spread from grades", of_spread, spread)
        self.noise.excess *= scalars["noise_spread"] / spread
        edges *= np.exp(standard * (spread - scalars["noise_spread"]))
        bias_sd, start = self._sds[0], math.log(self._sds[1])

        def of_typical(at: float) -> float:
            return self._log_prior(bias_sd, math.exp(at)) + fit(at - start)

        moved = self.slicer.step("noise from grades", of_typical, start)
        scalars["latent_noise_sd"] = math.exp(moved)

    def _update_bias(self, weight: FloatArray, surplus: FloatArray) -> None:
        reviewers, (start, noise_sd) = self.reviewers, self._sds
        reviewers.weigh(weight)
        reviewers.observe(surplus)
        reviewers.recall(self.bias, start**-2, 1.0)

        def log_density(variance: float) -> float:
            return reviewers.log_marginal(variance) + self._log_prior(variance**0.5, noise_sd)

        variance = reviewers.step_ratio(self.slicer, "latent_bias_sd", log_density, start**2)
        self.scalars["latent_bias_sd"] = variance**0.5
        self.bias = reviewers.draw(1 / variance, 1.0, self.rng)

    def _update_quality(self, weight: FloatArray, surplus: FloatArray) -> None:
        """First stretch all else against the qualities' prior, with them integrated out."""
        papers, (bias_sd, noise_sd) = self.papers, self._sds
        papers.weigh(weight)
        papers.observe(surplus)
        papers.recall(self.quality, 1.0, 1.0)

        def log_density(log_noise_sd: float) -> float:
            by = math.exp(log_noise_sd) / noise_sd
            return papers.log_marginal(by**-2) + self._log_prior(by * bias_sd, by * noise_sd, by)

        by = math.exp(self.slicer.step("stretch", log_density, math.log(noise_sd))) / noise_sd
        self.quality = by * papers.draw(by**2, 1.0, self.rng)
        self.bias *= by
        self.thresholds.values *= by
        self.scalars |= {"latent_bias_sd": by * bias_sd, "latent_noise_sd": by * noise_sd}

    def _shift(self) -> None:
        """Move the thresholds, with the qualities and biases sharing the step between them."""
        thresholds, total_sd = self.thresholds, math.hypot(1, *self._sds)
        of_papers, of_reviewers = 1 / len(self.quality), self._sds[0] ** 2 / len(self.bias)
        level = total(self.quality) / len(self.quality) + total(self.bias) / len(self.bias)
        variance = of_papers + of_reviewers

        def log_density(at: float) -> float:
            return thresholds.log_prior(total_sd, at - level) - at**2 / (2 * variance)

        step = self.slicer.step("level", log_density, level) - level
        thresholds.values += step
        self.quality += step * of_papers / variance
        self.bias += step * of_reviewers / variance

    def state(self) -> dict[str, float | FloatArray]:
        return {
            **self.scalars,
            "latent_quality": self.quality,
            "latent_bias": self.bias,
            "latent_noise": self.noise.by_reviewer(),
            "threshold": self.thresholds.values,
        }
