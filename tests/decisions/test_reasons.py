"""After any decisions, each paper's reason is true of it."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit
from hypothesis import Phase, given, settings, strategies as st

import reviewcal_stan as rc
from reviewcal_stan.decisions.results import Results
from reviewcal_stan.decisions.round import Entry, Round
from reviewcal_stan.decisions.settings import Settings
from reviewcal_stan.outputs.appeal import Appeals
from reviewcal_stan.reviews.decision import Decision

PAPERS = 30
IN = {"ACCEPTED", "OFFERED", "BY_RANK", "BY_LOT", "RESERVE", "LEFTOVER", "TIED_IN"}


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.simulate(papers=PAPERS, reviewers=12).reviews, model="bpb", draws=200)


def truth(row, papers, first, limit, threshold):
    """What each reason claims, from the table alone. Under places, every paper costs 1."""
    before, after = papers[: row.turn], papers[row.turn + 1 :]
    undecided = papers[papers["decided"] == ""]
    taken = papers["cost"][papers["selected"] & (papers["decided"] != "")].sum()
    free = limit - papers["cost"][papers["selected"]].sum()
    is_drawn = "lottery_order" in papers
    left = (
        free
        if is_drawn
        else limit - taken - before.query("selected and decided == ''")["cost"].sum()
    )
    was = first.loc[row.Index]
    return {
        "ACCEPTED": row.decided == "accept",
        "REJECTED": row.decided == "reject",
        "WITHDRAWN": row.decided == "withdrawn",
        "WAITING": row.decided == "waitlisted",
        "OFFERED": row.decided == "waitlisted",
        "PASSED_OVER": row.decided == "waitlisted" and row.cost > free,
        "BY_RANK": not is_drawn or (was["selected"] and was["lottery_chance"] == 1),
        "BY_LOT": is_drawn and was["selected"] and was["lottery_chance"] > 0,
        "RESERVE": is_drawn and not was["selected"],
        "LEFTOVER": not before.query("decided == ''")["selected"].all(),
        "OUTRANKED": left < 1 and not after.query("decided == ''")["selected"].any(),
        "LOST": is_drawn and not was["selected"] and 0 < was["lottery_chance"] < 1,
        "BELOW_THRESHOLD": threshold is not None and row.quality <= threshold,
        "TOO_COSTLY": row.cost > left,
        "TOO_WEAK": row.cost <= left < first["cost"].median(),
        "OVERTAKEN": taken > 0 and row.cost > left and row.Index in undecided.index,
        "DISPLACED": is_drawn and row.was_in,
    }


@settings(max_examples=60, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    costs=st.none() | st.lists(st.sampled_from([1, 3, 10, 25]), min_size=PAPERS, max_size=PAPERS),
    lottery=st.booleans(),
    threshold=st.sampled_from([None, None, 5.5]),
    steps=st.lists(st.tuples(st.integers(0, 17), st.sampled_from(list(Decision)[:5])), max_size=12),
)
@pytest.mark.slow
def test_each_reason_is_true(fit, costs, lottery, threshold, steps):
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "cost": costs or 1})
    limit = 70 if costs else 8
    rule = {"budget": limit, "cost": "cost", "details": details} if costs else {"accept": limit}
    results = Results(
        fit, Round().under(Settings.of(**rule, lottery=lottery, threshold=threshold), "")
    )
    first = results.papers.set_index("paper").assign(cost=details.set_index("paper")["cost"])
    was_in = set(results.listed)
    for rank, decision in steps:
        with contextlib.suppress(rc.InputError):  # there is no room
            results = Results(fit, results.round.deciding([Entry("", first.index[rank], decision)]))
            was_in |= set(results.listed)
    papers = results.papers.set_index("paper").sort_values("lottery_order" if lottery else "rank")
    papers = papers.assign(
        decided=papers.get("decided", ""),
        cost=first["cost"],
        turn=np.arange(PAPERS),
        was_in=papers.index.isin(was_in),
        reason=pd.Series(results.reasons, results.table.index),
    )
    assert papers["cost"][papers["selected"]].sum() <= limit
    letters = Appeals(results).letters().set_index("paper")["explanation"]
    for row in papers.itertuples():
        name = row.reason.name
        assert row.selected == (name in IN) and row.reason.sentence in letters[row.Index]
        if name == "DISPLACED" and not row.was_in:  # an action that was reopened may have moved it
            assert any(decision is Decision.REOPEN for _, decision in steps)
        else:
            assert truth(row, papers, first, limit, threshold)[name], row
