"""The tree on which ArviZ's `loo`, `compare` and `loo_pit` work."""

from __future__ import annotations

import warnings

import numpy as np
import xarray as xr

from ..models.base import BayesianProblem
from ..posterior import Fit
from ..sampling.draws import Block, Draws, blocks, gather, shape_of, thinned
from ..storage import draws_dataset
from ..support.arguments import require_whole
from ..support.errors import InputError
from ..support.text import count_of

# Draws are thinned to about this many draws times reviews, but to no fewer than LEAST_DRAWS.
MOST_VALUES = 40_000_000
LEAST_DRAWS = 500


def affordable(problem: BayesianProblem, draws: Draws) -> Draws:
    total = max(LEAST_DRAWS, MOST_VALUES // (len(problem.raw) * problem.prediction_cost))
    return thinned(draws, max(1, total // shape_of(draws)[0]))


def predictive_tree(fit: Fit, most: int | None) -> xr.DataTree:
    problem = fit.problem
    if fit.is_point or not isinstance(problem, BayesianProblem):
        raise InputError(
            "A point estimate has no predictive distribution. Fit by nuts or gibbs, or use compare."
        )
    if most is not None:
        require_whole("draws", most, 1)
    draws = thinned(fit.draws, most) if most else affordable(problem, fit.draws)
    rows = np.flatnonzero(problem.can_leave_out)
    if not len(rows):
        raise InputError("Every paper has one review, which this model cannot predict.")
    if lone := len(problem.raw) - len(rows):
        warnings.warn(
            f"Left out: {count_of(lone, 'review')}. Under a flat prior on quality, nothing "
            "predicts a paper's only review.",
            stacklevel=3,
        )
    rng = np.random.default_rng(fit.record["seed"])

    def predict(block: Block) -> Block:
        prediction = problem.leave_one_out(block, rng)
        return {
            "log_likelihood": prediction.log_likelihood(),
            "posterior_predictive": prediction.sample(rng),
        }

    width = len(problem.raw) * problem.prediction_cost
    groups = {
        name: draws_dataset({"score": values}, fit.reviews).assign_coords(review=rows)
        for name, values in gather(draws, map(predict, blocks(draws, width))).items()
    }
    groups["posterior"] = draws_dataset(draws, fit.reviews)
    observed = problem.observed[rows]
    groups["observed_data"] = xr.Dataset({"score": ("review", observed)}, {"review": rows})
    if "sample_stats" in fit.idata.children:
        stats = {str(n): v.to_numpy() for n, v in fit.idata["sample_stats"].data_vars.items()}
        groups["sample_stats"] = draws_dataset(thinned(stats, shape_of(draws)[1]), fit.reviews)
    return xr.DataTree.from_dict(groups)
