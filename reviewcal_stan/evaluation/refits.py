"""Fitting one model to part of the reviews, and scoring it on the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..fitting import require_rankable
from ..inference.driver import POINT_METHODS, Effort, Inference, infer
from ..models import model_named
from ..models.base import BayesianProblem, Model
from ..reviews.design import Design
from ..reviews.scale import Cells, Scale
from ..reviews.table import Reviews
from ..sampling.draws import thinned
from ..support.arguments import require_whole
from ..support.arrays import BoolArray, IntArray
from ..support.errors import InputError
from ..support.workers import parallel_map
from .scores import score_draws, score_loo, score_point

TRAINING_DRAWS = 100  # a chain; enough for the in-sample figures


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


@dataclass(frozen=True, eq=False)
class Scored:
    train: pd.Series  # means over the training reviews
    test: pd.DataFrame  # indexed by review
    converged: bool


def fit_to(task: Refit, reviews: Design) -> Inference:
    problem = task.model.bind(reviews, task.scale, task.cells)
    return infer(problem, task.method, np.random.SeedSequence(task.seed), task.effort)


def run(task: Refit) -> Scored:
    design = task.design
    train, test = (design, design) if task.held_out is None else design.split(task.held_out)
    result = fit_to(task, train)
    problem, draws = result.problem, result.draws
    if task.method in POINT_METHODS:
        in_sample = score_point(problem, draws, train)
        if task.held_out is None:
            rows = np.flatnonzero(design.paper_load[design.paper] > 1)
            errors = refit_errors(task, list(rows[:, None]))
            scored = pd.DataFrame({"squared_error": errors**2}).reindex(columns=in_sample.columns)
        else:
            scored = score_point(problem, draws, test)
    else:
        assert isinstance(problem, BayesianProblem)
        in_sample = score_draws(problem, thinned(draws, TRAINING_DRAWS), train)
        if task.held_out is None:
            scored = score_loo(problem, draws, np.random.default_rng(task.seed))
        else:
            scored = score_draws(problem, draws, test)
    if task.held_out is not None:
        scored.index = np.flatnonzero(task.held_out)
    return Scored(in_sample.mean(), scored, result.diagnosis.converged)


def refit_errors(task: Refit, groups: list[IntArray]) -> pd.Series:
    """Score less prediction, by review, refitting without each group of reviews in turn."""
    design, errors = task.design, []
    for rows in groups:
        held_out = np.zeros(len(design), bool)
        held_out[rows] = True
        train, test = design.split(held_out)
        if len(test):
            result = fit_to(task, train)
            scored = rows[np.isin(design.paper[rows], design.paper[~held_out], kind="table")]
            error = test.score - result.problem.expected_score(result.draws, test)
            errors.append(pd.Series(error, index=scored))
    return pd.concat(errors) if errors else pd.Series(dtype=float)


def leave_out_error(
    reviews: Reviews,
    *,
    model: str = "jensen",
    leave: str = "review",
    most: int | None = None,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> float:
    """Jensen's cross-validation: the mean absolute error of a closed-form estimate.

    `leave` is "review" or "reviewer": the model is refitted without each in turn, or without a
    random `most` of them. A reviewer who is left out is predicted by the paper's quality alone.
    """
    design, declared = require_rankable(reviews).design, model_named(model)
    if declared.closed_form is None:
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
        return refit_errors(task, [np.flatnonzero(owner == each) for each in batch])

    batches = np.array_split(chosen, -(-len(chosen) // 50))
    errors = parallel_map(batch_errors, batches, workers=workers, label="Refits", progress=progress)
    return float(pd.concat(errors).abs().mean())
