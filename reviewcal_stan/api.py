"""`Fit`, and the two ways to get one."""

import inspect
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from .decisions.conflicts import without_conflicts
from .decisions.explanations import explain, review_table, reviewer_table
from .decisions.results import Results
from .decisions.settings import OF_A_FIT, Accept, ExportOptions, RuleOptions, Settings
from .evaluation.predictive import predictive_tree, replicates_tree
from .fitting.fit import posterior_of, require_rankable
from .fitting.history import History
from .fitting.outside import posterior_from
from .models import DEFAULT, model_named
from .models.base import PriorNumbers
from .models.plain import plain_program
from .outputs import runs
from .outputs.changes import of_settings
from .outputs.files import describes_another
from .outputs.notices import ANOTHER_FIT
from .outputs.rounds import Folder
from .outputs.sentences import spreads
from .posterior import Posterior, netcdf, storage
from .readers.side_tables import SideTable
from .reviews.table import Reviews
from .sampling.retries import Effort
from .support import Edge, InputError, as_path, count_of, printable, warn, with_values
from .support.display import as_html
from .support.docstrings import documented
from .support.fileset import replace_files
from .support.notices import details, labelled, sentences
from .support.progress import say


class Fit(Posterior):
    """A fitted model. Make one with `fit` or `load`.

    `idata` is its ArviZ DataTree, and `reviews` what it was fitted to. Everything is in the units
    and direction of the scores. Its other attributes are for the package's own use, and may change.
    """

    def __init__(self, idata: xr.DataTree) -> None:
        super().__init__(**vars(storage.from_tree(idata)))
        self.idata = idata

    def _warn_of_failure(self) -> None:
        warn(*self.unconverged)

    @documented
    def papers(self, accept: Accept = None, **rule: Unpack[RuleOptions]) -> pd.DataFrame:
        """A row a paper, best first, as in papers.csv. With no rule, it has no probabilities.

        Examples
        --------
        >>> int(fit.papers(accept="25%")["selected"].sum())
        30
        """
        return self._results(accept, rule).papers

    @documented
    def decision(self, accept: Accept = None, **rule: Unpack[RuleOptions]) -> dict[str, Any]:
        """What decision.json holds: the rules, the expected wrong decisions and the verdict.

        Examples
        --------
        >>> fit.decision(accept=30)["verdict"]
        'helps'
        """
        return self._results(accept, rule).summary

    @documented
    def export(
        self,
        out: str | os.PathLike[str] = "reviewcal-out",
        accept: Accept = None,
        **options: Unpack[ExportOptions],
    ) -> list[Path]:
        """Write the output files as one set, and return their paths.

        A folder that holds the same call keeps its rule, decisions and draw. Each keyword that is
        given replaces its own.

        Parameters
        ----------
        out : str or Path
            The folder.
        hotcrp_tags : bool
            Also write chair-only tags for HotCRP.
        conflicts : path or DataFrame, optional
            A table of `paper` and `person`, or HotCRP's download of PC conflicts.
        for_ : str or list, optional
            The people who get a page without their conflicted papers, or "all".
        forget : str or list, optional
            Keywords whose kept values are to go.
        redraw : bool
            Set the folder's draw aside. decision.json still lists it.

        Examples
        --------
        >>> fit.export("out", accept=30)[1].name
        'report.html'
        """
        request = runs.Request.of(accept=accept, **options).matched(self.reviews)
        folder = Folder(as_path(out))
        if old := runs.check_ahead(folder, self.reviews, request):
            kept = of_settings(
                old.less(OF_A_FIT), request.given, folder.round(request.given), request.redraw
            )
            for line in filter(None, kept):
                say(line.worded(Edge.PYTHON))
        else:
            say(runs.replacing(folder))
        written = runs.write(folder, self, request, is_new=True)
        warn(*written.results.notices, *written.notices)
        return written.paths

    def _results(self, accept: Accept, rule: RuleOptions) -> Results:
        results, noticed = runs.what_if(
            self, runs.Request.of(accept=accept, **rule).matched(self.reviews)
        )
        warn(*results.notices, *noticed)
        return results

    def reviewers(self) -> pd.DataFrame:
        """A row a reviewer, as in reviewers.csv. Confidential."""
        self._warn_of_failure()
        return reviewer_table(self)

    def calibrated_reviews(self) -> pd.DataFrame:
        """A row a review, as in calibrated-reviews.csv. Confidential."""
        self._warn_of_failure()
        return review_table(self)

    def explain(self, paper: str) -> pd.Series:
        """`raw_mean` + `bias` + `weighting` + `shrinkage` = `quality`, for one paper.

        Parameters
        ----------
        paper : str
            Its id.

        Examples
        --------
        >>> moves = fit.explain("P001")
        >>> bool(abs(moves.iloc[:4].sum() - moves["quality"]) < 1e-9)
        True
        """
        self._warn_of_failure()
        return explain(self, paper)

    def predictive(self, *, draws: int | None = None, measure: str | None = None) -> xr.DataTree:
        """The tree for ArviZ's `loo`, `compare`, `loo_pit` and `psense_summary`.

        Each review is predicted from its paper's other reviews. For posterior predictive checks,
        use `replicates` instead.

        Parameters
        ----------
        draws : int, optional
            At most this many a chain. By default all, or fewer on large data.
        measure : {"mass", "density"}, optional
            Where the scores lie on a grid, the default is "mass": the probability of the grade,
            which can be compared between any models. "density" is the model's own likelihood, which
            under "ordinal" is a mass all the same.

        Examples
        --------
        >>> fit.predictive(draws=100)["log_likelihood"]["score"].shape
        (4, 100, 360)
        """
        self._warn_of_failure()
        return predictive_tree(self, draws, measure)

    def replicates(self, *, draws: int | None = None) -> xr.DataTree:
        """Whole conferences, scored afresh by the same reviewers on the same papers.

        These are for posterior predictive checks: a statistic of the real scores should look like
        one of the replicates'. Do not use `predictive` for that.

        Parameters
        ----------
        draws : int, optional
            At most this many a chain. By default all, or fewer on large data.

        Returns
        -------
        xarray.DataTree
            `posterior_predictive` and `observed_data` hold `score`, with each review's `paper` and
            `reviewer` as coordinates. Confidential.

        Examples
        --------
        >>> scores = fit.replicates(draws=50)["posterior_predictive"]["score"]
        >>> scores.groupby("paper").mean().shape
        (4, 50, 120)
        """
        self._warn_of_failure()
        return replicates_tree(self, draws)

    def stan_code(self) -> str:
        """The plain Stan program of this fit, with its priors, to save and change.

        Examples
        --------
        >>> "score ~ normal(" in fit.stan_code()
        True
        """
        return self.provenance.program or plain_program(self.model)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a netCDF file that `load` opens. It identifies reviewers, and is owner-only.

        Parameters
        ----------
        path : str or Path
            The file, which is replaced whole or not at all.
        """
        path = as_path(path)
        if path.is_dir():
            raise InputError(f"Cannot save to {path}, which is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot save to {path}: make the folder {path.parent} first.")
        replace_files(path.parent, {path.name: partial(netcdf.write, self.idata)})
        if path.name == storage.FILE and describes_another(path.parent, self):
            warn(ANOTHER_FIT(folder=path.parent))

    def _described(self) -> list[str]:
        summary = self.summary()
        return [
            "Fit of {model} by {method}: {n_papers:,} papers, {n_reviewers:,} reviewers, "
            "{n_reviews:,} reviews.".format(**summary),
            spreads(summary),
            *(["Converged."] if summary["converged"] else []),
            *sentences(details(self.provenance.notices), Edge.PYTHON),
        ]

    def __repr__(self) -> str:
        title, *lines = map(printable, self._described())
        return "\n".join([title, *labelled(self.notices, Edge.PYTHON), *lines])

    def _repr_html_(self) -> str:
        title, *lines = self._described()
        calls = {
            'fit.papers(accept="25%")': "gives the ranking and the list.",
            'fit.export("out", accept="25%")': "writes the page for the meeting, and the tables.",
            "fit.idata": "is the posterior, for ArviZ.",
        }
        return as_html(title, self.notices, lines, calls)


@documented
def fit(
    reviews: Reviews,
    *,
    model: str | os.PathLike[str] = DEFAULT,
    method: str = "auto",
    seed: int = 1,
    draws: int | None = None,
    chains: int = 4,
    prior: PriorNumbers | None = None,
    without_reviewer: str | Iterable[str] | None = None,
    history: History = None,
    conflicts: SideTable | None = None,
    progress: bool = True,
) -> Fit:
    """Fit a model to the reviews.

    Parameters
    ----------
    model : str or Path
        "within", "hierarchical", "uncalibrated", "ordinal", "bpb", "bpb+", "bpb++simple", "bpb++",
        "bpb+e", "jensen", "platt-burges", "mean-field", "z-score" or "mean"; or a .stan file.
    method : {"auto", "nuts", "gibbs", "map", "closed-form"}
        "auto" is NUTS up to 1,000 reviews (500 under "ordinal" with over two grades), and Gibbs
        beyond that or when no CmdStan can be had.
    draws : int, optional
        Draws a chain. By default 1,000, and more if the diagnostics ask for them.
    chains : int
        Independent runs.
    without_reviewer : str or list, optional
        Ids of reviewers to leave out.
    history : path, Fit, Reviews or a list of them, optional
        Earlier rounds, as saved fits or files of reviews. They inform the reviewers' biases and
        precisions, and their papers are not ranked.
    conflicts : path or DataFrame, optional
        A table of `paper` and `person`. A review by someone whom it lists for that paper is left
        out.

    Returns
    -------
    Fit
        With a `ConvergenceWarning` if it has not converged.

    Examples
    --------
    >>> rc.fit(rc.example(), model="bpb", method="gibbs").summary()["converged"]
    True
    """
    reviews = require_rankable(reviews, without_reviewer, history)
    if (fewer := without_conflicts(reviews, Settings.of(conflicts=conflicts))) is not reviews:
        say(f"Left out: {count_of(reviews.n_reviews - fewer.n_reviews, 'review')} with a conflict.")
        reviews = require_rankable(fewer)
    effort = Effort(chains, draws, progress)
    declared = model_named(model)
    posterior = posterior_of(reviews, declared, method, seed, prior or {}, effort)
    model = as_path(model) if declared.is_own else declared.name
    given = {"model": model, "method": method, "seed": seed, "draws": draws, "chains": chains}
    usual = inspect.signature(fit).parameters
    given = {name: value for name, value in given.items() if value != usual[name].default}
    posterior.provenance = replace(
        posterior.provenance, settings=with_values(given | {"prior": prior})
    )
    return _announced(storage.to_tree(posterior))


def from_draws(
    reviews: Reviews, quality: ArrayLike, *, bias: ArrayLike | None = None, ten_points: bool = False
) -> Fit:
    """Give draws from anywhere, such as PyMC or brms, our diagnostics, tables, page and saving.

    Parameters
    ----------
    reviews : Reviews
        What the draws were fitted to.
    quality : array, DataFrame or DataArray
        (chain, draw, paper) or (draw, paper), in the units and direction of the scores. Labels are
        matched to the papers' ids. Without labels, the order is that of the ids sorted as text.
    bias : array, DataFrame or DataArray, optional
        The same for reviewers. Without it, what needs biases is left out.
    ten_points : bool
        The draws are on the scale of `stan_data`: ten points, and higher is better.

    Examples
    --------
    >>> again = rc.from_draws(fit.reviews, fit.idata["posterior"]["quality"])
    >>> round(float(again.papers(30)["p_accept"].sum()))
    30
    """
    posterior = posterior_from(require_rankable(reviews), quality, bias, ten_points)
    return _announced(storage.to_tree(posterior))


def _announced(tree: xr.DataTree) -> Fit:
    fitted = Fit(tree)
    warn(*fitted.notices)
    return fitted


def load(path: str | os.PathLike[str]) -> Fit:
    """Open a saved fit. It needs neither CmdStan nor the input file.

    Parameters
    ----------
    path : str or Path
        The fit.nc that `Fit.save` or `Fit.export` wrote, in this release or an earlier one.

    Examples
    --------
    >>> fit.save("fit.nc")
    >>> rc.load("fit.nc").summary() == fit.summary()
    True
    """
    return storage.load(as_path(path), _announced)
