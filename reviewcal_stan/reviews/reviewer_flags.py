"""The reviewers whom a chair would call. The flags rest on the scores alone, whatever the model."""

import numpy as np
from scipy.special import chdtrc, ndtr

from ..support import BoolArray, FloatArray
from .design import Design

BY_CHANCE = 0.002  # how rarely an honest reviewer may fail each test
LEAST_SHARED = 5  # papers with co-reviewers


def reviewer_flags(design: Design) -> np.ndarray:
    """A word or nothing for each reviewer."""
    lowest, highest = np.full(design.n_reviewers, np.inf), np.full(design.n_reviewers, -np.inf)
    np.minimum.at(lowest, design.reviewer, design.score)
    np.maximum.at(highest, design.reviewer, design.score)
    constant = lowest == highest
    flags = constant & _rare_as_a_run(design, lowest), ~constant & _unrelated(design)
    return np.select(flags, ["same score", "unrelated"], "")


def _rare_as_a_run(design: Design, score: FloatArray) -> BoolArray:
    """Whether so many equal scores, of this value or a rarer one, seldom come up by chance."""
    values, counts = np.unique(design.score, return_counts=True)
    shares, load = np.sort(counts) / len(design), design.reviewer_load
    rarer = np.searchsorted(shares, counts[np.searchsorted(values, score)] / len(design), "right")
    chance = np.ones(design.n_reviewers)
    for count in np.unique(load[load > 2]):
        chance[load == count] = np.cumsum(shares**count)[rarer[load == count] - 1]
    # A pile may deserve one score throughout, which its other reviewers then mostly give too.
    cell = design.paper * len(values) + np.searchsorted(values, design.score)
    _, own, alike = np.unique(cell, return_inverse=True, return_counts=True)
    others = design.by_reviewer(design.paper_load[design.paper] - 1)
    agreement = design.by_reviewer(alike[own] - 1) / np.maximum(others, 1)
    return np.maximum(chance, agreement**load) < BY_CHANCE


def _unrelated(design: Design) -> BoolArray:
    """Whether they hardly follow their co-reviewers, and chance would not explain it."""
    shared, _ = design.split(design.paper_load[design.paper] == 1)
    others = shared.by_paper(shared.score)[shared.paper] - shared.score
    own, theirs = (
        each - shared.reviewer_mean(each)[shared.reviewer]
        for each in (shared.score, others / (shared.paper_load[shared.paper] - 1))
    )
    squares, products, their_squares = map(shared.by_reviewer, (own**2, own * theirs, theirs**2))
    if products.sum() <= 1e-9 * squares.sum():  # nobody agrees with anybody
        return np.zeros(design.n_reviewers, bool)
    load, slope = shared.reviewer_load, products.sum() / their_squares.sum()
    usual = products.sum() / np.sqrt(squares.sum() * their_squares.sum())
    with np.errstate(all="ignore"):  # for those with too few papers
        correlation = products / np.sqrt(squares * their_squares)
        too_low = ndtr((np.arctanh(correlation) - np.arctanh(usual)) * np.sqrt(load - 3))
        missed = shared.by_reviewer((own - slope * theirs) ** 2)
        too_far = chdtrc(load - 1, missed / missed.sum() * np.maximum(load - 1, 0).sum())
    # Someone who is merely noisy, or uses the whole scale, still agrees on the order.
    disagrees = (correlation < usual / 2) & (load >= LEAST_SHARED)
    return disagrees & (np.fmin(too_low, too_far) < BY_CHANCE)
