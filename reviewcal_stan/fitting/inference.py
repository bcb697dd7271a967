"""Choosing a method for a model, and running it."""

import time
from dataclasses import replace

import numpy as np

from ..models.base import POINT_METHODS, BoundBayesian, BoundModel, Model
from ..sampling import programs, retries
from ..sampling.diagnostics import Diagnosis
from ..sampling.retries import Effort
from ..sampling.target import Run
from ..support import Notice, ToolchainError, stop
from . import notices

METHODS = ("auto", "nuts", "gibbs", "map", "closed-form")
MOST_REVIEWS_FOR_NUTS = 1000  # up to which it takes seconds, for a model whose cost is 1


def check_method(model: Model, method: str) -> None:
    if method != "auto" and method not in model.methods:
        raise stop(
            "The model {name!q} does not support the method {method!q}. Use {methods}, or leave "
            "{--method} out.",
            name=model.name,
            method=str(method),
            methods=" or ".join(model.methods),
        )


def choose_method(
    model: Model, method: str, n_reviews: int, cells: int
) -> tuple[str, list[Notice]]:
    """The method to run, and why, if it is a fallback. An explicit method never falls back."""
    check_method(model, method)
    if method != "auto":
        return method, []
    if not {"nuts", "gibbs"} <= set(model.methods):
        return model.methods[0], []
    cost = model.cost if cells > 2 else 1  # yes and no halve the work of NUTS, and slow Gibbs
    if n_reviews * cost > MOST_REVIEWS_FOR_NUTS:
        return "gibbs", []
    try:
        prepare(model, "nuts")
    except ToolchainError as error:
        return "gibbs", [notices.NO_CMDSTAN(cause=str(error))]
    return "nuts", []


def prepare(model: Model, method: str) -> None:
    """Install and compile what this method needs, if anything."""
    if method in ("nuts", "map"):
        programs.require_starts(model.program_for(method))


def infer(
    bound: BoundModel, method: str, seed: np.random.SeedSequence, effort: Effort
) -> tuple[BoundModel, Run]:
    """The model with the priors that were used, and its draws in the user's units."""
    bound, changes = bound.for_method(method)
    prepare(bound.model, method)
    if method not in POINT_METHODS:
        assert isinstance(bound, BoundBayesian)
        run = retries.sample(bound, method, seed, effort)
        return bound, replace(run, notices=(*changes, *run.notices))
    began = time.perf_counter()
    point, failure = bound.point(method, seed)
    draws = bound.finish(point, np.random.default_rng(seed))
    problems = [failure] if failure else []
    if not all(np.isfinite(values).all() for values in draws.values()):
        problems.append("some estimates are not finite")
    return bound, Run(draws, {}, Diagnosis(problems), time.perf_counter() - began, changes)
