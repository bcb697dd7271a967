"""Gibbs updates of the factors of a review's precision, given the residuals."""

import math

import numpy as np
from scipy.special import gammaln

from ...reviews import Design
from ...sampling.slicing import Slicer
from ...support import FloatArray
from .declaration import GaussianModel


def inner(first: FloatArray, second: FloatArray) -> float:
    """A dot product. BLAS splits a long one between cores, which would change its rounding."""
    return float(first.dot(second) if len(first) < 5000 else np.einsum("i,i", first, second))


class Precision:
    """The reviewer and confidence factors. It updates its own entries of the chain's `scalars`."""

    def __init__(
        self,
        model: GaussianModel,
        design: Design,
        fitted: Design,
        scalars: dict[str, float],
        slicer: Slicer,
    ) -> None:
        self.design, self.priors = design, model.priors
        self.scalars, self.slicer, self.rng = scalars, slicer, slicer.rng
        self.effect = model.confidence_effect
        self.levels, self.level = model.confidence_levels(design, fitted)
        self.level_count = np.bincount(self.level)
        self.half_load = self.design.reviewer_load / 2
        self.half_loads, self.load_count = np.unique(self.half_load, return_counts=True)
        personal = "reviewer_precision" in model.variables
        self.by_reviewer: FloatArray | None = np.ones(self.design.n_reviewers) if personal else None
        self.varies = bool(personal or (self.effect and self.effect.parameters))

    def weight(self) -> FloatArray:
        """Each review's precision, less the base precision."""
        weight = self._reviewer_factor() * self._confidence_factor()
        return weight if isinstance(weight, np.ndarray) else np.ones(len(self.design))

    def _reviewer_factor(self) -> FloatArray | float:
        return 1.0 if self.by_reviewer is None else self.by_reviewer.take(self.design.reviewer)

    def _confidence_factor(self) -> FloatArray | float:
        return (
            self.effect.factor(self.levels, self.scalars).take(self.level) if self.effect else 1.0
        )

    def update(self, residual: FloatArray) -> None:
        half_square = 0.5 * residual * residual
        if self.by_reviewer is not None:
            cost = np.bincount(
                self.design.reviewer, half_square * self._confidence_factor(), len(self.half_load)
            )
            self._update_reviewers(self.by_reviewer, cost * self.scalars.get("base_precision", 1))
        if self.effect and self.effect.parameters:
            cost = np.bincount(self.level, half_square * self._reviewer_factor())
            self._update_confidence(cost)

    def _update_reviewers(self, current: FloatArray, cost: FloatArray) -> None:
        """The likelihood of a reviewer's factor u is u ** half_load * exp(-cost * u)."""
        if "reviewer_similarity" in self.priors:
            shape = rate = self._update_similarity(cost)
        else:
            prior = self.priors["reviewer_precision"]
            shape, rate = prior.numbers
            if prior.family == "inverse-gamma":
                self.by_reviewer = self._inverse_gamma_step(current, cost, shape, rate)
                return
        drawn = self.rng.standard_gamma(shape + self.half_load) / (rate + cost)
        self.by_reviewer = np.maximum(drawn, 1e-30)

    def _update_similarity(self, cost: FloatArray) -> float:
        """With the reviewers' factors integrated out."""
        prior = self.priors["reviewer_similarity"]

        def log_density(log_shape: float) -> float:
            shape = math.exp(log_shape)
            if (log_prior := prior.log_density(shape)) == -math.inf:
                return log_prior
            gammas = gammaln(shape + self.half_loads) - math.lgamma(shape)
            return (
                log_prior
                + log_shape
                + float(((gammas - self.half_loads * log_shape) * self.load_count).sum())
                - inner(shape + self.half_load, np.log1p(cost / shape))
            )

        start = math.log(self.scalars["reviewer_similarity"])
        shape = math.exp(self.slicer.step("reviewer_similarity", log_density, start))
        self.scalars["reviewer_similarity"] = shape
        return shape

    def _inverse_gamma_step(
        self, current: FloatArray, cost: FloatArray, shape: float, scale: float
    ) -> FloatArray:
        """Metropolis on the log, proposing from a logistic curve fitted at the mode."""
        power = self.half_load - shape
        cost = np.maximum(cost, 1e-12)
        root = np.sqrt(power**2 + 4 * scale * cost)  # also the curvature at the mode
        mode = np.where(power > 0, (power + root) / (2 * cost), 2 * scale / (root + np.abs(power)))
        centre, width = np.log(mode), 0.7 / np.sqrt(root)

        def log_ratio(log_value: FloatArray) -> FloatArray:
            value, distance = np.exp(log_value), np.abs(log_value - centre) / width
            target = power * log_value - cost * value - scale / value
            return target + distance + 2 * np.log1p(np.exp(-distance))

        proposal = self.rng.logistic(centre, width)
        gain = log_ratio(proposal) - log_ratio(np.log(current))
        accepted = gain > -self.rng.standard_exponential(len(current))
        return np.where(accepted, np.exp(proposal), current)

    def _update_confidence(self, cost: FloatArray) -> None:
        """With the base precision integrated out, since the two trade off; then redraw that."""
        assert self.effect is not None
        effect, scalars = self.effect, self.scalars
        shape, rate = self.priors["base_precision"].numbers
        shape += len(self.design) / 2

        for name in effect.parameters:
            logged = self.priors[name].support == (0, math.inf)

            def log_density(at: float, name: str = name, logged: bool = logged) -> float:
                value = math.exp(at) if logged else at
                if (log_prior := self.priors[name].log_density(value)) == -math.inf:
                    return log_prior
                factor = effect.factor(self.levels, scalars | {name: value})
                return (
                    log_prior
                    + (at if logged else 0.0)
                    + 0.5 * float((np.log(factor) * self.level_count).sum())
                    - shape * math.log(rate + inner(factor, cost))
                )

            start = math.log(scalars[name]) if logged else scalars[name]
            moved = self.slicer.step(name, log_density, start)
            scalars[name] = math.exp(moved) if logged else moved
        total = inner(effect.factor(self.levels, scalars), cost)
        scalars["base_precision"] = self.rng.standard_gamma(shape) / (rate + total)
