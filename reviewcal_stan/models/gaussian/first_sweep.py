"""The Gibbs sweep for stage 1 of `within`: precisions, stretches, biases, levels and qualities."""

import numpy as np

from ...reviews import Design
from ...support import FloatArray
from .declaration import GaussianModel
from .level_step import LevelStep
from .stretch_step import StretchStep, Sums
from .sweep import GaussianChain


class FirstStageChain(GaussianChain):
    """Its `bias` is each reviewer's own. The draws have their panel's leniency added."""

    def __init__(
        self, model: GaussianModel, design: Design, fitted: Design, rng: np.random.Generator
    ) -> None:
        super().__init__(model, design, fitted, rng)
        self.has_every_paper, self.panel = len(design) == len(fitted), fitted.panels
        self.levels = LevelStep(design, self.panel, self.slicer)
        prior = model.priors.get("stretch_sd")
        self.stretches = prior and StretchStep(design, self.panel, prior, self.slicer)
        self.stretch, self.leniency = np.ones(design.n_reviewers), np.zeros(self.levels.count)
        self.calibrated = design.score

    def _start(self, name: str) -> float:
        if name not in self.model.removable:
            return super()._start(name)
        mean, sd = self.model.priors[name].numbers
        return max(mean, 0) + sd * self.rng.uniform(0.2, 1.5)

    def _move(self) -> None:
        quality = self.quality.take(self.design.paper)
        self.precision.update(self.calibrated - quality)
        self._weigh()
        self._update_reviewers(quality + self.leniency.take(self.levels.panel))
        self._update_papers()

    def _update_reviewers(self, expected: FloatArray) -> None:
        reviewers, scalars = self.reviewers, self.scalars
        sums = Sums(self.design, self.weight, expected)
        reviewers.summarise(*sums.of_bias(self.stretch))
        reviewers.recall(self.bias, scalars["bias_sd"] ** -2, self.base)
        if self.stretches:
            self.stretch, scalars["stretch_sd"] = self.stretches.update(
                sums, self.base, scalars["bias_sd"], scalars["stretch_sd"]
            )
            reviewers.summarise(*sums.of_bias(self.stretch))
        self._update_scale(reviewers, "bias_sd")
        self.bias = reviewers.draw(scalars["bias_sd"] ** -2, self.base, self.rng)

    def _update_papers(self) -> None:
        design, papers, levels, scalars = self.design, self.papers, self.levels, self.scalars
        size = np.bincount(self.panel, self.stretch**2)
        own_level = np.bincount(self.panel, self.stretch * self.bias) / size
        apart = self.bias - self.stretch * own_level.take(self.panel)
        seen = (design.score - apart.take(design.reviewer)) / self.stretch.take(design.reviewer)
        papers.observe(seen - (own_level + self.leniency).take(levels.panel))
        papers.recall(self.quality, 0.0, self.base)
        self._update_base(0.0)

        levels.observe(seen, self.base * self.weight)
        own_variance, variance = scalars["bias_sd"] ** 2 / size, 0.0
        if prior := self.model.priors.get("leniency_sd"):
            scalars["leniency_sd"] = levels.spread(scalars["leniency_sd"], own_variance, prior)
            variance = scalars["leniency_sd"] ** 2
        level, share = levels.draw(own_variance + variance), variance / (own_variance + variance)
        noise = np.sqrt(share * own_variance) * self.rng.standard_normal(levels.count)
        self.leniency = share * level + noise
        self.bias = apart + self.stretch * (level - self.leniency).take(self.panel)
        self.calibrated = seen - level.take(levels.panel)
        papers.pull = np.bincount(design.paper, self.weight * self.calibrated)
        self.quality = papers.draw(0.0, self.base, self.rng)

    def state(self) -> dict[str, float | FloatArray]:
        state = super().state()
        state["bias"] = self.bias + self.stretch * self.leniency.take(self.panel)
        if "stretch_sd" in state:
            state["stretch"] = self.stretch
        if "leniency_sd" in state:
            state["leniency"] = self.leniency
        if not self.has_every_paper:  # `finish` works these out for all
            del state["quality"], state["noise_sd"]
        return state
