"""How often each score was given, against how often the fit would give it."""

from itertools import chain

import numpy as np

from ..models.base import BoundBayesian
from ..posterior import Posterior
from ..sampling.draws import blocks, shape_of, thinned
from ..support import FloatArray, InputError, IntArray


def score_counts(fit: Posterior) -> tuple[IntArray, FloatArray, FloatArray, FloatArray]:
    """For each cell: how often it was given, and the mean and 90% range of that in replicates."""
    bound, cells = fit.bound, fit.reviews.cells
    if not (isinstance(bound, BoundBayesian) and bound.can_replicate(fit.draws)):
        raise InputError("This fit generates no scores. Fit by nuts or gibbs, with a score_sd.")
    rng = np.random.default_rng(fit.provenance.seed)
    draws = thinned(fit.draws, max(1, 100 // shape_of(fit.draws)[0]))
    drawn = (
        row
        for block in blocks(draws, len(bound.raw))
        for row in bound.predict(block, bound.raw).sample(rng)
    )
    given, *counts = (
        np.bincount(cells.index(s), minlength=len(cells)) for s in chain([bound.raw.score], drawn)
    )
    low, high = np.quantile(counts, [0.05, 0.95], axis=0, method="inverted_cdf")
    return given, np.mean(counts, axis=0), low, high
