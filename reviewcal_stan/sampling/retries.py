"""Sampling until the diagnostics are content, within a bound."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..support import DETAIL, Kind, require_whole, stop
from ..support.progress import say
from . import gibbs, nuts
from .diagnostics import FOR_DECISIONS, FOR_REFITS, Diagnosis, Standard, diagnose
from .target import Run, Target

MOST_CHAINS, MOST_DRAWS = 1000, 1_000_000
MOST_VALUES = 5_000_000_000  # chains times draws times papers and reviewers: 20 GB
# Beyond this many papers and reviewers, the default number of draws is halved to save memory.
MOST_EFFECTS_FOR_FULL_DRAWS = 10_000
# The most sweeps times reviews that one longer Gibbs run may take: to converge, and to speed up
# a slow scale parameter.
WORK_TO_CONVERGE = 2e9
WORK_FOR_SLOW_SCALES = 1e8
REPEATED = Kind("repeated", DETAIL, "The first run fell short, so it was repeated with {change}.")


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
        require_whole("chains", self.chains, 1, MOST_CHAINS)
        if self.draws is not None:
            require_whole("draws", self.draws, 10, MOST_DRAWS)


def sample(target: Target, method: str, seed: np.random.SeedSequence, effort: Effort) -> Run:
    """Draws in the user's units, by "nuts" or "gibbs"."""
    values = effort.chains * _draws(target, effort) * (target.raw.n_papers + target.raw.n_reviewers)
    if values > MOST_VALUES:
        raise stop(
            "Chains times draws times papers and reviewers come to {values:,}, over the limit of "
            "{most:,}. Ask for fewer {--draws} or {--chains}.",
            values=values,
            most=MOST_VALUES,
        )
    seconds, noticed = 0.0, []
    diagnoses: list[Diagnosis] = []
    plan = _nuts_attempts if method == "nuts" else _gibbs_attempts
    for change, attempt in plan(target, effort, diagnoses):
        if diagnoses:
            noticed = [REPEATED(change=change)]
            if effort.progress:
                say("Running for longer, so that the numbers settle.")
        run, draws = Run({}), {}  # frees the last attempt's memory
        began = time.perf_counter()
        try:
            run = attempt(seed.spawn(1)[0])
            draws = target.finish(run.draws, np.random.default_rng(seed.spawn(1)[0]))
        except MemoryError as error:
            error.add_note("Fewer draws need less.")
            raise
        seconds += time.perf_counter() - began
        diagnoses.append(diagnose(draws, run.sampler_stats, effort.standard))
    return Run(draws, run.sampler_stats, diagnoses[-1], seconds, tuple(noticed))


Attempts = Iterator[tuple[str, Callable[[np.random.SeedSequence], Run]]]


def _draws(target: Target, effort: Effort) -> int:
    large = target.raw.n_papers + target.raw.n_reviewers > MOST_EFFECTS_FOR_FULL_DRAWS
    return effort.draws or (500 if large else 1000)


def _nuts_attempts(target: Target, effort: Effort, so_far: list[Diagnosis]) -> Attempts:
    draws = effort.draws or (500 if effort.is_refit else _draws(target, effort))
    run = partial(nuts.sample, target, chains=effort.chains, progress=effort.progress)
    yield "", partial(run, draws=draws)
    for tuning in (nuts.FULL, nuts.CAUTIOUS):
        last = so_far[-1]
        if last.converged or effort.chains * draws < effort.standard.least_ess:
            return
        only_diverged = last.mixing and last.mixing.divergences and len(last.problems) == 1
        if not (effort.draws or only_diverged):
            draws *= 2
        change = f"full adaptation (adapt_delta {tuning.adapt_delta}) and {draws:,} draws a chain"
        yield change, partial(run, draws=draws, tuning=tuning)


def _gibbs_attempts(target: Target, effort: Effort, so_far: list[Diagnosis]) -> Attempts:
    draws = _draws(target, effort)
    run = partial(gibbs.sample, target, chains=effort.chains, draws=draws, progress=effort.progress)
    yield "", run
    for thin in (4, 16):
        work = effort.chains * (draws + gibbs.WARMUP) * thin * len(target.raw)
        slow = so_far[-1].slow and not effort.is_refit and work <= WORK_FOR_SLOW_SCALES
        unconverged = not so_far[-1].converged and work <= WORK_TO_CONVERGE
        if not (slow or unconverged) or effort.chains * draws < effort.standard.least_ess:
            return
        yield f"{thin} sweeps between draws", partial(run, thin=thin)
