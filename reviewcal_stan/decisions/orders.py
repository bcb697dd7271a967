"""The order of merit of a fit, and how two orders differ."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from ..posterior import Fit
from ..sampling.draws import pooled
from ..support.arrays import FloatArray
from ..support.errors import InputError
from .ranks import best_of, rank_of, shared_by_twins
from .rules import Pool


def merit_of(fit: Fit) -> FloatArray:
    """What `rank` orders: the quality, or the latent quality if there is one. Higher is better."""
    latent = fit.draws.get("latent_quality")
    mean = fit.estimates.quality if latent is None else pooled(latent).mean(axis=0, dtype=float)
    return fit.reviews.scale.sign * shared_by_twins(mean, fit.reviews.design.twins)


def ranking_distance(first: Fit, second: Fit) -> pd.Series:
    """For each k, how many of one fit's top k papers are not in the other's (Ge et al., eq. 16).

    Ties are broken by the paper's id.
    """
    if not first.reviews.paper_ids.equals(second.reviews.paper_ids):
        raise InputError("The two fits must be of the same papers.")
    one, other = (
        np.argsort(np.argsort(rank_of(merit_of(fit)), kind="stable")) for fit in (first, second)
    )
    k = np.arange(1, len(one) + 1)
    in_both = np.cumsum(np.bincount(np.maximum(one, other), minlength=len(k)))
    return pd.Series(k - in_both, index=pd.Index(k, name="k"), name="distance")


def swaps(first: FloatArray, second: FloatArray, pools: list[Pool]) -> int:
    """How many places go to other papers under the second order of merit than under the first."""
    moved = 0.0
    for pool in pools:
        one, other = (best_of(merit[pool.members], pool.open_places) for merit in (first, second))
        moved += np.abs(one - other).sum() / 2
    return math.ceil(moved - 1e-9)
