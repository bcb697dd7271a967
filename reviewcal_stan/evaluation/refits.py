"""Fitting one model to part of the reviews, and scoring it on the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..fitting.cautions import of_priors
from ..fitting.fit import require_rankable
from ..fitting.inference import infer
from ..models import model_named
from ..models.base import POINT_METHODS, BoundBayesian, BoundModel, Model, PriorNumbers
from ..reviews import Cells, Design, Scale
from ..reviews.table import Reviews
from ..sampling.draws import thinned
from ..sampling.retries import Effort
from ..sampling.target import Run
from ..support import BoolArray, InputError, IntArray, Notice, require_whole
from ..support.docstrings import documented
from ..support.notices import checks
from ..support.workers import parallel_map
from .scores import measures, score_draws, score_loo, score_point

TRAINING_DRAWS = 100  # a chain; enough for the in-sample figures
METHOD_COSTS = {"closed-form": 0.05, "map": 0.5, "gibbs": 1, "nuts": 8}


@dataclass(frozen=True, eq=False)
class Refit:
    """One task. The scale and cells are those of the whole file; all else sees training alone."""

    model: Model
    method: str
    design: Design
    scale: Scale
    cells: Cells
    effort: Effort
    seed: tuple[int, ...]
    held_out: BoolArray | None = None  # None: leave each review out in turn


def cost(task: Refit) -> float:
    """Roughly, in Gibbs fits of a Gaussian model."""
    return task.model.cost * METHOD_COSTS[task.method]


@dataclass(frozen=True, eq=False)
class Scored:
    train: dict[str, float]  # the measures on the training reviews
    test: pd.DataFrame  # indexed by review
    converged: bool
    notices: tuple[Notice, ...] = ()


def fit_to(task: Refit, reviews: Design, test: Design | None = None) -> tuple[BoundModel, Run]:
    bound = task.model.bind(reviews, task.scale, task.cells)
    return infer(
        bound.expecting(test) if test else bound,
        task.method,
        np.random.SeedSequence(task.seed),
        task.effort,
    )


def run(task: Refit) -> Scored:
    design, split = task.design, task.held_out is not None
    train, test = (design, design) if task.held_out is None else design.split(task.held_out)
    bound, result = fit_to(task, train, test if split else None)
    draws = result.draws
    if task.method in POINT_METHODS:
        in_sample = score_point(bound, draws, train)
        if not split:
            rows = np.flatnonzero(design.paper_load[design.paper] > 1)
            scored = refit_each(task, list(rows[:, None]))
        else:
            scored = score_point(bound, draws, test)
    else:
        assert isinstance(bound, BoundBayesian)
        in_sample = score_draws(bound, thinned(draws, TRAINING_DRAWS), train)
        if not split and not bound.has_likelihood(draws):
            scored = in_sample.assign(pareto_k=np.inf)  # so that K-fold takes over
        elif not split:
            scored = score_loo(bound, draws, np.random.default_rng(task.seed))
        else:
            scored = score_draws(bound, draws, test)
    conflicts = [] if task.method in POINT_METHODS else of_priors(bound, draws)
    noticed = *checks([*result.notices, *conflicts]), *bound.gaps(draws)
    if task.held_out is not None:
        scored.index = np.flatnonzero(task.held_out)
    return Scored(measures(in_sample), scored, result.diagnosis.converged, noticed)


def refit_each(task: Refit, groups: list[IntArray]) -> pd.DataFrame:
    """Point predictions, by review, refitting without each group of reviews in turn."""
    design, tables = task.design, []
    for rows in groups:
        held_out = np.zeros(len(design), bool)
        held_out[rows] = True
        train, test = design.split(held_out)
        bound, result = fit_to(task, train)
        scored = rows[np.isin(design.paper[rows], design.paper[~held_out], kind="table")]
        tables.append(score_point(bound, result.draws, test).set_axis(scored))
    return pd.concat(tables)


@documented
def leave_out_error(
    reviews: Reviews,
    *,
    model: str = "jensen",
    leave: str = "review",
    most: int | None = None,
    prior: PriorNumbers | None = None,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> float:
    """Jensen's cross-validation: the mean absolute error of a closed-form estimate.

    Parameters
    ----------
    model : str
        "jensen", "platt-burges", "mean-field", "z-score" or "mean".
    leave : {"review", "reviewer"}
        The model is refitted without each in turn. A reviewer who is left out is predicted by the
        paper's quality alone.
    most : int, optional
        Leave out only this many, chosen at random.

    Examples
    --------
    >>> errors = [
    ...     rc.leave_out_error(rc.example(), model="platt-burges", prior={"ridge": r}, workers=1)
    ...     for r in (1, 100)
    ... ]
    >>> errors[0] < errors[1]
    True
    """
    design, declared = require_rankable(reviews).design, model_named(model).with_priors(prior or {})
    if "closed-form" not in declared.methods:
        raise InputError(f'The model "{model}" has no closed form to refit. Use compare for it.')
    if leave not in ("review", "reviewer"):
        raise InputError(f'leave is "review" or "reviewer", not "{leave}".')
    require_whole("seed", seed, 0)
    if most is not None:
        require_whole("most", most, 1)
    owner = np.arange(len(design)) if leave == "review" else design.reviewer
    testable = np.unique(owner[design.paper_load[design.paper] > 1])
    if not len(testable):
        raise InputError("Every paper has one review, so none can be left out and predicted.")
    chosen = np.random.default_rng(seed).permutation(testable)[:most]
    task = Refit(declared, "closed-form", design, reviews.scale, reviews.cells, Effort(), (seed,))

    def batch_errors(batch: IntArray) -> pd.Series:
        scored = refit_each(task, [np.flatnonzero(owner == each) for each in batch])
        return scored["score"] - scored["predicted"]

    batches = np.array_split(chosen, -(-len(chosen) // 50))
    errors = parallel_map(batch_errors, batches, workers=workers, label="Refits", progress=progress)
    return float(pd.concat(errors).abs().mean())
