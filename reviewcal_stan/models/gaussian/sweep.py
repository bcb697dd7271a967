"""Blocked Gibbs sampling for any Gaussian declaration (Ge et al., section 3).

A sweep updates the precision factors, then the biases, then the qualities. Each scale moves with
its own effects integrated out, just before they are redrawn. Last, an exact move shifts each
panel's qualities up and its biases down, which the scores cannot see.
"""

import math
from typing import Any

import numpy as np

from ...reviews import Design
from ...sampling.slicing import Slicer
from ...support import FloatArray, IntArray
from .declaration import GaussianModel
from .precision import Precision, inner

# Effects with the same total precision share their terms. So few are summed faster without NumPy.
FEW_LEVELS = 50


class Effects:
    """What the reviews say of the papers' or the reviewers' effects, given the other side's."""

    def __init__(self, owner: IntArray, size: int) -> None:
        self.owner, self.size = owner, size

    def weigh(self, weight: FloatArray, for_good: bool) -> None:
        """Take each review's precision, less the base precision."""
        self.weight = None if for_good and (weight == 1).all() else weight
        self.total = np.bincount(self.owner, weight, self.size)
        self.inverse_total = 1 / np.maximum(self.total, 1e-300)
        self.level: IntArray | None = None
        if for_good:
            levels, level, count = np.unique(self.total, return_inverse=True, return_counts=True)
            if len(levels) <= FEW_LEVELS:
                self.level, self.levels, self.counts = level, levels.tolist(), count.tolist()

    def observe(self, surplus: FloatArray) -> None:
        """Take each score less the other side's effect and this side's prior mean."""
        weighted = surplus if self.weight is None else self.weight * surplus
        self.pull: FloatArray = np.bincount(self.owner, weighted, self.size)
        self.between = self.pull * self.pull * self.inverse_total
        self.within = max(inner(weighted, surplus) - float(self.between.sum()), 0.0)
        if self.level is not None:
            shared = (
                [self.between.sum()]
                if len(self.levels) == 1
                else np.bincount(self.level, self.between)
            )
            self.shared = list(zip(self.levels, self.counts, map(float, shared), strict=True))

    def log_marginal(self, variance: float, base: float) -> float:
        """Log density of the scores with these effects integrated out, up to a constant."""
        ratio, cost = variance * base, base * self.within
        if self.level is None:
            inflation = self.total * ratio + 1
            cost += float(np.log(inflation).sum() + base * (self.between / inflation).sum())
        else:
            for total, count, between in self.shared:
                cost += count * math.log1p(total * ratio) + base * between / (total * ratio + 1)
        return 0.5 * (len(self.owner) * math.log(base) - cost)

    def draw(self, prior_precision: float, base: float, rng: np.random.Generator) -> FloatArray:
        """The effects, less their prior mean."""
        alike = self.level is not None and len(self.levels) == 1
        sd = 1 / np.sqrt((self.levels[0] if alike else self.total) * base + prior_precision)
        effects = rng.standard_normal(self.size)
        effects += self.pull * (base * sd)
        effects *= sd
        return effects


class Panels:
    """Sums over the papers or the reviewers of each panel; plain numbers if there is only one."""

    def __init__(self, panel: IntArray, count: int) -> None:
        self.panel = panel
        self.count = count if count > 1 else None
        self.sizes = self.sums(np.ones(len(panel)))

    def sums(self, values: FloatArray) -> Any:
        return np.bincount(self.panel, values, self.count) if self.count else float(values.sum())

    def spread(self, by_panel: Any) -> Any:
        return by_panel.take(self.panel) if self.count else by_panel


class GaussianChain:
    def __init__(
        self, model: GaussianModel, design: Design, fitted: Design, rng: np.random.Generator
    ) -> None:
        """`design` is what informs the chain: all of `fitted`, or part of it."""
        self.model, self.design, self.rng = model, design, rng
        self.slicer = Slicer(rng)
        self.scalars = {name: self._start(name) for name in self.model.scalars}
        self.precision = Precision(model, design, fitted, self.scalars, self.slicer)
        self.papers = Effects(design.paper, design.n_papers)
        self.reviewers = Effects(design.reviewer, design.n_reviewers)
        self._weigh()
        jitter = 0.5 * float(design.score.std())
        self.quality = design.paper_mean(design.score) + rng.normal(0, jitter, design.n_papers)
        self.bias: FloatArray = np.zeros(design.n_reviewers)
        self.bias_scale = next((n for n in ("bias_sd", "bias_inverse_sd") if n in self.scalars), "")
        self.base_prior = model.priors.get("base_precision")
        panels = int(design.panels[1].max()) + 1  # every panel has a reviewer
        self.paper_panels, self.reviewer_panels = (Panels(each, panels) for each in design.panels)

    def _start(self, name: str) -> float:
        """Scattered, so that R-hat can notice a chain that has not forgotten where it began."""
        low, high = self.model.priors[name].support
        if math.isfinite(high):
            return low + (high - low) * self.rng.uniform(0.05, 0.7)
        return self.rng.lognormal(0, 0.5) if low == 0 else self.rng.normal(0, 0.5)

    def _weigh(self) -> None:
        self.weight = self.precision.weight()
        self.mean_weight = float(self.weight.mean())
        self.mean_inverse_weight = float((1 / self.weight).mean())
        for effects in (self.papers, self.reviewers):
            effects.weigh(self.weight, for_good=not self.precision.varies)

    @property
    def base(self) -> float:
        return self.scalars.get("base_precision", 1.0)

    def sweep(self, adapting: bool) -> None:
        design, self.slicer.adapting = self.design, adapting
        surplus = design.score - self.quality.take(design.paper)
        if self.precision.varies:
            self.precision.update(surplus - self.bias.take(design.reviewer))
            self._weigh()
        if self.model.removes_bias:
            self.reviewers.observe(surplus)
            self._update_scales(self.reviewers, self.bias_scale)
            bias_precision = self.model.bias_sd(self.scalars) ** -2
            self.bias = self.reviewers.draw(bias_precision, self.base, self.rng)
        self._update_quality()
        if self.model.removes_bias:
            self._shift(bias_precision)

    def _update_quality(self) -> None:
        papers, scalars = self.papers, self.scalars
        mean, precision = self.model.quality_prior(scalars)
        papers.observe(self.design.score - (self.bias + mean).take(self.design.reviewer))
        if self.base_prior:
            self._update_base(1 / precision if precision else 1e12)
        if "paper_sd" in scalars:
            self._update_scales(papers, "paper_sd")
            precision = scalars["paper_sd"] ** -2
            damping = self.base / (1 + papers.total * (self.base / precision))
            step = self._step_mean(inner(damping, papers.total), inner(damping, papers.pull))
            papers.pull -= step * papers.total
            mean += step
        self.quality = papers.draw(precision, self.base, self.rng) + mean

    def _step_mean(self, precision: float, pull: float) -> float:
        """Move `quality_mean` by a draw, given the likelihood's precision and pull on the step."""
        prior_mean, prior_sd = self.model.priors["quality_mean"].numbers
        precision += prior_sd**-2
        pull += (prior_mean - self.scalars["quality_mean"]) * prior_sd**-2
        step = pull / precision + self.rng.standard_normal() / math.sqrt(precision)
        self.scalars["quality_mean"] += step
        return step

    def _log_base_prior(self, base: float) -> float:
        """As a density of log(base)."""
        return self.base_prior.log_density(base) + math.log(base) if self.base_prior else 0.0

    def _update_base(self, quality_variance: float) -> None:
        def log_density(log_base: float) -> float:
            base = math.exp(log_base)
            return self.papers.log_marginal(quality_variance, base) + self._log_base_prior(base)

        log_base = self.slicer.step("base_precision", log_density, math.log(self.base))
        self.scalars["base_precision"] = math.exp(log_base)

    def _update_scales(self, effects: Effects, name: str) -> None:
        """Move the scale of these effects alone, then trade it against the noise."""
        if not name:
            return
        prior, scalars, base = self.model.priors[name], self.scalars, self.base
        power = -0.5 if name == "bias_inverse_sd" else 0.5  # the parameter is variance ** power

        def log_joint(variance: float, base: float) -> float:
            value = variance**power
            return effects.log_marginal(variance, base) + prior.log_density(value) + math.log(value)

        start = math.log(scalars[name]) / power
        variance = math.exp(self.slicer.step(name, lambda x: log_joint(math.exp(x), base), start))
        if self.base_prior:
            # With few reviews each, the data fix effect variance plus noise variance far better
            # than either. Going from their logs to log sum and log ratio has Jacobian 1.
            noise = 1 / (base * self.mean_weight)
            total = variance + noise

            def split(log_ratio: float) -> tuple[float, float]:
                ratio = math.exp(log_ratio)
                return total * ratio / (1 + ratio), (1 + ratio) / (total * self.mean_weight)

            def log_density(log_ratio: float) -> float:
                variance, base = split(log_ratio)
                return log_joint(variance, base) + self._log_base_prior(base)

            log_ratio = self.slicer.step(f"{name} share", log_density, math.log(variance / noise))
            variance, scalars["base_precision"] = split(log_ratio)
        scalars[name] = variance**power

    def _shift(self, bias_precision: float) -> None:
        mean, quality_precision = self.model.quality_prior(self.scalars)
        papers, reviewers = self.paper_panels, self.reviewer_panels
        precision = papers.sizes * quality_precision + reviewers.sizes * bias_precision
        excess = papers.sums(self.quality) - mean * papers.sizes
        pull = reviewers.sums(self.bias) * bias_precision - excess * quality_precision
        shift = (pull + self.rng.standard_normal(papers.count) * precision**0.5) / precision
        self.quality += papers.spread(shift)
        self.bias -= reviewers.spread(shift)
        if "quality_mean" in self.scalars:
            pull = float(self.bias.sum()) * bias_precision
            step = self._step_mean(len(self.bias) * bias_precision, pull)
            self.quality += step
            self.bias -= step

    def state(self) -> dict[str, float | FloatArray]:
        state: dict[str, float | FloatArray] = {**self.scalars}
        state |= {"quality": self.quality, "bias": self.bias}
        state["noise_sd"] = math.sqrt(self.mean_inverse_weight / self.base)
        if self.precision.by_reviewer is not None:
            state["reviewer_precision"] = self.precision.by_reviewer
        return state
