"""Why a paper moved, review by review and reviewer by reviewer."""

import numpy as np
import pandas as pd

from ..posterior import Posterior
from ..reviews.reviewer_flags import reviewer_flags
from ..sampling.draws import mean_of, pooled
from ..support import FloatArray, InputError, IntArray
from .ranks import describe, shared_by_twins

INTERVAL = (0.05, 0.95)


def with_failure(table: pd.DataFrame, fit: Posterior) -> pd.DataFrame:
    """A fit that did not converge says so on every row."""
    return table.assign(warning=fit.failure) if fit.failure else table


def mean_bias(fit: Posterior) -> FloatArray:
    return mean_of(fit.draws, "bias", fit.reviews.n_reviewers)


def _mean_stretch(fit: Posterior) -> FloatArray:
    """The harmonic mean, since scores are divided by it."""
    return 1 / np.mean([(1 / chain).mean(axis=0, dtype=float) for chain in fit.draws["stretch"]], 0)


def bias_histogram(fit: Posterior) -> tuple[IntArray, FloatArray]:
    """Counts of reviewers, and the edges of their bins."""
    bias = mean_bias(fit)
    reach = max(float(np.abs(bias).max()), fit.reviews.scale.span / 20)
    return np.histogram(bias, bins=15, range=(-reach, reach))


def parts(fit: Posterior, on_scale: bool = True) -> pd.DataFrame:
    """By paper: the raw mean, three moves, and the quality to which they add up.

    `bias` takes the reviewers' biases out of the plain mean. `weighting` goes from there to the
    weighted mean, with stretches undone. `shrinkage` is the rest: the pull towards the average
    paper, and back onto the scale.
    """
    design, estimates = fit.reviews.design, fit.estimates
    raw_mean = design.paper_mean(design.score)
    bias = -shared_by_twins(design.paper_mean(mean_bias(fit)[design.reviewer]), fit.twins)
    weighted = shared_by_twins(estimates.weighted_mean, fit.twins)
    quality = shared_by_twins(estimates.quality, fit.twins)
    quality = fit.on_scale(quality) if on_scale else quality
    columns = {
        "raw_mean": raw_mean,
        "bias": bias + 0.0,  # no negative zero
        "weighting": weighted - (raw_mean + bias),
        "shrinkage": quality - weighted,
        "quality": quality,
    }
    return pd.DataFrame(columns, index=fit.reviews.paper_ids)


def explain(fit: Posterior, paper: str) -> pd.Series:
    if str(paper) not in fit.reviews.paper_ids:
        raise InputError(f'No paper "{paper}" has a review. fit.papers() lists the ids.')
    return parts(fit).loc[str(paper)]


def review_table(fit: Posterior) -> pd.DataFrame:
    table = fit.reviews.to_frame()[["paper", "reviewer", "score", "confidence"]].copy()
    table["bias"] = mean_bias(fit)[fit.reviews.design.reviewer]
    table["calibrated_score"] = table["score"] - table["bias"]
    table["weight"] = fit.estimates.weight
    if "stretch" in fit.draws:
        table["stretch"] = _mean_stretch(fit)[fit.reviews.design.reviewer]
        centre = table["score"].mean()
        table["calibrated_score"] = centre + (table["calibrated_score"] - centre) / table["stretch"]
    if fit.estimates.outlier_probability is not None:
        table["outlier_probability"] = fit.estimates.outlier_probability
    return with_failure(table, fit)


def reviewer_table(fit: Posterior) -> pd.DataFrame:
    design = fit.reviews.design
    bias, (sd, low, high) = mean_bias(fit), np.full((3, design.n_reviewers), np.nan)
    if fit.knows_bias and not fit.is_point:
        _, sd, low, high = describe(pooled(fit.draws["bias"]), *INTERVAL)
    difference, error = (each[: design.n_reviewers] for each in _difference_from_co_reviewers(fit))
    lean = np.sign(difference) * (np.abs(difference) > 2 * error)
    agreed = fit.reviews.scale.sign * lean * np.where(lean > 0, low > 0, high < 0)
    table = {
        "reviewer": fit.reviews.reviewer_ids,
        "n_reviews": design.reviewer_load,
        "raw_mean": design.reviewer_mean(design.score),
        "bias": bias,
        "bias_sd": sd,
        "bias_low": low,
        "bias_high": high,
        "noise_sd": fit.estimates.reviewer_noise_sd,
        "tendency": np.select([agreed > 0, agreed < 0], ["generous", "harsh"], ""),
    }
    if len(fit.reviews.history):
        table["n_earlier_reviews"] = fit.reviews.earlier_load
    table["flags"] = reviewer_flags(design)
    if "stretch" in fit.draws:
        table["stretch"] = _mean_stretch(fit)
    if fit.estimates.panel is not None:
        table["panel"] = fit.estimates.panel + 1
    return with_failure(pd.DataFrame(table), fit)


def _difference_from_co_reviewers(fit: Posterior) -> tuple[FloatArray, FloatArray]:
    """Each reviewer's mean difference from others on the same papers, and its standard error."""
    design = fit.reviews.joint_design
    others = design.paper_load[design.paper] - 1
    shared = (others > 0).astype(float)
    their_mean = (design.by_paper(design.score)[design.paper] - design.score) / np.maximum(
        others, 1
    )
    difference = shared * (design.score - their_mean)
    count = design.by_reviewer(shared)
    mean = design.by_reviewer(difference) / np.maximum(count, 1)
    squares = design.by_reviewer(shared * (difference - mean[design.reviewer]) ** 2)
    # A few differences can agree by luck, so their spread is never taken to be below the noise.
    sd = np.maximum(np.sqrt(squares / np.maximum(count - 1, 1)), fit.draws["noise_sd"].mean())
    return mean, np.where(count > 1, sd / np.sqrt(np.maximum(count, 1)), np.inf)
