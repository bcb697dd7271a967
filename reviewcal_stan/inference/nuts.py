"""NUTS through CmdStan: one process a chain, side by side."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..models.base import BayesianProblem
from ..models.gaussian import GaussianProblem
from ..models.ordinal import OrdinalProblem
from ..sampling import programs
from ..sampling.draws import Block, Draws, thinned
from ..support.arrays import FloatArray
from ..support.progress import progress_bar
from ..support.workers import cores, stop_processes, thread_map
from . import gibbs
from .result import Run

if TYPE_CHECKING:
    from cmdstanpy import CmdStanMCMC

STATS = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
    "energy__": "energy",
}
PILOT_DRAWS = 100
STEP_SIZE_WARMUP = 75


@dataclass(frozen=True)
class Tuning:
    warmup: int
    adapt_delta: float
    trust_pilot: bool = False  # keep the pilot's metric, if there is one, and tune only the step


QUICK = Tuning(400, 0.8, trust_pilot=True)
FULL = Tuning(1000, 0.95)
CAUTIOUS = Tuning(1000, 0.99)


def sample(
    problem: BayesianProblem,
    seed: np.random.SeedSequence,
    *,
    chains: int,
    draws: int,
    tuning: Tuning = QUICK,
    progress: bool = False,
) -> Run:
    from cmdstanpy import write_stan_json

    problem, starts, metric = _starts(problem, seed, chains)
    options: dict[str, Any] = {"iter_warmup": tuning.warmup, "adapt_delta": tuning.adapt_delta}
    if metric is not None:
        options |= {"metric": "diag_e", "step_size": len(metric) ** -0.25}
        if tuning.trust_pilot:
            options |= {"adapt_init_phase": 0, "adapt_metric_window": 0}
            options |= {"iter_warmup": STEP_SIZE_WARMUP, "adapt_step_size": STEP_SIZE_WARMUP}

    with programs.running(programs.source_of(problem.model.program)) as (program, folder):
        write_stan_json(str(folder / "data.json"), problem.stan_data())
        if metric is not None:
            options["inv_metric"] = str(folder / "metric.json")
            write_stan_json(options["inv_metric"], {"inv_metric": metric})

        def run(chain: int) -> tuple[Draws, Draws]:
            start = folder / f"start-{chain}.json"
            write_stan_json(str(start), stan_values(problem, starts[chain]))
            fit = program.sample(
                folder / "data.json",
                chains=1,
                chain_ids=[chain + 1],
                seed=int(seed.generate_state(1)[0] >> 1),
                inits=str(start),
                iter_sampling=draws,
                output_dir=folder / str(chain),
                sig_figs=6,
                show_progress=False,
                **options,
            )
            variables, stats = _read(fit)
            return problem.from_stan(variables), stats

        with progress_bar("Sampling (NUTS)", chains * draws, progress) as bar:
            counter = _DrawCounter(folder)
            results = thread_map(
                run,
                range(chains),
                threads=cores(),
                stop=lambda: stop_processes(folder),
                watch=lambda: None if bar.disable else bar.update(counter.new_draws()),
            )
    kept, stats = (
        {name: np.concatenate([chain[name] for chain in part]) for name in part[0]}
        for part in zip(*results, strict=True)
    )
    return Run(kept, stats)


def stan_values(problem: BayesianProblem, values: Block) -> dict[str, Any]:
    """Shape one value of each parameter as the program declares it."""
    model = problem.model
    single = set(model.priors) - {*model.optional, "reviewer_precision", "cell_share"}
    return {
        name: float(np.ravel(value)[0]) if name in single else np.ravel(value).astype(float)
        for name, value in values.items()
    }


def _starts(
    problem: BayesianProblem, seed: np.random.SeedSequence, chains: int
) -> tuple[BayesianProblem, list[Block], FloatArray | None]:
    """Where each chain begins; for a Gaussian model, a Gibbs run gives coordinates and a metric."""
    if isinstance(problem, OrdinalProblem):
        return problem, [problem.start(np.random.default_rng(s)) for s in seed.spawn(chains)], None
    assert isinstance(problem, GaussianProblem)
    pilot = gibbs.sample(problem, seed, chains=chains, draws=PILOT_DRAWS, warmup=50)
    problem = problem.guided_by(thinned(pilot.draws, 10))
    variables, priors = problem.to_stan(pilot.draws), problem.model.priors
    variances = [
        (priors[name].unconstrained(values.astype(float)) if name in priors else values).var((0, 1))
        for name, values in variables.items()
    ]
    starts = [{name: v[chain, -1] for name, v in variables.items()} for chain in range(chains)]
    return problem, starts, np.maximum(np.hstack(variances), 1e-8)


def _read(fit: CmdStanMCMC) -> tuple[Draws, Draws]:
    variables = {name: values[None] for name, values in fit.stan_variables().items()}
    stats = {STATS[name]: values.T.copy() for name, values in fit.method_variables().items()}
    return variables, stats | {"diverging": stats["diverging"].astype(bool)}


class _DrawCounter:
    """Counts the draws that the chains have written so far."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.read: dict[Path, int] = {}

    def new_draws(self) -> int:
        count = 0
        for path in self.folder.glob("*/*.csv"):
            with path.open("rb") as file:
                file.seek(self.read.setdefault(path, 0))
                for line in file:
                    if line.endswith(b"\n"):
                        self.read[path] += len(line)
                        count += not line.startswith((b"#", b"lp__"))
        return count
