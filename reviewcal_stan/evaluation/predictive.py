"""The tree on which ArviZ's `loo`, `compare` and `loo_pit` work."""

import warnings
from collections.abc import Iterator

import numpy as np
import xarray as xr

from ..models.base import BoundBayesian
from ..posterior import Posterior
from ..posterior.storage import draws_dataset, sampled_groups
from ..sampling.draws import Block, Draws, gather, shape_of, thinned
from ..support import FloatArray, InputError, IntArray, count_of, require_whole

# Draws are thinned to about this many draws times reviews, but to no fewer than LEAST_DRAWS.
MOST_VALUES = 40_000_000
LEAST_DRAWS = 500


def affordable(bound: BoundBayesian, draws: Draws) -> Draws:
    total = max(LEAST_DRAWS, MOST_VALUES // (len(bound.raw) * bound.prediction_cost))
    return thinned(draws, max(1, total // shape_of(draws)[0]))


def prediction_tree(
    draws: Draws, predicted: Iterator[Block], observed: FloatArray, rows: IntArray
) -> xr.DataTree:
    """Join blocks whose keys are "group/variable", for the reviews in these rows."""
    groups: dict[str, Draws] = {}
    for key, values in gather(draws, predicted).items():
        group, name = key.split("/")
        groups.setdefault(group, {})[name] = values
    datasets = {group: draws_dataset(each) for group, each in groups.items()}
    datasets["observed_data"] = xr.Dataset({"score": ("review", observed)})
    return xr.DataTree.from_dict({n: d.assign_coords(review=rows) for n, d in datasets.items()})


def predictive_tree(fit: Posterior, most: int | None) -> xr.DataTree:
    bound = fit.bound
    if fit.is_point or not isinstance(bound, BoundBayesian):
        raise InputError(
            "A point estimate has no predictive distribution. Fit by nuts or gibbs, or use compare."
        )
    if most is not None:
        require_whole("draws", most, 1)
    draws = thinned(fit.draws, most) if most else affordable(bound, fit.draws)
    rows = np.flatnonzero(bound.can_leave_out)
    if not len(rows):
        raise InputError("Every paper has one review, which this model cannot predict.")
    if lone := len(bound.raw) - len(rows):
        warnings.warn(
            f"Left out: {count_of(lone, 'review')}. Under a flat prior on quality, nothing "
            "predicts a paper's only review.",
            stacklevel=3,
        )
    rng = np.random.default_rng(fit.provenance.seed)

    predicted = (
        {
            "log_likelihood/score": each.log_likelihood(),
            "posterior_predictive/score": each.sample(rng),
        }
        for each in bound.left_out(draws, rng)
    )
    tree = prediction_tree(draws, predicted, bound.observed[rows], rows)
    stats = fit.sampler_stats and thinned(fit.sampler_stats, shape_of(draws)[1])
    return xr.DataTree.from_dict(tree.to_dict(relative=True) | sampled_groups(fit, draws, stats))
