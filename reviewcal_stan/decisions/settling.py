"""Deciding many papers in one step: the clear cases, or all the rest."""

import numpy as np

from ..reviews.decision import Decision
from ..support import BoolArray, InputError, Notice, require_whole, stop
from . import notices
from .entries import Given
from .results import Results
from .round import Entry

STEPS = ("clear", "rest")


def settlement(results: Results, step: str, waitlist: int = 0) -> Given:
    if step not in STEPS:
        raise InputError(f'The step to settle is "clear" or "rest", not {step!r}.')
    require_whole("waitlist", waitlist, 0)
    if waitlist and step == "clear":
        raise stop("{--waitlist} goes with the step rest, which settles the papers near the cut.")
    decided, noticed = _clear(results) if step == "clear" else _rest(results, waitlist)
    ids = results.competition.papers.index
    note = "Clear from the reviews" if step == "clear" else "Settled with the rest, by the rule"
    return [
        Entry("", paper, decision, note) for decision, own in decided.items() for paper in ids[own]
    ], noticed


def _clear(results: Results) -> tuple[dict[Decision, BoolArray], list[Notice]]:
    """Only where the chance and the list agree, so that the rule always has room."""
    if not results.has_probabilities:
        raise InputError("This fit gives no chances, so no paper is clear. Settle the rest.")
    group, selection = results.table["group"].to_numpy(), results.selection
    open = np.isnan(results.competition.fixed) & selection.draw["draw"].isna().to_numpy()
    return {
        Decision.ACCEPT: open & (group == "accept") & selection.selected,
        Decision.REJECT: open & (group == "reject") & ~selection.selected,
    }, []


def _rest(results: Results, waitlist: int) -> tuple[dict[Decision, BoolArray], list[Notice]]:
    competition, selection = results.competition, results.selection
    undecided = np.isnan(competition.fixed)
    unreviewed = undecided & (results.table["n_reviews"] == 0).to_numpy()
    open = undecided & ~unreviewed & ~selection.tied
    out, waiting = open & ~selection.selected, np.zeros(len(open), bool)
    for pool, turns in zip(competition.pools, selection.turns, strict=True):
        order = turns.order[np.isin(turns.order, pool.field)]
        order = np.append(order, results.ranking.by_rank(np.setdiff1d(pool.field, order)))
        waiting[order[out[order]][:waitlist]] = True
    left = {"they are tied at the cut": selection.tied, "they have no review": unreviewed}
    noticed = [
        notices.UNSETTLED(papers=list(competition.papers.index[own]), cause=cause)
        for cause, own in left.items()
        if own.any()
    ]
    return {
        Decision.ACCEPT: (open & selection.selected) | selection.offered,
        Decision.WAITLIST: waiting,
        Decision.REJECT: out & ~waiting,
    }, noticed
