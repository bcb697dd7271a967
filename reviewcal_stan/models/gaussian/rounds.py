"""`within` with earlier rounds.

Stage 1 sees every round. Its prior on quality is flat, so rounds may differ in strength. Stage 2
sees the current round, with priors from the earlier papers.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...reviews import Design
from ...sampling.draws import Draws
from ...sampling.priors import Prior
from ...support import Notice, stop
from ..base import BoundModel, Estimates
from ..second_stage import population
from .within import BoundWithin

# How much one round is expected to differ from those before: in its mean, as a share of the papers'
# spread, and in the logarithm of that spread. They matter only where the round is small.
ROUND_MEAN_SD, ROUND_SPREAD_SD = 0.5, 0.25
QUANTILES = np.arange(0.01, 1, 0.02)


@dataclass(frozen=True, eq=False, kw_only=True)
class BoundRounds(BoundWithin):
    """`raw` has all rounds, the current papers and reviewers first. `finish` keeps only those."""

    current: Design

    def for_method(self, method: str) -> tuple[BoundModel, tuple[Notice, ...]]:
        if super().for_method(method)[0] is not self:
            raise stop(
                "Even with the history, too few papers have two reviews to compare reviewers with "
                "each other. Add rounds, or leave {--history} out."
            )
        return self, ()

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        draws = self.first.finish(draws, rng)
        alone = self.model.bind(self.current, self.scale, self.cells)
        if "confidence_power" in draws:  # the base precision is that at the median confidence
            ratio = self.current.median_confidence / self.raw.median_confidence
            draws["base_precision"] *= ratio ** draws["confidence_power"]
        borrowed = self._borrowed(draws, alone)
        if "stretch" in draws:  # a bias is the generosity at the mean of the scores
            draws["bias"] += (draws["stretch"] - 1) * (
                alone.transform.offset - self.transform.offset
            )
        of_panels = {"leniency": draws.pop("leniency")} if "leniency" in draws else {}
        kept = {
            name: parameter.to_model(
                values[..., : self.current.n_reviewers] if parameter.dimension else values,
                alone.transform,
            )
            for name, values in draws.items()
            if (parameter := self.model.variables[name]).name not in ("quality", "noise_sd")
        }
        alone = replace(alone, model=self.model.under(self.priors | borrowed))
        return alone.finish(kept, rng) | of_panels

    def estimates(self, draws: Draws) -> Estimates:
        alone = self.model.bind(self.current, self.scale, self.cells)
        return replace(alone.estimates(draws), panel=self.raw.panels[: self.current.n_reviewers])

    def _borrowed(self, draws: Draws, alone: BoundModel) -> dict[str, Prior]:
        """The priors of stage 2, on the scale of the current round alone."""
        ours, theirs = self.transform, alone.transform
        mean, variance = (each[self.current.n_papers :] for each in self._moments(draws))
        mean, variance = ours.to_model(mean), variance / ours.unit**2
        centres, spreads = population(mean, variance, self.priors, QUANTILES, 0 * QUANTILES)
        spread, factor = np.sqrt(np.mean(spreads**2)), abs(ours.unit / theirs.unit)
        error = np.sum(1 / (spread**2 + variance)) ** -0.5
        centre = theirs.to_model(ours.offset + ours.unit * centres).mean()
        logs = np.log(factor * spreads)
        return {
            "quality_mean": Prior(
                "normal", (centre, factor * np.hypot(error, ROUND_MEAN_SD * spread))
            ),
            "paper_sd": Prior("lognormal", (logs.mean(), np.hypot(logs.std(), ROUND_SPREAD_SD))),
        }
