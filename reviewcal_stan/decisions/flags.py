"""Things about a paper's reviews that its probability hides."""

import numpy as np

from ..posterior import Posterior
from ..support import BoolArray, IntArray

FEW = "few reviews"
MEANINGS = {
    FEW: "One review, or two where most papers have more.",
    "disagreement": "The scores are much further apart than is usual here.",
    "champion": "One of the best tenth of all scores, well above the paper's other scores.",
    "low confidence": "Every reviewer is less sure than the median review.",
    "outlier": "One of the reviews is probably unrelated to the paper.",
}


# These two depend on the cut.
TIED, LEFTOVER = "tied at the cut", "leftover money"
OF_THE_CUT = {
    TIED: "The reviews cannot say which side of the cut it belongs on.",
    LEFTOVER: "On the list only because better papers cost more than the money that was left.",
}


def has_few_reviews(load: IntArray) -> BoolArray:
    return (load == 1) | (load < min(3, np.median(load)))


def paper_flags(fit: Posterior) -> dict[str, BoolArray]:
    """For each flag of `MEANINGS`, which papers have it."""
    design, span = fit.reviews.design, fit.reviews.scale.span
    load, starts = design.paper_load, design.first_review[:-1]
    merit = fit.reviews.scale.sign * design.score
    others = np.maximum(load - 1, 1)

    squares = design.by_paper((merit - design.paper_mean(merit)[design.paper]) ** 2)
    usual_sd = np.sqrt(squares.sum() / max(len(design) - design.n_papers, 1))
    best = np.maximum.reduceat(merit, starts)
    lead = best - (design.by_paper(merit) - best) / others
    outlier = fit.estimates.outlier_probability
    return {
        FEW: has_few_reviews(load),
        "disagreement": np.sqrt(squares / others)
        >= np.clip(1.5 * usual_sd, 0.15 * span, 0.3 * span),
        "champion": (load > 1) & (best >= np.quantile(merit, 0.9)) & (lead > span / 4),
        "low confidence": np.maximum.reduceat(design.confidence, starts)
        < np.median(design.confidence),
        "outlier": np.zeros(len(load), bool) if outlier is None else design.by_paper(outlier) > 0.5,
    }


def flag_text(fit: Posterior) -> list[str]:
    flags = paper_flags(fit)
    return [
        "; ".join(name for name, raised in zip(flags, row, strict=True) if raised)
        for row in zip(*flags.values(), strict=True)
    ]
