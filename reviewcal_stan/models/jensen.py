"""Jensen's precision model, and his closed-form updates for its mode."""

from __future__ import annotations

import numpy as np

from ..reviews.design import Design
from ..sampling.priors import Prior
from ..support.arrays import FloatArray
from .base import Point, Problem
from .baselines import ridge
from .gaussian import GaussianModel
from .transforms import ten_point

TOLERANCE = 1e-9
MOST_UPDATES = 50_000


def bounded_for_map(model: GaussianModel, design: Design) -> tuple[GaussianModel, list[str]]:
    """The mode exists only if 2 alpha + 2 exceeds every reviewer's load: raise alpha if not."""
    shape, scale = model.priors["reviewer_precision"].numbers
    load = int(design.reviewer_load.max())
    if 2 * shape + 2 > load:
        return model, []
    raised = (load / 2, scale * (load / 2 + 1) / (shape + 1))
    note = (
        f"One reviewer has {load} reviews, so Jensen's mode does not exist at alpha = {shape:g}. "
        f"alpha was raised to {raised[0]:g}, and the scale to {raised[1]:.4g} to keep the prior's "
        "mode."
    )
    return model.with_priors({"reviewer_precision": raised}), [note]


def precision_mode(load: FloatArray, squares: FloatArray, shape: float, scale: float) -> FloatArray:
    """Eq. 20, rearranged so that it also holds when a reviewer's residuals are all 0."""
    excess = shape + 1 - load / 2
    return 2 * scale / (excess + np.sqrt(excess**2 + 2 * scale * squares))


def closed_form(problem: Problem) -> Point:
    """Eqs. 18 to 20 in turn, until nothing moves."""
    design, priors = problem.design, problem.model.priors
    shape, scale = priors["reviewer_precision"].numbers
    bias_precision = priors["bias_sd"].numbers[0] ** -2
    load = design.reviewer_load.astype(float)
    _, panel = design.panels
    bias = ridge(design, bias_precision * (shape + 1) / scale).bias
    precision = np.full(design.n_reviewers, scale / (shape + 1))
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
    return Point(quality, bias, precision, converged=bool(change < TOLERANCE))


JENSEN = GaussianModel(
    name="jensen",
    program="jensen",
    methods=("nuts", "gibbs", "map", "closed-form"),
    transform=ten_point,
    priors={
        "quality": Prior("flat"),
        "bias_sd": Prior("fixed", (1,)),
        "reviewer_precision": Prior("inverse-gamma", (6, 28)),
    },
    map_program="jensen_map",
    for_map=bounded_for_map,
    closed_form=closed_form,
)
