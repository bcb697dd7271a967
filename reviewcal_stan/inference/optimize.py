"""Point estimates: posterior modes by CmdStan's optimiser, and closed forms."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..models.base import Problem
from ..models.baselines import ridge
from ..models.gaussian import GROUP_LEVEL, GaussianProblem
from ..sampling import programs
from ..sampling.draws import Draws
from . import gibbs
from .nuts import stan_values
from .result import Run

MOST_ITERATIONS = 20_000
FLAT_GRADIENT = 1e-3
HELD_WITHIN = 1e-9  # Stan needs a range of some width


def closed_form(problem: Problem) -> Run:
    assert problem.model.closed_form is not None
    point = problem.model.closed_form(problem)
    draws = {"quality": point.quality[None, None], "bias": point.bias[None, None]}
    if point.reviewer_precision is not None:
        draws["reviewer_precision"] = point.reviewer_precision[None, None]
    return Run(draws, failure="" if point.converged else "the updates had not settled")


def posterior_mode(problem: GaussianProblem, seed: np.random.SeedSequence) -> Run:
    return _joint_mode(problem) if problem.model.map_program else _empirical_bayes(problem, seed)


def _joint_mode(problem: GaussianProblem) -> Run:
    shape, scale = problem.model.priors["reviewer_precision"].numbers
    typical = scale / (shape + 1)
    rough = ridge(problem.design, problem.model.bias_sd({}) ** -2 / typical)
    start = {
        "quality": rough.quality,
        "bias": rough.bias,
        "reviewer_precision": np.full(len(rough.bias), typical),
    }
    variables, failure = _optimise(problem.model.map_program, problem.stan_data(), start)
    return Run(variables, failure=failure)


def _empirical_bayes(problem: GaussianProblem, seed: np.random.SeedSequence) -> Run:
    """Hold the group-level parameters at their posterior medians, and optimise the rest."""
    pilot = gibbs.sample(problem, seed, chains=2, draws=300).draws
    typical = {name: np.median(values, (0, 1), keepdims=True) for name, values in pilot.items()}
    data = problem.stan_data()
    for name in typical.keys() & GROUP_LEVEL:
        data[f"{name}_range"] = typical[name].item() * np.array([1 - HELD_WITHIN, 1 + HELD_WITHIN])
    start = stan_values(problem, problem.to_stan(typical))
    variables, failure = _optimise(problem.model.program, data, start)
    return Run(problem.from_stan(variables), failure=failure)


def _optimise(name: str, data: dict[str, Any], start: dict[str, Any]) -> tuple[Draws, str]:
    from cmdstanpy import write_stan_json

    with programs.running(programs.source_of(name)) as (program, folder):
        write_stan_json(str(folder / "data.json"), data)
        write_stan_json(str(folder / "start.json"), start)
        mode = program.optimize(
            folder / "data.json",
            inits=folder / "start.json",
            jacobian=False,
            seed=1,
            algorithm="lbfgs",
            iter=MOST_ITERATIONS,
            history_size=20,
            tol_rel_obj=10,
            tol_rel_grad=10,
            sig_figs=17,
            output_dir=folder,
            require_converged=False,
        )
        variables = {
            variable: np.asarray(mode.stan_variable(variable, warn=False))[None, None]
            for variable in mode.metadata.stan_vars
        }
        at_mode = mode.converged
        if not at_mode:  # rounding can defeat the line search at the very mode
            write_stan_json(str(folder / "end.json"), {n: v[0, 0] for n, v in variables.items()})
            gradient = program.log_prob(folder / "end.json", folder / "data.json", jacobian=False)
            at_mode = np.abs(gradient.drop(columns="lp__").to_numpy()).max() < FLAT_GRADIENT
    return variables, "" if at_mode else "the optimiser stopped before it reached a mode"
