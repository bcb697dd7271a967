"""`Fit`: a DataTree and its provenance."""

from __future__ import annotations

import os
import warnings
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

from . import storage
from .inference.driver import POINT_METHODS
from .models import model_named
from .models.base import Estimates, Problem
from .reviews.table import Reviews
from .sampling.draws import Draws
from .sampling.priors import Prior
from .support.errors import ConvergenceWarning, InputError

if TYPE_CHECKING:
    from .decisions.agenda import Agenda
    from .decisions.rules import Accept, Decided, Discuss


class Fit:
    """A fitted model. Make one with `fit` or `load`.

    `idata` is its ArviZ DataTree, and `reviews` what it was fitted to. Everything is in the units
    and direction of the scores. Its other attributes are for the package's own use, and may change.
    """

    def __init__(self, idata: xr.DataTree) -> None:
        self.idata = idata
        self.reviews: Reviews = storage.reviews_of(idata)
        self.record: dict[str, Any] = storage.record_of(idata)
        self.draws: Draws = storage.draws_of(idata)
        self.estimates: Estimates = storage.estimates_of(idata)

    @cached_property
    def problem(self) -> Problem:
        priors = {name: Prior.from_record(each) for name, each in self.record["priors"].items()}
        model = replace(model_named(self.record["model"]), priors=priors)
        return model.bind(self.reviews.design, self.reviews.scale, self.reviews.cells)

    @property
    def is_point(self) -> bool:
        return self.record["method"] in POINT_METHODS

    @property
    def failure(self) -> str:
        """Why the numbers cannot be trusted; empty if the fit converged."""
        if not self.record["problems"]:
            return ""
        return f"NOT CONVERGED: {'; '.join(self.record['problems'])}. Do not rely on these numbers."

    def warn_of_failure(self) -> None:
        if self.failure:
            warnings.warn(self.failure, ConvergenceWarning, stacklevel=3)

    def summary(self) -> dict[str, Any]:
        """What summary.json holds. It names no reviewer."""
        record, reviews = storage.record_of(self.idata), self.reviews
        settings = ("model", "method", "seed", "chains", "draws")
        scales = ("paper_sd", "bias_sd", "noise_sd")
        return {
            "n_papers": reviews.n_papers,
            "n_reviewers": reviews.n_reviewers,
            "n_reviews": reviews.n_reviews,
            **{name: record[name] for name in settings},
            **{name: float(self.draws[name].mean()) for name in scales},
            "converged": not self.failure,
            "sampling_seconds": record["sampling_seconds"],
            "diagnostics": record["diagnostics"],
            "parameters": {n: float(v.mean()) for n, v in self.draws.items() if v.ndim == 2},
            "bias_check": record["bias_check"],
            "warnings": [*filter(None, [self.failure]), *record["warnings"]],
            "notes": record["notes"],
            "read": reviews.describe(),
            "scale": record["scale"],
            "grades": record["source"]["grades"],
            "priors": record["priors"],
            "versions": record["versions"],
            "input_sha256": reviews.sha256,
        }

    def papers(
        self,
        accept: Accept = None,
        *,
        decided: Decided = None,
        discuss: Discuss = None,
        lottery: bool = False,
        lottery_seed: int | None = None,
    ) -> pd.DataFrame:
        """A row a paper, best first, as in papers.csv.

        `accept` is a count, a share such as "25%", or places per track ("A=30,B=31" or a mapping).
        `decided` maps papers to "accept" or "reject", or is a file of them. `discuss` is the range
        of `p_accept` that is left to the meeting. `lottery` applies the Swiss NSF's rule.
        """
        return self._agenda(accept, decided, discuss, lottery, lottery_seed).papers

    def decision(
        self,
        accept: Accept,
        *,
        decided: Decided = None,
        discuss: Discuss = None,
        lottery: bool = False,
        lottery_seed: int | None = None,
    ) -> dict[str, Any]:
        """What decision.json holds: the places, the expected wrong decisions and the verdict."""
        return self._agenda(accept, decided, discuss, lottery, lottery_seed).summary

    def export(
        self,
        out: str | os.PathLike[str] = "reviewcal-out",
        accept: Accept = None,
        *,
        decided: Decided = None,
        discuss: Discuss = None,
        lottery: bool = False,
        lottery_seed: int | None = None,
        hotcrp_tags: bool = False,
    ) -> list[Path]:
        """Write the output files into the folder `out`, as one set, and return their paths."""
        from .outputs import export

        agenda = self._agenda(accept, decided, discuss, lottery, lottery_seed)
        return export(agenda, Path(out), hotcrp_tags=hotcrp_tags, inputs=[decided])

    def _agenda(self, *options: Any) -> Agenda:
        from .decisions.agenda import Agenda

        return Agenda.for_python(self, *options)

    def reviewers(self) -> pd.DataFrame:
        """A row a reviewer, as in reviewers.csv. Confidential."""
        from .decisions.explanations import reviewer_table

        self.warn_of_failure()
        return reviewer_table(self)

    def calibrated_reviews(self) -> pd.DataFrame:
        """A row a review, as in calibrated-reviews.csv. Confidential."""
        from .decisions.explanations import review_table

        self.warn_of_failure()
        return review_table(self)

    def explain(self, paper: str) -> pd.Series:
        """`raw_mean` + `bias` + `weighting` + `shrinkage` = `quality`, for one paper."""
        from .decisions.explanations import explain

        self.warn_of_failure()
        return explain(self, paper)

    def predictive(self, *, draws: int | None = None) -> xr.DataTree:
        """The tree for ArviZ's `loo`, `compare` and `loo_pit`, with at most `draws` a chain."""
        from .evaluation.predictive import predictive_tree

        self.warn_of_failure()
        return predictive_tree(self, draws)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a netCDF file that `load` opens. It identifies reviewers, and is owner-only."""
        if not Path(path).parent.is_dir():
            raise InputError(f"Cannot save to {path}: make the folder {Path(path).parent} first.")
        storage.write(self.idata, Path(path))

    def __repr__(self) -> str:
        summary = self.summary()
        return "\n".join(
            [
                "Fit of {model} by {method}: {n_papers:,} papers, {n_reviewers:,} reviewers, "
                "{n_reviews:,} reviews.".format(**summary),
                "Standard deviations: papers {paper_sd:.3g}, reviewer bias {bias_sd:.3g}, "
                "noise {noise_sd:.3g}.".format(**summary),
                *(["Converged."] if summary["converged"] else []),
                *summary["warnings"],
                *summary["notes"],
            ]
        )


def load(path: str | os.PathLike[str]) -> Fit:
    """Open a saved fit. It needs neither CmdStan nor the input file."""
    try:
        fit = Fit(storage.read(Path(path)))
    except InputError:
        raise
    except (OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(f"{path} is damaged ({error}). Run `reviewcal fit` again.") from error
    fit.warn_of_failure()
    return fit
