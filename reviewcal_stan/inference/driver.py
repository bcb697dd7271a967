"""Running a method until the diagnostics are content, within a bound."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..models.base import BayesianProblem, Model, Problem
from ..models.gaussian import GaussianProblem
from ..sampling import programs
from ..sampling.diagnostics import FOR_DECISIONS, FOR_REFITS, Diagnosis, Standard, diagnose
from ..sampling.draws import Draws
from ..support.arguments import require_whole
from ..support.errors import InputError, ToolchainError
from ..support.progress import say
from . import gibbs, nuts, optimize
from .result import Run

METHODS = ("auto", "nuts", "gibbs", "map", "closed-form")
POINT_METHODS = ("map", "closed-form")
MOST_REVIEWS_FOR_NUTS = 10_000
# Beyond this many papers and reviewers, the default number of draws is halved to save memory.
MOST_EFFECTS_FOR_FULL_DRAWS = 10_000
# The most sweeps times reviews that one longer Gibbs run may take: to converge, and to speed up
# a slow scale parameter.
WORK_TO_CONVERGE = 2e9
WORK_FOR_SLOW_SCALES = 5e8


@dataclass(frozen=True)
class Effort:
    """How much to sample. A given number of draws is kept to; without one, it may grow."""

    chains: int = 4
    draws: int | None = None
    progress: bool = False
    is_refit: bool = False  # one of a comparison's many

    @property
    def standard(self) -> Standard:
        return FOR_REFITS if self.is_refit else FOR_DECISIONS

    def __post_init__(self) -> None:
        require_whole("chains", self.chains, 1)
        if self.draws is not None:
            require_whole("draws", self.draws, 10)


@dataclass(frozen=True, eq=False)
class Inference:
    problem: Problem  # with the priors that were used
    draws: Draws  # in the user's units
    sampler_stats: Draws
    diagnosis: Diagnosis
    seconds: float  # all attempts, with warm-up and reading; no compiling or diagnostics
    notes: list[str]


def check_method(model: Model, method: str) -> None:
    if method != "auto" and method not in model.methods:
        raise InputError(
            f'The model "{model.name}" does not support the method "{method}". '
            f"Use {' or '.join(model.methods)}, or leave --method out."
        )


def choose_method(model: Model, method: str, n_reviews: int) -> tuple[str, list[str]]:
    """The method to run, and a note if it is a fallback. An explicit method never falls back."""
    check_method(model, method)
    if method != "auto":
        return method, []
    if not {"nuts", "gibbs"} <= set(model.methods):
        return model.methods[0], []
    if n_reviews > MOST_REVIEWS_FOR_NUTS:
        return "gibbs", []
    try:
        prepare(model, "nuts")
    except ToolchainError as error:
        return "gibbs", [f"Gibbs sampling ran in place of NUTS; the posterior is the same. {error}"]
    return "nuts", []


def prepare(model: Model, method: str) -> None:
    """Install and compile what this method needs, if anything."""
    if method in ("nuts", "map"):
        own = getattr(model, "map_program", "") if method == "map" else ""
        programs.compile_all([programs.source_of(own or model.program)])


def infer(problem: Problem, method: str, seed: np.random.SeedSequence, effort: Effort) -> Inference:
    prepare(problem.model, method)
    if method in POINT_METHODS:
        return _estimate(problem, method, seed)
    assert isinstance(problem, BayesianProblem)
    seconds, notes = 0.0, []
    diagnoses: list[Diagnosis] = []
    plan = _nuts_attempts if method == "nuts" else _gibbs_attempts
    for change, attempt in plan(problem, effort, diagnoses):
        if diagnoses:
            notes = [f"The first run fell short, so it was repeated with {change}."]
            if effort.progress:
                say(f"Sampling again, with {change}.")
        run, draws = Run({}), {}  # frees the last attempt's memory
        began = time.perf_counter()
        run = attempt(seed.spawn(1)[0])
        draws = problem.finish(run.draws, np.random.default_rng(seed.spawn(1)[0]))
        seconds += time.perf_counter() - began
        diagnoses.append(diagnose(draws, run.sampler_stats, effort.standard))
    return Inference(problem, draws, run.sampler_stats, diagnoses[-1], seconds, notes)


Attempts = Iterator[tuple[str, Callable[[np.random.SeedSequence], Run]]]


def _draws(problem: Problem, effort: Effort) -> int:
    large = problem.raw.n_papers + problem.raw.n_reviewers > MOST_EFFECTS_FOR_FULL_DRAWS
    return effort.draws or (500 if large else 1000)


def _nuts_attempts(problem: BayesianProblem, effort: Effort, so_far: list[Diagnosis]) -> Attempts:
    draws = effort.draws or (500 if effort.is_refit else _draws(problem, effort))
    run = partial(nuts.sample, problem, chains=effort.chains, progress=effort.progress)
    yield "", partial(run, draws=draws)
    for tuning in (nuts.FULL, nuts.CAUTIOUS):
        if so_far[-1].converged or effort.chains * draws < effort.standard.least_ess:
            return
        only_diverged = so_far[-1].figures["divergences"] and len(so_far[-1].problems) == 1
        if not (effort.draws or only_diverged):
            draws *= 2
        change = f"full adaptation (adapt_delta {tuning.adapt_delta}) and {draws:,} draws a chain"
        yield change, partial(run, draws=draws, tuning=tuning)


def _gibbs_attempts(problem: BayesianProblem, effort: Effort, so_far: list[Diagnosis]) -> Attempts:
    assert isinstance(problem, GaussianProblem)
    draws = _draws(problem, effort)
    run = partial(
        gibbs.sample, problem, chains=effort.chains, draws=draws, progress=effort.progress
    )
    yield "", run
    for thin in (4, 16):
        work = effort.chains * (draws + gibbs.WARMUP) * thin * len(problem.raw)
        slow = so_far[-1].slow and not effort.is_refit and work <= WORK_FOR_SLOW_SCALES
        unconverged = not so_far[-1].converged and work <= WORK_TO_CONVERGE
        if not (slow or unconverged) or effort.chains * draws < effort.standard.least_ess:
            return
        yield f"{thin} sweeps between draws", partial(run, thin=thin)


def _estimate(problem: Problem, method: str, seed: np.random.SeedSequence) -> Inference:
    began = time.perf_counter()
    notes: list[str] = []
    if isinstance(problem, GaussianProblem) and problem.model.for_map:
        model, notes = problem.model.for_map(problem.model, problem.raw)
        problem = model.bind(problem.raw, problem.scale, problem.cells)
    if method == "map":
        assert isinstance(problem, GaussianProblem)
        run = optimize.posterior_mode(problem, seed)
    else:
        run = optimize.closed_form(problem)
    draws = problem.finish(run.draws, np.random.default_rng(seed))
    problems = [run.failure] if run.failure else []
    if not all(np.isfinite(values).all() for values in draws.values()):
        problems.append("some estimates are not finite")
    return Inference(problem, draws, {}, Diagnosis(problems), time.perf_counter() - began, notes)
