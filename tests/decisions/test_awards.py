"""An award that was drawn is held."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from helpers import pool_of, quiet_fit
from hypothesis import given, settings, strategies as st

import reviewcal_stan as rc
from reviewcal_stan.decisions.lottery import FundingLine
from reviewcal_stan.decisions.results import Results
from reviewcal_stan.decisions.round import Entry, Round
from reviewcal_stan.decisions.settings import Settings
from reviewcal_stan.reviews.decision import Decision


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.simulate(papers=40, reviewers=15, tracks=2).reviews, model="bpb")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([1, 2, 3, 10, 25, 40.5]), min_size=40, max_size=40),
    st.integers(20, 150),
    st.permutations(range(40)),
    st.lists(st.sampled_from(["withdraw", "reject"]), min_size=25, max_size=25),
)
@pytest.mark.slow
def test_under_any_withdrawals_and_rejections_nobody_else_loses_and_no_budget_is_overspent(
    fit, costs, budget, order, decisions
):
    ids, track = fit.reviews.papers.index, fit.reviews.papers["track"].to_numpy()
    details = pd.DataFrame({"paper": ids, "cost": costs})
    budgets, costs = {"A": budget, "B": 60}, np.array(costs, float)
    rule = Settings.of(
        budget=budgets, cost="cost", details=details, lottery=True, lottery_seed=budget
    )
    now = Results(fit, Round().under(rule, ""))
    for paper, decision in zip(order, decisions, strict=False):
        held, entry = now.selected, Entry("", ids[paper], Decision(decision))
        now = Results(fit, now.round.deciding([entry]), now)
        assert set(np.flatnonzero(held & ~now.selected)) <= {paper} and not now.selected[paper]
        for (name, amount), pool in zip(budgets.items(), now.competition.pools, strict=True):
            left = amount - costs[now.selected & (track == name)].sum()
            waiting = ~now.selected & (track == name) & np.isnan(pool.fixed)
            needed = np.where(pool.weak, np.maximum(costs, np.median(costs[track == name])), costs)
            assert 0 <= left < needed[waiting].min(initial=np.inf)


@pytest.fixture
def lottery():
    """In this order, for 10: the first, third and fourth win, and the costly second does not."""
    papers, cost = np.arange(5), np.array([4.0, 9, 3, 3, 4])
    pool = pool_of(5, budget=10.0, cost=cost)
    return FundingLine.of(pool, -papers[None] * np.ones((10, 1)), papers).draw(0)


def test_freed_money_goes_to_the_next_in_line_who_fits(lottery):
    assert list(np.flatnonzero(lottery.winners)) == [0, 2, 3]
    funded, _ = lottery.awards([(0, 0, Decision.WITHDRAW)])
    assert list(np.flatnonzero(funded)) == [2, 3, 4]


def test_an_acceptance_takes_the_money_of_the_last_in_the_order(lottery):
    funded, _ = lottery.awards([(0, 4, Decision.ACCEPT)])
    assert list(np.flatnonzero(funded)) == [0, 4]


def test_a_winner_who_loses_to_an_acceptance_is_named_and_an_undo_gives_it_back(fit, tmp_path):
    fit.export(tmp_path, accept=10, lottery=True)
    drawn = fit.papers(10, lottery=True).sort_values("lottery_order")["paper"].to_numpy()
    with pytest.warns(UserWarning, match=f'taken the awards.*"{drawn[9]}"'):
        rc.record(tmp_path, {drawn[-1]: "accept"})
    papers = rc.record(tmp_path, {drawn[-1]: "reopen"})
    assert set(papers["paper"][papers["selected"]]) == set(drawn[:10])


@pytest.fixture(scope="module")
def rule(fit):
    costs = np.resize([25, 3, 10, 40, 2, 7], 40)
    details = pd.DataFrame({"paper": fit.reviews.papers.index, "cost": costs})
    return {"budget": 150, "cost": "cost", "details": details, "lottery": True}


def listed(papers):
    return set(papers["paper"][papers["selected"]])


def test_deciding_a_paper_again_takes_no_award(fit, rule):
    drawn = Results(fit, Round().under(Settings.of(**rule), ""))
    for papers in permutations(drawn.listed[:8], 2):
        round, lists = drawn.round, []
        for paper in (*papers, papers[0]):
            round = round.deciding([Entry("", paper, Decision.WITHDRAW)])
            lists.append(list(Results(fit, round, drawn).listed))
        assert lists[1] == lists[2]


def test_giving_papers_csv_back_takes_no_award(fit, rule, tmp_path):
    fit.export(tmp_path, **rule)
    for paper in sorted(listed(fit.papers(**rule)))[:4]:
        papers = rc.record(tmp_path, {paper: "withdraw"})
    fit.export(tmp_path, decided=tmp_path / "papers.csv", **rule)
    assert listed(pd.read_csv(tmp_path / "papers.csv")) == listed(papers)
