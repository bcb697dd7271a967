"""Reviews become a `Fit`."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import storage
from .inference import doctor
from .inference.bias_check import check_biases
from .inference.driver import Effort, choose_method, infer
from .models import DEFAULT, model_named
from .models.base import PriorNumbers
from .posterior import Fit
from .reviews.table import Reviews
from .sampling import toolchain
from .sampling.draws import shape_of
from .support.arguments import require_whole
from .support.errors import InputError
from .support.text import count_of

CONSTANT_AFTER = 3  # reviews with one score, before it is worth a note


def fit(
    reviews: Reviews,
    *,
    model: str = DEFAULT,
    method: str = "auto",
    seed: int = 1,
    draws: int | None = None,
    chains: int = 4,
    prior: PriorNumbers | None = None,
    without_reviewer: str | Iterable[str] | None = None,
    progress: bool = True,
) -> Fit:
    """Fit a model to the reviews.

    Parameters
    ----------
    model, method
        See docs/models.md. "auto" is NUTS up to 10,000 reviews, and Gibbs beyond that or when no
        CmdStan can be had.
    draws
        Draws a chain. By default 1,000, and more if the diagnostics ask for them.
    prior
        New numbers for priors, such as ``{"bias_sd": (0, 1)}``.
    without_reviewer
        Ids of reviewers to leave out.

    A fit that has not converged is returned with a `ConvergenceWarning`.
    """
    reviews = require_rankable(reviews, without_reviewer)
    require_whole("seed", seed, 0)
    effort = Effort(chains, draws, progress)
    declared = model_named(model).for_confidence(reviews.has_confidence).with_priors(prior or {})
    method, fallback = choose_method(declared, method, reviews.n_reviews)
    for_fit, for_check = np.random.SeedSequence(seed).spawn(2)
    result = infer(
        declared.bind(reviews.design, reviews.scale, reviews.cells), method, for_fit, effort
    )

    problem, diagnosis = result.problem, result.diagnosis
    cautions = [*fallback, *_design_cautions(reviews)]
    if diagnosis.slow and diagnosis.converged:
        cautions.append(
            f"The sampler moved slowly in {', '.join(diagnosis.slow)}, so take those figures as "
            "rough. The paper qualities have converged."
        )
    versions = doctor.versions()
    if method in ("nuts", "map"):
        versions["cmdstan"] = toolchain.require().release
    chains, draws = shape_of(result.draws)
    record = {
        "model": model,
        "method": method,
        "seed": seed,
        "chains": chains,
        "draws": draws,
        "priors": {name: each.record() for name, each in problem.model.priors.items()},
        "problems": diagnosis.problems,
        "diagnostics": diagnosis.figures,
        "sampling_seconds": round(result.seconds, 4),
        "bias_check": None if method == "closed-form" else check_biases(reviews, for_check),
        "warnings": cautions,
        "notes": [*result.notes, *problem.notes(result.draws), *_design_notes(reviews)],
        "versions": versions,
    }
    estimates = problem.estimates(result.draws)
    fitted = Fit(storage.build_tree(reviews, result.draws, result.sampler_stats, estimates, record))
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    fitted.warn_of_failure()
    return fitted


def require_rankable(reviews: Reviews, without: Any = None) -> Reviews:
    """The reviews less those reviewers, if they leave something to rank."""
    if not isinstance(reviews, Reviews):
        raise InputError(
            f"Expected Reviews, not {type(reviews).__name__}. Call read_reviews on it first."
        )
    if without is not None:
        several = isinstance(without, Iterable) and not isinstance(without, str)
        reviews = reviews.without(map(str, without) if several else [str(without)])
    score = reviews.design.score
    if score.min() == score.max():
        raise InputError(
            f"Every score is {score[0]:g}, so there is nothing to rank. "
            "Check that the right column was read; --score names another."
        )
    if reviews.n_papers == 1:
        raise InputError(
            "Only one paper has reviews, so there is nothing to rank. "
            "Check that the right column was read; --paper names another."
        )
    return reviews


def _design_cautions(reviews: Reviews) -> list[str]:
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


def _design_notes(reviews: Reviews) -> list[str]:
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
