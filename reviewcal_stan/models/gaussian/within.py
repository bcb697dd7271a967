"""The default model: a reviewer is generous only if they score above their co-reviewers.

Stage 1 learns biases, stretches, leniencies and precisions from differences within papers. Stage 2
shrinks its qualities towards their common mean, and tells stage 1 nothing.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.special import logsumexp

from ...sampling.draws import Block, Draws, blocks, mean_over_draws, shape_of, thinned
from ...sampling.parameters import QUALITY, Parameter, Units
from ...sampling.priors import Prior, half_normal
from ...support import FloatArray, Notice
from .. import notices
from ..base import BoundModel, Estimates, Prediction
from ..second_stage import POPULATION, shrink
from .bound import BoundGaussian
from .first_stage import BoundFirstStage
from .hierarchical import HIERARCHICAL, UNCALIBRATED
from .prediction import NormalPrediction
from .stretched import BoundStretched
from .sweep import GaussianChain

SECOND_STAGE = [parameter.name for parameter in POPULATION]
# Most of each moment is exact given a draw, so on large data a few draws a chain are enough.
LEAST_DRAWS, DRAWS_TIMES_REVIEWS = 40, 1_000_000
# Reviews beyond each paper's first that stage 1 needs: one for each paper, within these bounds.
LEAST_REPEATS, ENOUGH_REPEATS = 3, 10


class BoundWithin(BoundStretched):
    @cached_property
    def first(self) -> BoundFirstStage:
        own = (p for p in self.model.parameters if p.name not in SECOND_STAGE)
        model = replace(self.model, parameters=(QUALITY.with_prior(Prior("flat")), *own))
        return BoundFirstStage(model, self.raw, self.scale, self.cells)

    def for_method(self, method: str) -> tuple[BoundModel, tuple[Notice, ...]]:
        raw = self.raw
        if len(raw) - raw.n_papers >= np.clip(raw.n_papers, LEAST_REPEATS, ENOUGH_REPEATS):
            return self, ()
        model = UNCALIBRATED.under(self.priors)
        return model.bind(raw, self.scale, self.cells), (notices.FELL_BACK(),)

    def chain(self, rng: np.random.Generator) -> GaussianChain:
        return self.first.chain(rng)

    def pilot(self, seed: np.random.SeedSequence, chains: int) -> tuple[BoundGaussian, Draws]:
        return self.first.pilot(seed, chains)

    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        return self.first.point(method, seed)

    def _level(self, draws: Draws) -> FloatArray:
        """How far each draw's biases put all papers up together, which changes no comparison."""
        share = self.raw.by_reviewer(1 / self.raw.paper_load[self.raw.paper]) / self.raw.n_papers
        level = np.empty(shape_of(draws))
        for chain, bias in enumerate(draws["bias"]):
            felt = bias / draws["stretch"][chain] if "stretch" in draws else bias
            level[chain] = -np.einsum("dr,r->d", felt, share)
        return level - level.mean()

    def _thinned(self, draws: Draws) -> Draws:
        return thinned(draws, max(LEAST_DRAWS, DRAWS_TIMES_REVIEWS // len(self.raw)))

    def _few(self, draws: Draws) -> Iterator[Block]:
        return blocks(self._thinned(draws), len(self.raw))

    def _moments(self, draws: Draws) -> tuple[FloatArray, FloatArray]:
        """The mean and variance of each quality in stage 1, apart from the common level."""
        centre = self.raw.paper_mean(self.raw.score)

        def powers(block: Block) -> FloatArray:
            mean, precision = self.first.quality_given_rest(block)
            mean -= centre + block["level"]
            return np.stack([mean, mean**2 + 1 / precision], axis=1)

        parts = self._few(draws | {"level": self._level(draws)})
        mean, square = mean_over_draws(map(powers, parts))
        return centre + mean, square - mean**2

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        draws = self.first.finish(draws, rng)
        moments, level = self._moments(draws), self._level(draws)
        return draws | shrink(draws["quality"], moments, level, self.priors, self.transform, rng)

    def share_kept(self, draws: Draws) -> FloatArray:
        _, variance = self._moments(draws)
        spreads = np.quantile(draws["paper_sd"], np.arange(0.01, 1, 0.02))[:, None] ** 2
        return (spreads / (spreads + variance)).mean(axis=0)

    def estimates(self, draws: Draws) -> Estimates:
        first, centre = self.first.estimates(draws), draws["quality_mean"].mean()
        return replace(first, quality=centre + self.share_kept(draws) * (first.quality - centre))

    def left_out(
        self, draws: Draws, rng: np.random.Generator, by_mass: bool = False
    ) -> Iterator[Prediction]:
        """Both stages without each review in turn.

        The likelihood is that of stage 1, times the review's share of its paper's in stage 2, times
        the constant with which importance sampling gives the prediction after both stages.
        """
        raw, first, shared = self.raw, self.first, self.first.can_leave_out
        measure = NormalPrediction.log_mass if by_mass else NormalPrediction.log_likelihood
        paper_mean, paper_variance = self._moments(draws)
        draws = draws | {"level": self._level(draws)}

        def first_stage(block: Block) -> tuple[FloatArray, FloatArray, FloatArray]:
            mean, variance = first.given_others(block)
            given = first.around(block, first.predictable, mean, variance)
            return mean - self.transform.offset - block["level"], variance, measure(given)

        def powers(block: Block) -> FloatArray:
            mean, variance, log_first = first_stage(block)
            weight = np.exp(np.minimum(typical - log_first, 3))[:, None]  # cut, to stay steady
            return weight * np.stack([np.ones_like(mean), mean, mean**2 + variance], axis=1)

        typical = mean_over_draws(first_stage(block)[2] for block in self._few(draws))
        total, *sums = mean_over_draws(map(powers, self._few(draws)))
        others, square = sums / total

        def both_stages(block: Block) -> tuple[NormalPrediction, FloatArray]:
            mean, variance, log_shared = first_stage(block)
            centre = block["quality_mean"] - self.transform.offset - block["level"]
            kept = 1 / (1 + (square - others**2) / block["paper_sd"] ** 2)
            quality = np.tile(block["quality_mean"], len(raw))
            quality[:, shared] += kept * (others - centre) + np.sqrt(kept) * (mean - others)
            uncertainty = np.tile(block["paper_sd"] ** 2, len(raw))
            uncertainty[:, shared] = kept * variance
            prediction = self.around(block, raw, quality, uncertainty)
            spread = block["paper_sd"] ** 2 + paper_variance
            distance = paper_mean - block["quality_mean"] + block["level"]
            log_second = -(np.log(spread) + distance**2 / spread) / (2 * raw.paper_load)
            log_both = log_second.take(raw.paper, axis=1)
            log_both[:, shared] += log_shared
            return prediction, log_both

        ratios = (measure(p) - log for p, log in map(both_stages, self._few(draws)))
        constant = logsumexp(list(map(partial(logsumexp, axis=0), ratios)), axis=0)
        constant -= np.log(math.prod(shape_of(self._thinned(draws))))
        for prediction, log_both in map(both_stages, blocks(draws, len(raw))):
            prediction.stand_in = log_both + constant
            yield prediction


WITHIN = replace(
    HIERARCHICAL,
    name="within",
    program="within",
    plain="within",
    binds_to=BoundWithin,
    parameters=(
        *HIERARCHICAL.parameters,
        Parameter("stretch_sd", Units.NONE, half_normal(0.2)),
        Parameter("stretch", Units.NONE, dimension="reviewer"),
        Parameter("leniency_sd", Units.SPREAD, half_normal(0.25)),
        Parameter("leniency", Units.DIFFERENCE, dimension="panel"),
    ),
    optional=("stretch_sd", "leniency_sd", "confidence_power"),
    removable=("stretch_sd", "leniency_sd"),
    takes_history=True,
    assumes_random_assignment=False,
)
