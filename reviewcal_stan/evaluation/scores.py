"""Ge et al.'s measures of prediction (eqs. 12, 14 and 15), review by review."""

from __future__ import annotations

import inspect
import warnings

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import logsumexp

from ..models.base import BayesianProblem, Problem
from ..reviews.design import Design
from ..sampling.draws import Block, Draws, blocks, gather, shape_of
from ..support.arrays import FloatArray
from .predictive import affordable

COLUMNS = ["log_density", "log_mass", "squared_error", "squared_error_star"]


def score_point(problem: Problem, draws: Draws, reviews: Design) -> pd.DataFrame:
    error = reviews.score - problem.expected_score(draws, reviews)
    return pd.DataFrame({"squared_error": error**2}).reindex(columns=COLUMNS)


def score_draws(problem: BayesianProblem, draws: Draws, reviews: Design) -> pd.DataFrame:
    """A row a review. Probabilities are averaged over the draws before their log is taken."""
    density, mass = np.full((2, len(reviews)), -np.inf)
    mean, star = np.zeros((2, len(reviews)))
    for block in blocks(draws, len(reviews)):
        prediction = problem.predict(block, reviews)
        density = np.logaddexp(density, logsumexp(prediction.log_likelihood(), axis=0))
        mass = np.logaddexp(mass, logsumexp(prediction.log_mass(), axis=0))
        mean += prediction.mean.sum(axis=0)
        star += ((reviews.score - prediction.mean) ** 2).sum(axis=0)
    count = np.prod(shape_of(draws))
    columns = (
        density - np.log(count) if problem.is_density else np.nan,
        mass - np.log(count),
        (reviews.score - mean / count) ** 2,
        star / count,
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def score_loo(problem: BayesianProblem, draws: Draws, rng: np.random.Generator) -> pd.DataFrame:
    """The same by ArviZ's PSIS-LOO, with `pareto_k`, indexed by review."""
    from arviz_stats import loo

    draws = affordable(problem, draws)
    rows = np.flatnonzero(problem.can_leave_out)
    score = problem.raw.score[rows]

    def predict(block: Block) -> Block:
        prediction = problem.leave_one_out(block, rng)
        return {
            "log_likelihood": prediction.log_likelihood(),
            "log_mass": prediction.log_mass(),
            "mean": prediction.mean,
            "star": (score - prediction.mean) ** 2 + prediction.mean_variance,
        }

    parts = blocks(draws, len(problem.raw) * problem.prediction_cost)
    each = gather(draws, map(predict, parts))
    dims = ("chain", "draw", "review")
    group = xr.Dataset({"score": (dims, each["log_likelihood"])})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the caller counts and reports high Pareto k
        result = loo(xr.DataTree.from_dict({"log_likelihood": group}), pointwise=True, reff=1.0)
    log_weight = result.log_weights.transpose(*dims).to_numpy()
    log_weight = log_weight - logsumexp(log_weight, axis=(0, 1))
    weight = np.exp(log_weight)
    columns = (
        result.elpd_i.to_numpy() if problem.is_density else np.nan,
        logsumexp(log_weight + each["log_mass"], axis=(0, 1)),
        (score - (weight * each["mean"]).sum(axis=(0, 1))) ** 2,
        (weight * each["star"]).sum(axis=(0, 1)),
    )
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index=rows)
    return table.assign(pareto_k=result.pareto_k.to_numpy())


def paired_gain(first: FloatArray, second: FloatArray) -> tuple[float, float]:
    """The mean of `first` less `second` over the same reviews, and its standard error, by ArviZ."""
    from arviz_stats import compare, utils

    def held_out(values: FloatArray) -> object:
        count = len(values)
        fields = {"elpd": values.sum(), "se": np.sqrt(count) * values.std(), "p": 0.0}
        fields |= {"n_samples": 1, "n_data_points": count, "scale": "log", "warning": False}
        fields |= {"good_k": None, "elpd_i": xr.DataArray(values, dims="review"), "n_folds": 1}
        if hasattr(utils, "ELPDDataLOOKFold"):  # ArviZ 1
            return utils.ELPDDataLOOKFold(**fields)
        return utils.ELPDData(kind="loo_kfold", **fields)

    if np.array_equal(first, second):
        return 0.0, 0.0
    exact = {"round_to": "none"} if "round_to" in inspect.signature(compare).parameters else {}
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # ArviZ 0.8's own use of pandas
        table = compare(
            {"first": held_out(first), "second": held_out(second)}, method="pseudo-bma", **exact
        )
    # Not from `elpd_diff`, whose sign differs between versions.
    gain = table.loc["first", "elpd"] - table.loc["second", "elpd"]
    return float(gain / len(first)), float(table["dse"].max() / len(first))
