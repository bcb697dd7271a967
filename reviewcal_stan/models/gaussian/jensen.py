"""Jensen's precision model, and his closed-form updates for its mode."""

from dataclasses import replace
from typing import Self

import numpy as np

from ...sampling.draws import Draws, as_draws
from ...sampling.optimiser import optimise
from ...sampling.parameters import BIAS, BIAS_SD, QUALITY
from ...sampling.priors import Prior
from ...support import FloatArray, Notice
from .. import notices
from ..base import POINT_METHODS
from ..baselines import UNSETTLED, ridge, unbiased_mean
from ..transforms import ten_point
from .bound import BoundGaussian
from .declaration import REVIEWER_PRECISION, GaussianModel

TOLERANCE = 1e-9
MOST_UPDATES = 50_000


def precision_mode(load: FloatArray, squares: FloatArray, shape: float, scale: float) -> FloatArray:
    """Eq. 20, rearranged so that it also holds when a reviewer's residuals are all 0."""
    excess = shape + 1 - load / 2
    return 2 * scale / (excess + np.sqrt(excess**2 + 2 * scale * squares))


def closed_form(bound: BoundGaussian, bias: FloatArray, precision: FloatArray) -> tuple[Draws, str]:
    """Eqs. 18 to 20 in turn from this start, until nothing moves."""
    design, priors = bound.design, bound.priors
    shape, scale = priors["reviewer_precision"].numbers
    bias_precision = priors["bias_sd"].numbers[0] ** -2
    load = design.reviewer_load.astype(float)
    _, panel = design.components
    for _ in range(MOST_UPDATES):
        weight = precision[design.reviewer]
        calibrated = design.score - bias[design.reviewer]
        quality = design.by_paper(weight * calibrated) / design.by_paper(weight)
        surplus = design.score - quality[design.paper]
        new_bias = precision * design.by_reviewer(surplus) / (bias_precision + load * precision)
        squares = design.by_reviewer((surplus - new_bias[design.reviewer]) ** 2)
        new_precision = precision_mode(load, squares, shape, scale)
        # At the mode a panel's biases sum to 0. Going straight there spares most of the updates.
        new_bias -= (np.bincount(panel, new_bias) / np.bincount(panel))[panel]
        change = max(np.abs(new_bias - bias).max(), np.abs(new_precision / precision - 1).max())
        bias, precision = new_bias, new_precision
        if change < TOLERANCE:
            break
    point = as_draws(quality=quality, bias=bias, reviewer_precision=precision)
    return point, "" if change < TOLERANCE else UNSETTLED


class BoundJensen(BoundGaussian):
    def for_method(self, method: str) -> tuple[Self, tuple[Notice, ...]]:
        """The mode exists only if 2 alpha + 2 exceeds every reviewer's load: raise alpha if not."""
        shape, scale = self.priors["reviewer_precision"].numbers
        load = int(self.raw.reviewer_load.max())
        if method not in POINT_METHODS or 2 * shape + 2 > load:
            return self, ()
        raised = (load / 2, scale * (load / 2 + 1) / (shape + 1))
        note = notices.RAISED_SHAPE(load=load, shape=shape, raised=raised[0], scale=raised[1])
        return replace(self, model=self.model.with_priors({"reviewer_precision": raised})), (note,)

    def log_prior(self, draws: Draws) -> Draws:
        """His fixed `bias_sd` makes the biases' prior one of the user's choosing too."""
        bias = BIAS.to_model(draws["bias"], self.transform) / self.model.bias_sd({})
        return super().log_prior(draws) | {"bias": -0.5 * (bias**2).sum(axis=-1)}

    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        """His joint mode, from a start with every precision at its prior's mode."""
        shape, scale = self.priors["reviewer_precision"].numbers
        precision = np.full(self.raw.n_reviewers, scale / (shape + 1))
        bias, _ = ridge(self.design, self.model.bias_sd({}) ** -2 / precision[0])
        if method == "closed-form":
            return closed_form(self, bias, precision)
        quality = unbiased_mean(self.design, bias)
        start = as_draws(quality=quality, bias=bias, reviewer_precision=precision)
        return optimise(self.model.program_for(method), self.stan_data(), start)


JENSEN = GaussianModel(
    name="jensen",
    program="jensen",
    plain="jensen",
    methods=("nuts", "gibbs", "map", "closed-form"),
    transform=ten_point,
    binds_to=BoundJensen,
    parameters=(
        QUALITY.with_prior(Prior("flat")),
        BIAS_SD.with_prior(Prior("fixed", (1,))),
        REVIEWER_PRECISION.with_prior(Prior("inverse-gamma", (6, 28))),
    ),
    assumes_random_assignment=False,
    map_program="jensen_map",
)
