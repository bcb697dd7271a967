"""Posterior modes, by CmdStan's optimiser."""

from pathlib import Path
from typing import Any

import numpy as np

from . import programs
from .draws import Draws

MOST_ITERATIONS = 20_000
FLAT_GRADIENT = 1e-3
OUT_OF_ITERATIONS = b"Maximum number of iterations hit"


def optimise(source: Path, data: dict[str, Any], start: Draws) -> tuple[Draws, str]:
    """The program's variables at its mode, and why not if it found none."""
    from cmdstanpy import write_stan_json

    with programs.running(source) as (program, folder):
        write_stan_json(str(folder / "data.json"), data)
        write_stan_json(str(folder / "start.json"), programs.shaped(source, start))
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
        # Before CmdStan 2.39, only its console tells that it ran out of iterations.
        console = Path(str(mode.stdout_file)).read_bytes()
        at_mode = mode.converged and OUT_OF_ITERATIONS not in console
        if not at_mode:  # rounding can defeat the line search at the very mode
            write_stan_json(str(folder / "end.json"), {n: v[0, 0] for n, v in variables.items()})
            gradient = program.log_prob(folder / "end.json", folder / "data.json", jacobian=False)
            at_mode = np.abs(gradient.drop(columns="lp__").to_numpy()).max() < FLAT_GRADIENT
    return variables, "" if at_mode else "the optimiser stopped before it reached a mode"
