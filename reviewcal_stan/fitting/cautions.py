"""What a fit's reader should know of the assignment of reviewers, and of the priors."""

import math
from collections import Counter

import numpy as np

from ..models.base import BoundModel
from ..reviews.reviewer_flags import reviewer_flags
from ..reviews.table import Reviews
from ..sampling.draws import Draws, thinned
from ..sampling.parameters import BIAS, QUALITY
from ..sampling.priors import Prior
from ..support import Notice
from . import notices

# In points out of ten: a shift of all qualities that a chair would notice.
MOST_SHIFT = 0.5
# A single parameter's median this far into its prior's tail fights it; and the median of a vector.
FAR_TAIL, VECTOR_TAIL = 0.001, 0.05
NEAR_BOUND = 0.1


def of_priors(bound: BoundModel, draws: Draws) -> list[Notice]:
    """Priors that fight the data, and posteriors that lie against a bound."""
    found = []
    for name, prior in bound.priors.items():
        parameter = bound.model.variables[name]
        # Real reviews can put a removable spread far out, where its prior hardly matters.
        if name not in draws or prior.family in ("flat", "fixed") or name in bound.model.removable:
            continue
        if parameter.name == QUALITY.name:
            found += _shifted(bound, draws, prior)
            continue
        typical = np.median(parameter.to_model(thinned(draws, 100)[name], bound.prior_transform))
        below = prior.share_below(typical)
        end = prior.support[below > 0.5]
        if end not in (0, math.inf, -math.inf) and min(below, 1 - below) < NEAR_BOUND:
            found.append(notices.AT_A_BOUND(name=name, end=end))
        elif min(below, 1 - below) < (VECTOR_TAIL if parameter.dimension else FAR_TAIL) and not (
            below < 0.5 and prior.allows_zero
        ):
            expected, better = prior.median, {name: prior.centred_on(typical)}
            found.append(
                notices.PRIOR_FIGHTS(name=name, expected=expected, found=typical, prior=better)
            )
    return found


def _shifted(bound: BoundModel, draws: Draws, prior: Prior) -> list[Notice]:
    """A prior on quality that is off centre moves every quality, and the biases make up for it."""
    raw = bound.raw
    quality, bias = (draws[name].mean(dtype=float) for name in (QUALITY.name, BIAS.name))
    shift = quality - raw.paper_mean(raw.score).mean()
    if abs(shift / bound.transform.unit) < MOST_SHIFT:
        return []
    better = {QUALITY.name: [round(float(bound.design.score.mean()), 1), prior.numbers[1]]}
    side = "above" if shift > 0 else "below"
    return [notices.PRIOR_SHIFTS(shift=abs(shift), side=side, bias=bias, prior=better)]


def of_design(reviews: Reviews) -> list[Notice]:
    """What this assignment of reviewers leaves to the priors, and who stands out."""
    found, design = [], reviews.joint_design
    if len(design) == design.n_papers:
        found.append(notices.ONE_REVIEW_EACH())
    if design.n_reviewers == 1:
        found.append(notices.ONE_REVIEWER())
    elif design.n_reviewers == len(design):
        found.append(notices.ONE_PAPER_EACH())
    _, sizes = np.unique(design.components[0][: reviews.n_papers], return_counts=True)
    if len(sizes) > 1:
        found.append(notices.PANELS(count=len(sizes), largest=int(sizes.max())))
    flags = Counter(filter(None, reviewer_flags(reviews.design).tolist()))
    return found + [notices.FLAGGED(count=flags[flag], flag=flag) for flag in sorted(flags)]
