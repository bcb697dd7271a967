"""What a fit's reader should know of the assignment of reviewers."""

import numpy as np

from ..reviews import Reviews
from ..support import count_of

CONSTANT_AFTER = 3  # reviews with one score, before it is worth a note


def design_cautions(reviews: Reviews) -> list[str]:
    """What this assignment of reviewers leaves to the priors."""
    cautions = []
    if reviews.n_reviews == reviews.n_papers:
        cautions.append(
            "Every paper has one review, so quality and noise cannot be told apart. "
            "The intervals and probabilities rest on the priors."
        )
    if reviews.n_reviewers == 1:
        cautions.append("There is one reviewer, so there is nobody to calibrate against.")
    elif reviews.n_reviewers == reviews.n_reviews:
        cautions.append("Every reviewer has one review, so bias and noise cannot be told apart.")
    sizes = np.bincount(reviews.design.panels[0])
    if len(sizes) > 1:
        cautions.append(
            f"The papers fall into {len(sizes):,} panels that share no reviewer (the largest has "
            f"{count_of(int(sizes.max()), 'paper')}). The data cannot compare their levels: a "
            "strong panel and a generous one look alike. Consider places per track."
        )
    return cautions


def design_notes(reviews: Reviews) -> list[str]:
    design = reviews.design
    deviation = np.abs(design.score - design.reviewer_mean(design.score)[design.reviewer])
    unvarying = design.by_reviewer(deviation) < 1e-9 * reviews.scale.span
    count = int((unvarying & (design.reviewer_load >= CONSTANT_AFTER)).sum())
    if not count:
        return []
    return [
        f"{count_of(count, 'reviewer')} gave the same score to each of {CONSTANT_AFTER} or more "
        "papers. Those reviews are kept; --without-reviewer leaves a reviewer out."
    ]
