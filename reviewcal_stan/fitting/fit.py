"""Reviews become a `Posterior`."""

import hashlib
from collections.abc import Iterable

import numpy as np

from ..models.base import POINT_METHODS, BoundModel, Model, PriorNumbers
from ..models.gaussian.declaration import GaussianModel
from ..models.gaussian.rounds import BoundRounds
from ..posterior import Posterior, Provenance
from ..reviews.scale import OPEN
from ..reviews.table import Reviews
from ..sampling import toolchain
from ..sampling.draws import shape_of
from ..sampling.retries import Effort
from ..sampling.target import Run
from ..support import InputError, Notice, require_whole, stop
from . import cautions, notices
from .checks import check_biases, piles_differ
from .doctor import versions
from .history import History, of_history, with_history
from .inference import choose_method, infer


def posterior_of(
    reviews: Reviews, model: Model, method: str, seed: int, prior: PriorNumbers, effort: Effort
) -> Posterior:
    require_whole("seed", seed, 0)
    has_confidence = reviews.has_confidence or reviews.history["confidence"].notna().any()
    model = model.for_confidence(has_confidence).with_priors(prior)
    unused = model.check_covariates(reviews.source.covariates)
    method, fallback = choose_method(model, method, len(reviews.joint_design), len(reviews.cells))
    (stream,) = np.random.SeedSequence(seed).spawn(1)
    bound, run = infer(_bound(model, reviews), method, stream, effort)
    return checked(reviews, bound, run, method, seed, [*unused, *fallback])


def _bound(model: Model, reviews: Reviews) -> BoundModel:
    if reviews.history.empty:
        return model.bind(reviews.design, reviews.scale, reviews.cells)
    if not isinstance(model, GaussianModel) or not model.takes_history:
        raise stop(
            "The model {name!q} cannot take a history, since it could mistake a stronger round for "
            "more generous reviewers. Use {--model:within}, or leave {--history} out.",
            name=model.name,
        )
    joint = reviews.joint_design
    return BoundRounds(model, joint, reviews.scale, reviews.cells, current=reviews.design)


def checked(
    reviews: Reviews, bound: BoundModel, run: Run, method: str, seed: int, more: list[Notice]
) -> Posterior:
    """The draws, with all that their reader should know."""
    model, unequal_piles = bound.model, piles_differ(reviews.design)
    noticed = [*of_history(reviews), *cautions.of_design(reviews), *more, *run.notices]
    if unequal_piles and model.assumes_random_assignment:
        noticed.insert(0, notices.MISLED(model=model.name))
    if method not in POINT_METHODS:
        noticed += cautions.of_priors(bound, run.draws)
    if run.diagnosis.slow and run.diagnosis.converged:
        noticed.append(notices.SLOW(names=", ".join(run.diagnosis.slow)))
    used = versions()
    if method in ("nuts", "map"):
        used["cmdstan"] = toolchain.require().release
    program = b""
    if method == "nuts" and model.is_own:
        program = model.program_for(method).read_bytes()
        used[model.name] = hashlib.sha256(program).hexdigest()
    provenance = Provenance(
        model.name,
        method,
        seed,
        *shape_of(run.draws),
        priors=bound.priors,
        problems=run.diagnosis.problems,
        diagnostics=run.diagnosis.mixing,
        sampling_seconds=round(run.seconds, 4),
        bias_check=None if method == "closed-form" else check_biases(reviews.joint_design),
        piles_differ=unequal_piles,
        notices=[*noticed, *bound.remarks(run.draws)],
        versions=used,
        program=program.decode(errors="replace"),
        ends=reviews.scale.known_ends(reviews.joint_design.score) if model.stays_on_scale else OPEN,
    )
    return Posterior(reviews, run.draws, run.sampler_stats, bound.estimates(run.draws), provenance)


def require_rankable(
    reviews: Reviews, without: str | Iterable[str] | None = None, history: History = None
) -> Reviews:
    """The reviews with that history and less those reviewers, if they leave something to rank."""
    if not isinstance(reviews, Reviews):
        raise InputError(
            f"Expected Reviews, not {type(reviews).__name__}. Call read_reviews on it first."
        )
    reviews = with_history(reviews, history)
    if without is not None:
        several = isinstance(without, Iterable) and not isinstance(without, str)
        reviews = reviews.without(map(str, without) if several else [str(without)])
    score = reviews.joint_design.score
    if score.min() == score.max():
        raise stop(
            "Every score is {score:g}, so there is nothing to rank. Check that the right column "
            "was read; {--score} names another.",
            score=score[0],
        )
    if reviews.joint_design.n_papers == 1:
        raise stop(
            "Only one paper has reviews, so there is nothing to rank. Check that the right column "
            "was read; {--paper} names another. To judge one paper, give earlier rounds with "
            "{--history}."
        )
    return reviews
