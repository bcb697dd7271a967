"""Blocked Gibbs sampling for any Gaussian declaration (Ge et al., section 3).

A sweep updates the precision factors, then the biases, then the qualities. Each scale moves with
its own effects integrated out, just before they are redrawn. Last, an exact move shifts each
component's qualities up and its biases down, which the scores cannot see.
"""

import math

import numpy as np

from ...reviews import Design
from ...sampling.slicing import Slicer
from ...support import FloatArray
from ..effects import ComponentShift, Effects, inner, total
from .declaration import GaussianModel
from .precision import Precision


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
        gamma: tuple[float, ...] = self.base_prior.numbers if self.base_prior else (0, 0)
        self.base_shape, self.base_rate = gamma
        self.shift_components = ComponentShift(design, rng)
        self.starts: dict[str, float] | None = dict(self.scalars)

    def _start(self, name: str) -> float:
        """Scattered, so that R-hat can notice a chain that has not forgotten where it began."""
        low, high = self.model.priors[name].support
        if math.isfinite(high):
            return low + (high - low) * self.rng.uniform(0.05, 0.7)
        return self.rng.lognormal(0, 0.5) if low == 0 else self.rng.normal(0, 0.5)

    def _weigh(self) -> None:
        self.weight = self.precision.weight()
        self.mean_inverse_weight = total(1 / self.weight) / len(self.weight)
        for effects in (self.papers, self.reviewers):
            effects.weigh(self.weight, for_good=not self.precision.varies)

    @property
    def base(self) -> float:
        return self.scalars.get("base_precision", 1.0)

    def sweep(self, adapting: bool) -> None:
        self.slicer.adapting = adapting
        self._move()
        if self.starts is not None:
            self._require_all_moved(self.starts)
            self.starts = None

    def _move(self) -> None:
        design = self.design
        surplus = design.score - self.quality.take(design.paper)
        if self.precision.varies:
            self.precision.update(surplus - self.bias.take(design.reviewer))
            self._weigh()
        if self.model.removes_bias:
            self.reviewers.observe(surplus)
            self.reviewers.recall(self.bias, self.model.bias_sd(self.scalars) ** -2, self.base)
            if self.bias_scale:
                self._update_scale(self.reviewers, self.bias_scale)
            bias_sd = self.model.bias_sd(self.scalars)
            self.bias = self.reviewers.draw(bias_sd**-2, self.base, self.rng)
        self._update_quality()
        if self.model.removes_bias:
            self._shift(bias_sd)

    def _require_all_moved(self, starts: dict[str, float]) -> None:
        """A parameter that no step knows would pass its starting value off as a posterior."""
        state = GaussianChain.state(self)
        for name, prior in self.model.priors.items():
            if prior.family != "fixed" and (
                name not in state or (name in starts and state[name] == starts[name])
            ):
                raise NotImplementedError(
                    f'The model "{self.model.name}" declares "{name}", which the Gibbs sweep does '
                    "not move. models/gaussian/declaration.py lists the parameters that it does."
                )

    def _update_quality(self) -> None:
        papers, scalars = self.papers, self.scalars
        mean, precision = self.model.quality_prior(scalars)
        papers.observe(self.design.score - (self.bias + mean).take(self.design.reviewer))
        papers.recall(self.quality - mean, precision, self.base)
        if "paper_sd" in scalars:
            self._update_scale(papers, "paper_sd")
            precision = scalars["paper_sd"] ** -2
            damping = self.base / (1 + papers.total * (self.base / precision))
            step = self._step_mean(inner(damping, papers.total), inner(damping, papers.pull))
            papers.pull -= step * papers.total
            mean += step
        elif self.base_prior:
            self._update_base(precision)
        self.quality = papers.draw(precision, self.base, self.rng) + mean

    def _step_mean(self, precision: float, pull: float) -> float:
        """Move `quality_mean` by a draw, given the likelihood's precision and pull on the step."""
        prior_mean, prior_sd = self.model.priors["quality_mean"].numbers
        precision += prior_sd**-2
        pull += (prior_mean - self.scalars["quality_mean"]) * prior_sd**-2
        step = pull / precision + self.rng.standard_normal() / math.sqrt(precision)
        self.scalars["quality_mean"] += step
        return step

    def _update_base(self, quality_precision: float) -> None:
        """With the qualities integrated out."""
        papers, shape = self.papers, self.base_shape + len(self.design) / 2

        def log_density(log_base: float) -> float:
            determinant, form = papers.terms((base := math.exp(log_base)) / quality_precision)
            return shape * log_base - base * (self.base_rate + form / 2) - determinant / 2

        self.scalars["base_precision"] = (
            math.exp(self.slicer.step("base_precision", log_density, math.log(self.base)))
            if quality_precision
            else self.precision.draw_base(len(self.design) - papers.size, papers.within)
        )

    def _update_scale(self, effects: Effects, name: str) -> None:
        """Move the ratio of these effects' variance to the noise's, and then both together.

        The data fix the base precision times the quadratic form far better than either, so the
        ratio moves with that held. On the log scale the change of variables has Jacobian 1.
        """
        prior, scalars, count = self.model.priors[name], self.scalars, len(self.design)
        power = -0.5 if name == "bias_inverse_sd" else 0.5  # the parameter is variance ** power
        start = scalars[name] ** (1 / power) * self.base
        held, shape = self.base * effects.terms(start)[1], self.base_shape + count / 2

        def log_prior(variance: float) -> float:
            value = variance**power
            return prior.log_density(value) + math.log(value)

        def log_density(ratio: float) -> float:
            determinant, form = effects.terms(ratio)
            base = held / form if self.base_prior else 1.0
            fit = shape * math.log(base) - base * (self.base_rate + form / 2) - determinant / 2
            return fit + log_prior(ratio / base)

        ratio = effects.step_ratio(self.slicer, name, log_density, start)
        if self.base_prior:
            form = effects.terms(ratio)[1]
            base, proposed = held / form, self.precision.draw_base(count, form)
            gain = log_prior(ratio / proposed) - log_prior(ratio / base)
            scalars["base_precision"] = proposed if gain > -self.rng.exponential() else base
        scalars[name] = (ratio / self.base) ** power

    def _shift(self, bias_sd: float) -> None:
        self.shift_components(
            self.quality, *self.model.quality_prior(self.scalars), self.bias, bias_sd
        )
        if "quality_mean" in self.scalars:
            step = self._step_mean(len(self.bias) / bias_sd**2, total(self.bias) / bias_sd**2)
            self.quality += step
            self.bias -= step

    def state(self) -> dict[str, float | FloatArray]:
        state: dict[str, float | FloatArray] = {**self.scalars}
        state |= {"quality": self.quality, "bias": self.bias}
        state["noise_sd"] = math.sqrt(self.mean_inverse_weight / self.base)
        if self.precision.by_reviewer is not None:
            state["reviewer_precision"] = self.precision.by_reviewer
        return state
