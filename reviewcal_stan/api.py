"""`Fit`, and the two ways to get one."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from .decisions.agenda import POINT_NOTE, Agenda
from .decisions.cut import Accept, Cut, CutOptions, Decided, Discuss
from .decisions.explanations import explain, review_table, reviewer_table
from .evaluation.predictive import predictive_tree
from .fitting.fit import FitOptions, posterior_of, require_rankable
from .models import DEFAULT
from .models.base import PriorNumbers
from .outputs.files import export
from .posterior import Posterior, storage
from .reviews import Reviews
from .sampling.retries import Effort
from .support import ConvergenceWarning, InputError
from .support.fileset import replace_files


class Fit(Posterior):
    """A fitted model. Make one with `fit` or `load`.

    `idata` is its ArviZ DataTree, and `reviews` what it was fitted to. Everything is in the units
    and direction of the scores. Its other attributes are for the package's own use, and may change.
    """

    def __init__(self, idata: xr.DataTree) -> None:
        super().__init__(**vars(storage.from_tree(idata)))
        self.idata = idata

    def _warn_of_failure(self, stacklevel: int = 3) -> None:
        if self.failure:
            warnings.warn(self.failure, ConvergenceWarning, stacklevel=stacklevel)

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
        return self._agenda(CutOptions(accept, decided, discuss, lottery, lottery_seed)).papers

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
        return self._agenda(CutOptions(accept, decided, discuss, lottery, lottery_seed)).summary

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
        agenda = self._agenda(CutOptions(accept, decided, discuss, lottery, lottery_seed))
        return export(agenda, Path(out), hotcrp_tags=hotcrp_tags, inputs=[decided])

    def _agenda(self, options: CutOptions) -> Agenda:
        """With the warnings that the command line prints in its summary."""
        cut = Cut.of(self.reviews, options)
        self._warn_of_failure(stacklevel=4)
        if self.is_point and cut.lottery:
            warnings.warn(POINT_NOTE, stacklevel=3)
        return Agenda(self, cut)

    def reviewers(self) -> pd.DataFrame:
        """A row a reviewer, as in reviewers.csv. Confidential."""
        self._warn_of_failure()
        return reviewer_table(self)

    def calibrated_reviews(self) -> pd.DataFrame:
        """A row a review, as in calibrated-reviews.csv. Confidential."""
        self._warn_of_failure()
        return review_table(self)

    def explain(self, paper: str) -> pd.Series:
        """`raw_mean` + `bias` + `weighting` + `shrinkage` = `quality`, for one paper."""
        self._warn_of_failure()
        return explain(self, paper)

    def predictive(self, *, draws: int | None = None) -> xr.DataTree:
        """The tree for ArviZ's `loo`, `compare` and `loo_pit`, with at most `draws` a chain."""
        self._warn_of_failure()
        return predictive_tree(self, draws)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a netCDF file that `load` opens. It identifies reviewers, and is owner-only."""
        if Path(path).is_dir():
            raise InputError(f"Cannot save to {path}, which is a folder. Name a file.")
        if not Path(path).parent.is_dir():
            raise InputError(f"Cannot save to {path}: make the folder {Path(path).parent} first.")
        replace_files(Path(path).parent, {Path(path).name: storage.writer(self.idata)}, [])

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


def fit(
    reviews: Reviews,
    *,
    model: str = DEFAULT,
    method: str = "auto",
    seed: int = 1,
    draws: int | None = None,
    chains: int = 4,
    prior: PriorNumbers | None = None,
    without_reviewer: str | Iterable[str] | None = None,
    progress: bool = True,
) -> Fit:
    """Fit a model to the reviews.

    Parameters
    ----------
    model, method
        See docs/models.md. "auto" is NUTS up to 10,000 reviews, and Gibbs beyond that or when no
        CmdStan can be had.
    draws
        Draws a chain. By default 1,000, and more if the diagnostics ask for them.
    prior
        New numbers for priors, such as ``{"bias_sd": (0, 1)}``.
    without_reviewer
        Ids of reviewers to leave out.

    A fit that has not converged is returned with a `ConvergenceWarning`.
    """
    reviews = require_rankable(reviews, without_reviewer)
    options = FitOptions(model, method, seed, prior or {}, Effort(chains, draws, progress))
    fitted = Fit(storage.to_tree(posterior_of(reviews, options)))
    for caution in fitted.provenance.warnings:
        warnings.warn(caution, stacklevel=2)
    fitted._warn_of_failure()
    return fitted


def load(path: str | os.PathLike[str]) -> Fit:
    """Open a saved fit. It needs neither CmdStan nor the input file."""
    try:
        fitted = Fit(storage.read(Path(path)))
    except InputError:
        raise
    except (OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(f"{path} is damaged ({error}). Run `reviewcal fit` again.") from error
    fitted._warn_of_failure()
    return fitted
