"""Predictions as ArviZ trees: leaving each review out, replicating all, and from the prior."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ..fitting.fit import require_rankable
from ..models import DEFAULT, model_named
from ..models.base import BoundBayesian, Prediction, PriorNumbers
from ..posterior import Posterior
from ..posterior.storage import draws_dataset, sampled_groups, with_ids
from ..reviews.scale import lie_on_a_grid
from ..reviews.table import Reviews
from ..sampling.draws import Block, Draws, blocks, gather, shape_of, thinned
from ..sampling.priors import Prior
from ..support import FloatArray, InputError, IntArray, require_whole, warn
from ..support.docstrings import documented
from . import notices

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


def _some_draws(fit: Posterior, most: int | None) -> tuple[BoundBayesian, Draws]:
    if fit.is_point or not isinstance(fit.bound, BoundBayesian):
        raise InputError(
            "A point estimate has no predictive distribution. Fit by nuts or gibbs, or use compare."
        )
    if most is not None:
        require_whole("draws", most, 1)
    return fit.bound, thinned(fit.draws, most) if most else affordable(fit.bound, fit.draws)


def _with_draws(tree: xr.DataTree, fit: Posterior, draws: Draws, **more: xr.Dataset) -> xr.DataTree:
    stats = fit.sampler_stats and thinned(fit.sampler_stats, shape_of(draws)[1])
    return xr.DataTree.from_dict(
        tree.to_dict(relative=True) | sampled_groups(fit, draws, stats) | more
    )


def _by_paper(tree: xr.DataTree, reviews: Reviews) -> xr.DataTree:
    """With each review's ids, for `groupby`."""
    table = reviews.to_frame().iloc[tree["observed_data"]["review"].to_numpy()]
    ids = {name: ("review", table[name].to_numpy(object)) for name in ("paper", "reviewer")}
    return xr.DataTree.from_dict(
        {n: g.to_dataset().assign_coords(ids) for n, g in tree.children.items()}
    )


def replicates_tree(fit: Posterior, most: int | None) -> xr.DataTree:
    bound, draws = _some_draws(fit, most)
    if not bound.can_replicate(draws):
        raise InputError(f"{fit.model.name} returns no normal score_sd, so no scores can be drawn.")
    rng, raw = np.random.default_rng(fit.provenance.seed), bound.raw
    predicted = (
        {"posterior_predictive/score": bound.predict(block, raw).sample(rng)}
        for block in blocks(draws, len(raw))
    )
    tree = prediction_tree(draws, predicted, bound.observed(draws), np.arange(len(raw)))
    return _with_draws(_by_paper(tree, fit.reviews), fit, draws)


@documented
def prior_predictive(
    reviews: Reviews,
    *,
    model: str = DEFAULT,
    prior: PriorNumbers | None = None,
    draws: int = 500,
    seed: int = 1,
) -> xr.DataTree:
    """Draw parameters from the priors, and scores from them, for these papers and reviewers.

    Parameters
    ----------
    reviews : Reviews
        They give the assignment and the scale. Priors that are relative to the scores, as the
        default's are, also take their mean and spread.
    model : str
        Any of ours that is sampled, except `jensen`, whose prior on quality is flat.
    draws : int
        How many conferences to draw.

    Returns
    -------
    xarray.DataTree
        With the groups `prior`, `prior_predictive` and `observed_data`, in the units of the scores.

    Examples
    --------
    >>> tree = rc.prior_predictive(rc.example(), model="bpb", draws=200)
    >>> round(float(tree["prior_predictive"]["score"].median()))
    5
    """
    require_whole("draws", draws, 1)
    require_whole("seed", seed, 0)
    declared = model_named(model).for_confidence(require_rankable(reviews).has_confidence)
    bound = declared.with_priors(prior or {}).bind(reviews.design, reviews.scale, reviews.cells)
    if not isinstance(bound, BoundBayesian) or Prior("flat") in bound.priors.values():
        raise InputError(f'The model "{model}" has no prior on quality from which to draw.')
    if draws * len(bound.raw) > 5 * MOST_VALUES:
        raise InputError(
            f"That is too many scores. Ask for at most {5 * MOST_VALUES // len(bound.raw):,} draws."
        )
    rng = np.random.default_rng(seed)
    drawn, scores = zip(*(bound.simulate(rng) for _ in range(draws)), strict=True)
    values = {name: np.concatenate([each[name] for each in drawn])[None] for name in drawn[0]}
    values = {n: v if declared.variables[n].dimension else v[..., 0] for n, v in values.items()}
    predicted = iter([{"prior_predictive/score": np.array(scores)}])
    tree = prediction_tree(values, predicted, bound.observed(values), np.arange(len(bound.raw)))
    parameters = with_ids(draws_dataset(values, bound.dimensions), reviews)
    return xr.DataTree.from_dict(_by_paper(tree, reviews).to_dict() | {"prior": parameters})


def predictive_tree(fit: Posterior, most: int | None, measure: str | None) -> xr.DataTree:
    if measure not in (None, "mass", "density"):
        raise InputError(f'The measure is "mass" or "density", not "{measure}".')
    bound, draws = _some_draws(fit, most)
    cells, is_on_a_grid = bound.cells, lie_on_a_grid(bound.raw.score)
    by_mass = measure == "mass" if measure else is_on_a_grid
    if not (measure or is_on_a_grid or bound.is_density(draws)):
        raise InputError(
            f"These scores lie on no grid, so other models give a density, and {fit.model.name} "
            'has none. To compare them, make every tree with measure="mass".'
        )
    if not bound.has_likelihood(draws):
        raise InputError(f"{fit.model.name} returns no log_lik, so it predicts nothing.")
    rows = np.flatnonzero(bound.can_leave_out)
    if not len(rows):
        raise InputError("Every paper has one review, which this model cannot predict.")
    if lone := len(bound.raw) - len(rows):
        warn(notices.LONE_REVIEWS(count=lone))
    rng = np.random.default_rng(fit.provenance.seed)

    def as_measured(scores: FloatArray) -> FloatArray:
        return cells.values[cells.index(scores)] if by_mass else scores

    def predict(prediction: Prediction) -> Block:
        own_mass = by_mass and prediction.stand_in is None
        logs = prediction.log_mass() if own_mass else prediction.log_likelihood()
        if own_mass and np.isnan(logs).any():
            raise InputError(
                f"{fit.model.name} gives no probability of a grade. That needs a normal score_sd, "
                'or a log_mass. Failing that, make every tree with measure="density".'
            )
        block = {"log_likelihood/score": logs}
        if bound.can_replicate(draws):
            block["posterior_predictive/score"] = as_measured(prediction.sample(rng))
        return block

    predicted = map(predict, bound.left_out(draws, rng, by_mass))
    tree = prediction_tree(draws, predicted, as_measured(bound.observed(draws))[rows], rows)
    each = bound.log_prior(draws) if fit.reviews.history.empty else {}  # they need every round
    priors = {"log_prior": draws_dataset(each)} if each else {}
    return _with_draws(_by_paper(tree, fit.reviews), fit, draws, **priors)
