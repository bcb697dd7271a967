"""Where piles differ, strong topics and lenient panels look alike. What hangs on which it is?"""

from dataclasses import dataclass

import numpy as np

from ..models import MODELS
from ..models.baselines import ridge
from ..posterior import Posterior
from ..reviews import Design
from ..sampling.parameters import QUALITY
from ..support import FloatArray, Notice, Text, joined, text
from . import notices
from .chances import Orders
from .pools import Pool
from .standing import merit_draws

DRAWS = 400  # the same ones serve both readings, so few are enough
ALMOST_NONE = 0.05  # of the places


@dataclass(frozen=True)
class Hanging:
    """How many of the places would go to other papers under the other reading."""

    changed: float
    places: float
    assumes_lenient: bool

    @property
    def matters(self) -> bool:
        return self.changed >= max(ALMOST_NONE * self.places, 0.5)

    def notice(self, remedy: Text) -> Notice:
        counts = {"changed": round(self.changed), "places": round(self.places)}
        if not self.matters:
            return notices.LITTLE_HANGS(**counts)
        other = "This model assumes strong topics. If the panels are lenient instead"
        if self.assumes_lenient:
            other = "This model leans to lenient panels. If the topics are strong instead"
            remedy = joined([remedy, text("{--model:within} assumes strong topics.")])
        return notices.PLACES_HANG(**counts, other=other, remedy=remedy)


def both_readings(fit: Posterior, pools: list[Pool]) -> list[tuple[Orders, Orders]]:
    """For each pool, the fit's own orders and the other reading's. Empty if there is no other."""
    if not pools or (shift := other_reading(fit)) is None:
        return []
    merits = (merit_draws(fit, QUALITY.name, pool.field, most=DRAWS) for pool in pools)
    return [
        (Orders(pool, merit), Orders(pool, merit + shift[pool.field]))
        for pool, merit in zip(pools, merits, strict=True)
    ]


def hanging(fit: Posterior, pools: list[Pool], readings: list[tuple[Orders, Orders]]) -> Hanging:
    pairs = zip(pools, readings, strict=True)
    ours, other = np.hstack([[each.chances(pool) for each in both] for pool, both in pairs])
    changed = max(np.maximum(ours - other, 0).sum(), np.maximum(other - ours, 0).sum())
    return Hanging(changed, max(ours.sum(), other.sum()), fit.model.assumes_random_assignment)


def other_reading(fit: Posterior) -> FloatArray | None:
    """How far each merit would move. Both readings are least squares with the fitted spreads.

    Under strong topics, only differences within a paper inform the biases. Under lenient panels,
    so does each paper's distance from the average. None unless piles differ, and the fit has
    biases and spreads to reason from.
    """
    fitted = fit.knows_bias and fit.model.removes_bias and fit.provenance.method != "closed-form"
    # Of another's model in one stage, we cannot know which reading it takes.
    known = fit.model.name in MODELS or not fit.model.assumes_random_assignment
    if not (fitted and known and fit.provenance.piles_differ):
        return None
    design, count = fit.reviews.joint_design, fit.reviews.n_papers
    is_earlier = (design.paper >= count).astype(int)  # rounds may differ in strength
    means = np.bincount(is_earlier, design.score) / np.bincount(is_earlier)
    design = design.with_scores(design.score - means[is_earlier])
    paper, bias, noise = (
        max(float(np.mean(fit.draws[name] ** 2)), 1e-6 * design.score.var())
        for name in ("paper_sd", "bias_sd", "noise_sd")
    )
    if_strong, _ = ridge(design, noise / bias)
    if not fit.model.assumes_random_assignment:  # so its spreads count all leniency as quality
        leniency = np.clip(_reviewer_variance(design) - bias, 0, 0.9 * paper)
        paper, bias = paper - leniency, bias + leniency
    if_lenient, _ = ridge(design, noise / bias, noise / paper)
    move = fit.reviews.scale.sign * design.by_paper((if_strong - if_lenient)[design.reviewer])
    move = (move / (design.paper_load + noise / paper))[:count]
    return (move - move.mean()) * (-1 if fit.model.assumes_random_assignment else 1)


def _reviewer_variance(design: Design) -> float:
    """The mean product of two centred scores by one reviewer: all bias, if piles are random."""
    products = (design.by_reviewer(design.score) ** 2).sum() - (design.score**2).sum()
    return products / (design.reviewer_load * (design.reviewer_load - 1)).sum()
