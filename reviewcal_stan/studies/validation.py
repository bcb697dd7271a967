"""Are the probabilities honest? Simulation-based calibration, and the reliability of `p_accept`."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..api import fit
from ..decisions.ranks import best_of
from ..fitting.inference import check_method, infer, prepare
from ..fitting.simulation import simulate
from ..models import DEFAULT, model_named
from ..models.base import POINT_METHODS, BoundBayesian
from ..models.transforms import as_given
from ..reviews import Cells, Scale
from ..sampling.draws import Block, Draws, blocks, thinned
from ..sampling.retries import Effort
from ..support import InputError, require_whole
from ..support.docstrings import documented
from ..support.workers import parallel_map, task_seed

CELLS = Cells(np.arange(1.0, 6.0))
DRAWS = 390  # fewer than the diagnostics need, so that no run is repeated, which would select
KEPT = 78


def _sampling_method(model: str, method: str) -> str:
    declared = model_named(model)
    if method == "auto":
        method = declared.quickest_method
    check_method(declared, method)
    if method in POINT_METHODS:
        raise InputError("A point estimate has no probabilities to check. Use nuts or gibbs.")
    prepare(declared, method)
    return method


@documented
def sbc_study(
    *,
    model: str = "hierarchical",
    method: str = "auto",
    replicates: int = 200,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Simulation-based calibration: a row a replicate, a column a quantity.

    Parameters are drawn from the prior, and scores from them, for 16 papers and 8 reviewers, with
    standardisation and scale mapping off. A cell is the rank of the true value among the posterior
    draws, scaled to 0-1. Every column is uniform if the inference is right.

    Parameters
    ----------
    model : str
        Any of ours that is sampled, except "jensen". Of "within" it tests stage 1, with qualities
        so far apart that their prior is as good as flat.
    method : {"auto", "gibbs", "nuts"}
        "auto" is the quickest that the model has.
    replicates : int
        How many conferences.

    Examples
    --------
    >>> len(rc.sbc_study(model="bpb", replicates=2, workers=1))
    2
    """
    require_whole("replicates", replicates, 1)
    declared = replace(model_named(model), transform=as_given)
    if any(prior.family == "flat" for prior in declared.priors.values()):
        raise InputError(f'The model "{model}" has a flat prior, from which nothing can be drawn.')
    method = _sampling_method(model, method)

    def run(own_seed: int) -> dict[str, float]:
        rng = np.random.default_rng(own_seed)
        design = simulate(papers=16, reviewers=8, seed=own_seed + 1).reviews.design
        source = declared.bind(design, Scale(1, 5), CELLS)
        assert isinstance(source, BoundBayesian)
        source = source.first
        truth, scores = source.simulate(rng)
        bound = replace(source, raw=design.with_scores(scores))
        _, result = infer(bound, method, np.random.SeedSequence([own_seed, 1]), Effort(1, DRAWS))
        return _ranks(bound, truth, thinned(result.draws, KEPT), rng)

    seeds = [task_seed(seed, replicate) for replicate in range(replicates)]
    return pd.DataFrame(parallel_map(run, seeds, workers=workers, label="Fits", progress=progress))


def _ranks(
    bound: BoundBayesian, truth: Block, draws: Draws, rng: np.random.Generator
) -> dict[str, float]:
    (drawn,) = blocks(draws, 1)
    for each in (truth, drawn):
        # These depend on the data or on many parameters, and so catch what the others miss.
        likelihood = bound.predict(each, bound.raw).log_likelihood()
        each["log_likelihood"] = likelihood.sum(axis=1, keepdims=True)
        each["quality_difference"] = np.diff(each[bound.model.ranked_by][:, :2])
    return {
        name: ((drawn[name][:, 0] < value[0, 0]).sum() + rng.random()) / (len(drawn[name]) + 1)
        for name, value in truth.items()
        if value.any()
    }


@documented
def reliability_study(
    *,
    model: str = DEFAULT,
    method: str = "auto",
    conferences: int = 50,
    accept: int | str = "25%",
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
    **conference: Any,
) -> pd.DataFrame:
    """Fit simulated conferences, and set each paper's results beside the truth.

    The columns are `conference, paper, p_accept, among_best`,
    `covered` (whether the 90% interval holds the true quality) and `converged`.

    Parameters
    ----------
    model : str
        Any that is sampled.
    method : {"auto", "gibbs", "nuts"}
        "auto" is the quickest that the model has.
    conferences : int
        How many.
    accept : int or str
        The places in each.
    **conference
        For `simulate`.

    Examples
    --------
    >>> len(rc.reliability_study(model="bpb", conferences=1, papers=40, reviewers=12))
    40
    """
    require_whole("conferences", conferences, 1)
    method = _sampling_method(model, method)

    def run(number: int) -> pd.DataFrame:
        simulation = simulate(seed=task_seed(seed, number), **conference)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `converged` carries the one that matters
            fitted = fit(simulation.reviews, model=model, method=method, progress=False)
            papers = fitted.papers(accept).sort_values("paper", ignore_index=True)
        truth = simulation.truth["quality"].to_numpy()
        return papers[["paper", "p_accept"]].assign(
            among_best=best_of(truth, round(papers["p_accept"].sum())) == 1,
            covered=(papers["quality_low"] <= truth) & (truth <= papers["quality_high"]),
            converged=not fitted.failure,
        )

    tables = parallel_map(run, range(conferences), workers=workers, label="Fits", progress=progress)
    joined = pd.concat(tables, keys=range(conferences), names=["conference"])
    return joined.reset_index(level=0).reset_index(drop=True)
