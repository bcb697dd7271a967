"""Gibbs updates of the factors of a review's precision, given the residuals."""

import math

import numpy as np
from scipy.special import gammaln

from ...reviews import Design
from ...sampling.slicing import Slicer
from ...support import FloatArray
from ..effects import inner, total
from .declaration import GaussianModel

AT_THE_BOUND = 0.12  # a share of it, within which the factors' spread moves as a gap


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
        self.level_count = np.bincount(self.level).astype(float)
        self.half_load = self.design.reviewer_load / 2
        half_loads, count = np.unique(self.half_load, return_counts=True)
        self.half_loads, self.load_count = half_loads, count.astype(float)
        personal = "reviewer_precision" in model.variables
        self.by_reviewer: FloatArray | None = np.ones(self.design.n_reviewers) if personal else None
        self.usual_gap = 1.0  # in warm-up, between the factors' spread and its bound
        self.varies = bool(personal or (self.effect and self.effect.parameters))

    def weight(self) -> FloatArray:
        """Each review's precision, less the base precision."""
        weight = self._reviewer_factor()
        weight = weight * self._confidence_factor() if self.effect else weight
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
            weighted = half_square * self._confidence_factor() if self.effect else half_square
            cost = np.bincount(self.design.reviewer, weighted, len(self.half_load))
            self._update_reviewers(self.by_reviewer, cost * self.scalars.get("base_precision", 1))
        if self.effect and self.effect.parameters:
            cost = np.bincount(self.level, half_square * self._reviewer_factor())
            self._update_confidence(cost)
            form = 2 * inner(self.effect.factor(self.levels, self.scalars), cost)
        elif self.by_reviewer is not None and "base_precision" in self.scalars:
            form = 2 * inner(self.by_reviewer, cost)
        else:
            return
        self.scalars["base_precision"] = self.draw_base(len(self.design), form)
        if "reviewer_similarity" in self.priors:
            self._trade_with_base()

    def _trade_with_base(self) -> None:
        """Scale all the reviewers' factors up and the base down, which no score can see."""
        assert self.by_reviewer is not None
        similarity, base = self.scalars["reviewer_similarity"], self.scalars["base_precision"]
        shape, rate = self.priors["base_precision"].numbers
        factor = self.rng.standard_gamma(similarity * len(self.by_reviewer))
        factor /= similarity * total(self.by_reviewer)
        if rate * base * (1 - 1 / factor) - shape * math.log(factor) > -self.rng.exponential():
            self.by_reviewer, self.scalars["base_precision"] = (
                self.by_reviewer * factor,
                base / factor,
            )

    def draw_base(self, count: int, form: float) -> float:
        """The base precision, given the weighted sum of so many squared residuals."""
        shape, rate = self.priors["base_precision"].numbers
        return self.rng.standard_gamma(shape + count / 2) / (rate + form / 2)

    def _update_reviewers(self, current: FloatArray, cost: FloatArray) -> None:
        """The likelihood of a reviewer's factor u is u ** half_load * exp(-cost * u)."""
        if "reviewer_similarity" in self.priors:
            shape, cost = self._update_similarity(cost)
            rate = shape
        else:
            prior = self.priors["reviewer_precision"]
            shape, rate = prior.numbers
            if prior.family == "inverse-gamma":
                self.by_reviewer = self._inverse_gamma_step(current, cost, shape, rate)
                return
        drawn = self.rng.standard_gamma(shape + self.half_load) / (rate + cost)
        self.by_reviewer = np.maximum(drawn, 1e-30)

    def _update_similarity(self, cost: FloatArray) -> tuple[float, FloatArray]:
        """The new shape and costs, with the reviewers' factors integrated out.

        It moves as the factors' spread, whose posterior is the nearest to normal. The base
        precision follows, so that the mean variance of the noise hardly changes.
        """
        prior, base_prior = self.priors["reviewer_similarity"], self.priors["base_precision"]
        start, base = self.scalars["reviewer_similarity"] ** -0.5, self.scalars["base_precision"]

        def log_density(spread: float) -> float:
            if spread <= 0 or (log_prior := prior.log_density(shape := spread**-2)) == -math.inf:
                return -math.inf
            rise = spread**2 - start**2
            rate = shape * math.exp(-rise)
            logs = np.log(cost + rate)
            return (
                log_prior
                - 3 * math.log(spread)
                + base_prior.log_density(base * math.exp(rise))
                + rise
                + len(cost) * (shape * math.log(rate) - math.lgamma(shape))
                + inner(gammaln(shape + self.half_loads), self.load_count)
                - shape * total(logs)
                - inner(self.half_load, logs)
            )

        widest = prior.support[0] ** -0.5
        if self.slicer.adapting:
            self.usual_gap += (1 - start / widest - self.usual_gap) / 10
        if self.usual_gap < AT_THE_BOUND:
            gap = self.slicer.step_spread(
                "gap", lambda at: log_density(widest - at), widest - start
            )
            spread = widest - gap
        else:
            spread = self.slicer.step("reviewer_similarity", log_density, start)
        growth = math.exp(spread**2 - start**2)
        self.scalars |= {"reviewer_similarity": spread**-2, "base_precision": base * growth}
        return spread**-2, cost * growth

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
        """With the base precision integrated out, since the two trade off."""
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
                    + 0.5 * inner(np.log(factor), self.level_count)
                    - shape * math.log(rate + inner(factor, cost))
                )

            start = math.log(scalars[name]) if logged else scalars[name]
            moved = self.slicer.step(name, log_density, start)
            scalars[name] = math.exp(moved) if logged else moved
