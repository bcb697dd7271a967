"""Reviews become a `Posterior`."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..models import model_named
from ..models.base import PriorNumbers
from ..posterior import Posterior, Provenance
from ..reviews import Reviews
from ..sampling import toolchain
from ..sampling.draws import shape_of
from ..sampling.retries import Effort
from ..support import InputError, require_whole
from .cautions import design_cautions, design_notes
from .checks import check_biases, piles_differ, warning_of_piles
from .doctor import versions
from .inference import choose_method, infer


@dataclass(frozen=True)
class FitOptions:
    model: str
    method: str
    seed: int
    prior: PriorNumbers
    effort: Effort


def posterior_of(reviews: Reviews, options: FitOptions) -> Posterior:
    require_whole("seed", options.seed, 0)
    model = model_named(options.model).for_confidence(reviews.has_confidence)
    model = model.with_priors(options.prior)
    method, fallback = choose_method(model, options.method, reviews.n_reviews)
    (for_fit,) = np.random.SeedSequence(options.seed).spawn(1)
    bound = model.bind(reviews.design, reviews.scale, reviews.cells)
    bound, run = infer(bound, method, for_fit, options.effort)

    cautions, notes = [*fallback, *design_cautions(reviews)], list(run.notes)
    if bound.model.name != model.name:
        cautions.append(notes.pop(0))
    unequal_piles = piles_differ(reviews.design)
    if unequal_piles and bound.model.assumes_random_deal:
        cautions.insert(0, warning_of_piles(model.name))
    if run.diagnosis.slow and run.diagnosis.converged:
        cautions.append(
            f"The sampler moved slowly in {', '.join(run.diagnosis.slow)}, so take those figures "
            "as rough. The paper qualities have converged."
        )
    cmdstan = {"cmdstan": toolchain.require().release} if method in ("nuts", "map") else {}
    provenance = Provenance(
        bound.model.name,
        method,
        options.seed,
        *shape_of(run.draws),
        priors=bound.priors,
        problems=run.diagnosis.problems,
        diagnostics=run.diagnosis.mixing,
        sampling_seconds=round(run.seconds, 4),
        bias_check=None if method == "closed-form" else check_biases(reviews.design),
        piles_differ=unequal_piles,
        warnings=cautions,
        notes=[*notes, *bound.notes(run.draws), *design_notes(reviews)],
        versions=versions() | cmdstan,
    )
    return Posterior(reviews, run.draws, run.sampler_stats, bound.estimates(run.draws), provenance)


def require_rankable(reviews: Reviews, without: str | Iterable[str] | None = None) -> Reviews:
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
