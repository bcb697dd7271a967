"""Figures of fits to real or simulated reviews."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ..decisions.explanations import bias_histogram, parts
from ..decisions.orders import ranking_distance
from ..decisions.results import Results
from ..decisions.round import Round
from ..evaluation.counts import score_counts
from ..posterior import Posterior
from ..reviews.table import Reviews
from ..sampling.draws import pooled
from ..support import InputError
from ..support.docstrings import documented
from .axes import BLUE, GROUP_COLOURS, ORANGE, diagonal, literal, name_of, prepared

MOST_POINTS = 2000


@documented
def intervals(papers: pd.DataFrame | Posterior, *, count: int = 30, ax: Axes | None = None) -> Axes:
    """90% intervals of quality for the papers nearest the cut, each with its chance of acceptance.

    Parameters
    ----------
    papers : DataFrame or Fit
        From `Fit.papers`. Where tracks have places of their own, pass the rows of one track: the
        cut is drawn only if it falls in one place. A `Fit` has no cut, and shows its best papers.
    count : int
        How many papers to show.

    Examples
    --------
    >>> rc.plots.intervals(fit.papers(30)).get_ylabel()
    'Paper, and its chance of acceptance'
    """
    if isinstance(papers, Posterior):
        papers = Results(papers, Round()).papers
    papers = papers.dropna(subset="quality").sort_values("rank", kind="stable")
    better = "lower" if papers["quality"].iloc[0] < papers["quality"].iloc[-1] else "higher"
    label = "Paper, and its chance of acceptance" if papers["p_accept"].notna().any() else "Paper"
    ax = prepared(ax, f"Quality ({better} is better), with its 90% interval", label)
    if "decided" in papers:
        papers = papers[papers["decided"] == ""]
    doubt = (papers["p_accept"] - 0.5).abs().fillna(0)
    shown = (
        papers.loc[doubt.nsmallest(count).index].sort_values("rank", kind="stable").reset_index()
    )
    if "selected" in shown and shown["selected"].is_monotonic_decreasing:
        ax.axhline(
            shown["selected"].sum() - 0.5, color="black", linestyle="--", linewidth=1, label="cut"
        )
    for group, rows in shown.groupby("group", sort=False):
        colour = GROUP_COLOURS[str(group)]
        ax.hlines(rows.index, rows["quality_low"], rows["quality_high"], colour)
        ax.plot(
            rows["quality"], rows.index, "o", color=colour, markersize=4, label=group or "quality"
        )
    ax.plot(shown["raw_mean"], shown.index, "x", color="black", markersize=4, label="raw mean")
    labels = [
        literal(paper) + ("" if np.isnan(chance) else f"  {chance:.0%}")
        for paper, chance in zip(shown["paper"], shown["p_accept"], strict=True)
    ]
    ax.set_yticks(shown.index, labels, fontsize="small")
    ax.set_ylim(len(shown), -1)
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=5,
        frameon=False,
        fontsize="small",
        columnspacing=0.8,
        handletextpad=0.1,
    )
    if "warning" in papers:
        ax.set_xlabel(f"{ax.get_xlabel()} (NOT CONVERGED)", color="#b2182b")
    return ax


@documented
def quality_posteriors(
    fit: Posterior, papers: Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Posterior densities of quality; by default of five papers from worst to best.

    Parameters
    ----------
    papers : list of str, optional
        Their ids.
    """
    return _posteriors(fit, "quality", fit.reviews.paper_ids, papers, ax)


@documented
def bias_posteriors(
    fit: Posterior, reviewers: Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Posterior densities of bias. Only reviewers that you ask for by id are named.

    Parameters
    ----------
    reviewers : list of str, optional
        Their ids; by default five, unnamed, from lowest to highest.
    """
    return _posteriors(fit, "bias", fit.reviews.reviewer_ids, reviewers, ax)


def _posteriors(
    fit: Posterior, name: str, ids: pd.Index, chosen: Sequence[str] | None, ax: Axes | None
) -> Axes:
    if name not in fit.draws or not fit.draws[name].any() or fit.is_point:
        raise InputError(f"This fit has no posterior of {name} to draw.")
    draws = pooled(fit.draws[name])
    if chosen is None:
        at = np.unique(np.linspace(0, len(ids) - 1, 5).round().astype(int))
        columns = np.argsort(draws.mean(axis=0))[at]
        anonymous = [f"percentile {100 * i / max(len(ids) - 1, 1):.0f}" for i in at]
    elif ((columns := ids.get_indexer(list(chosen))) < 0).any():
        raise InputError(f'There is no "{chosen[int(columns.argmin())]}" in this fit.')
    labels = anonymous if chosen is None and name == "bias" else map(literal, ids[columns])
    ax = prepared(ax, name.capitalize(), "Posterior density", fit)
    low, high = np.quantile(draws[:, columns], [0.0005, 0.9995])
    low, high = fit.on_scale([low, high]) if name == "quality" else (low, high)
    grid = np.linspace(low, high, 300)
    lines = [ax.plot(grid, stats.gaussian_kde(draws[:, column])(grid))[0] for column in columns]
    ax.set_ylim(0, 1.3 * ax.get_ylim()[1])
    ax.legend(lines, list(labels), frameon=False, fontsize="x-small", ncols=3, loc="upper center")
    return ax


@documented
def raw_against_calibrated(fit: Posterior, *, ax: Axes | None = None) -> Axes:
    """Each paper's quality against its raw mean; an even sample if there are thousands."""
    ax = prepared(ax, "Raw mean score", "Calibrated quality", fit)
    table = parts(fit).sort_values("quality")
    table = table.iloc[:: -(-len(table) // MOST_POINTS)]
    ax.plot(table["raw_mean"], table["quality"], ".", color=BLUE, alpha=0.5)
    diagonal(ax, table["quality"].mean())
    return ax


@documented
def bias_spread(fit: Posterior, *, ax: Axes | None = None) -> Axes:
    """A histogram of the reviewers' estimated biases."""
    if not fit.knows_bias:
        raise InputError("This fit has no biases to draw.")
    side = "left" if fit.reviews.scale.lower_is_better else "right"
    ax = prepared(ax, f"Estimated bias (generous to the {side})", "Reviewers", fit)
    counts, edges = bias_histogram(fit)
    ax.bar(edges[:-1], counts, np.diff(edges), align="edge", color=BLUE, edgecolor="white")
    ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return ax


@documented
def score_histogram(reviews: Reviews | Posterior, *, ax: Axes | None = None) -> Axes:
    """How often each score was given."""
    ax = prepared(ax, "Score", "Reviews")
    reviews = reviews.reviews if isinstance(reviews, Posterior) else reviews
    cells = reviews.cells
    counts = np.bincount(cells.index(reviews.design.score), minlength=len(cells))
    width = 0.8 * (np.diff(cells.values).min() if len(cells) > 1 else 1)
    ax.bar(cells.values, counts, width, color="#b9c7d6", label="given")
    return ax


@documented
def predictive_check(fit: Posterior, *, ax: Axes | None = None) -> Axes:
    """How often each score was given, beside the 90% range in scores that the fit generates."""
    cells, (_, mean, low, high) = fit.reviews.cells, score_counts(fit)
    ax = score_histogram(fit.reviews, ax=prepared(ax, "", "", fit))
    ax.vlines(cells.values, low, high, ORANGE)
    ax.plot(cells.values, mean, "o", color=ORANGE, markersize=4, label="expected by the model")
    ax.set_ylim(0, 1.15 * ax.get_ylim()[1])
    ax.legend(frameon=False, fontsize="small", ncols=2, loc="upper center")
    return ax


@documented
def ranking_distances(
    fits: Iterable[Posterior] | Mapping[str, Posterior],
    baseline: Posterior,
    *,
    ax: Axes | None = None,
) -> Axes:
    """How many of each fit's top k are not in the baseline's (Ge et al., Figure 1).

    Parameters
    ----------
    fits : list or mapping
        The fits, or a mapping from your own labels to them.
    baseline : Fit
        Of the same papers.
    """
    named = list(fits.items()) if isinstance(fits, Mapping) else [(name_of(f), f) for f in fits]
    label = f"Top-k papers not in the top k of {name_of(baseline)}"
    ax = prepared(ax, "k", label, baseline, *(fit for _, fit in named))
    for name, fit in named:
        distance = ranking_distance(fit, baseline)
        ax.plot(distance.index, distance, linewidth=1, label=name)
    ax.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


@documented
def quality_against(
    fit: Posterior,
    baseline: Posterior,
    *,
    labels: tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One fit's qualities against another's (Ge et al., Figure 2).

    Parameters
    ----------
    fit, baseline : Fit
        Drawn upwards and across.
    labels : pair of str, optional
        For those two; by default their models' names.
    """
    upwards, across = labels or (name_of(fit), name_of(baseline))
    ax = prepared(ax, across, upwards, fit, baseline)
    x, y = parts(baseline)["quality"].align(parts(fit)["quality"], join="inner")
    ax.plot(x, y, ".", color=BLUE, alpha=0.4, markersize=4)
    diagonal(ax, x.mean())
    return ax
