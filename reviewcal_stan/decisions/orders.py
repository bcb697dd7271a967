"""The order of merit of a fit, and how two orders differ."""

import math

import numpy as np
import pandas as pd

from ..posterior import Posterior
from ..sampling.draws import pooled
from ..sampling.parameters import QUALITY
from ..support import FloatArray, InputError
from .ranks import rank_of, shared_by_twins


def merit_of(fit: Posterior) -> FloatArray:
    """What `rank` orders: the quality, or the latent quality if there is one. Higher is better."""
    mean = fit.estimates.quality
    if fit.model.ranked_by != QUALITY.name:
        mean = pooled(fit.draws[fit.model.ranked_by]).mean(axis=0, dtype=float)
    return fit.reviews.scale.sign * shared_by_twins(mean, fit.twins)


def ranking_distance(first: Posterior, second: Posterior) -> pd.Series:
    """For each k, how many of one fit's top k papers are not in the other's (Ge et al., eq. 16).

    Ties are broken by the paper's id.

    Parameters
    ----------
    first, second : Fit
        Of the same papers.

    Examples
    --------
    >>> int(rc.ranking_distance(fit, fit).max())
    0
    """
    if not first.reviews.paper_ids.equals(second.reviews.paper_ids):
        raise InputError("The two fits must be of the same papers.")
    one, other = (
        np.argsort(np.argsort(rank_of(merit_of(fit)), kind="stable")) for fit in (first, second)
    )
    k = np.arange(1, len(one) + 1)
    in_both = np.cumsum(np.bincount(np.maximum(one, other), minlength=len(k)))
    return pd.Series(k - in_both, index=pd.Index(k, name="k"), name="distance")


def gained(first: FloatArray, second: FloatArray) -> int:
    """How many papers the first choice of 1s and 0s has that the second lacks."""
    return math.ceil(np.maximum(first - second, 0).sum() - 1e-9)


def changes(first: FloatArray, second: FloatArray) -> int:
    """How many papers go in, or else out, between two choices."""
    return max(gained(first, second), gained(second, first))
