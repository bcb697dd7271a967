"""The list, thresholds, budgets, and the side table of details."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import TIES, despite, pool_of, quiet_fit, table_of, uneven_reviews

import reviewcal_stan as rc
from reviewcal_stan.decisions.chances import Orders
from reviewcal_stan.readers.tables.money import parse_amounts


def with_column(fit, **columns):
    return pd.DataFrame({"paper": fit.reviews.paper_ids, **columns})


def test_the_list_goes_by_rank_within_each_track_and_respects_decisions(example_fit):
    papers = example_fit.papers("A=5,B=20")
    assert list(papers["track_rank"]) == list(papers.groupby("track").cumcount() + 1)
    assert list(papers["selected"]) == list(
        papers["track_rank"] <= papers["track"].map({"A": 5, "B": 20})
    )
    order = list(papers["paper"][papers["track"] == "A"])
    again = example_fit.papers("A=5,B=20", decided={order[0]: "reject", order[-1]: "accept"})
    assert list(again["paper"][again["selected"] & (again["track"] == "A")]) == [
        *order[1:5],
        order[-1],
    ]


@despite(TIES)
def test_a_tie_at_the_cut_is_flagged_and_the_places_are_kept():
    reviews = table_of(
        [(p, who, s) for p, s in zip("abcd", (9, 5, 5, 1), strict=True) for who in "xy"]
    )
    fit = rc.fit(reviews, model="mean")
    assert list(fit.papers(2)["selected"]) == [True, True, False, False]
    assert list(fit.papers(2)["flags"].str.contains("tied at the cut")) == [
        False,
        True,
        True,
        False,
    ]
    assert "goes by id" in fit.decision(2)["notes"][0]


@pytest.mark.parametrize("lower", [False, True])
def test_a_threshold_is_counted_in_the_draws_alone_or_with_a_quota(uneven, lower):
    fit = quiet_fit(rc.read_reviews(uneven.to_frame(), lower_is_better=lower), model="bpb")
    merit = fit.idata.posterior["quality"].stack(sample=("chain", "draw")).to_pandas().T * (
        1 - 2 * lower
    )
    passes, best = merit > 5.5 * (1 - 2 * lower), merit.rank(axis=1, ascending=False) <= 25
    for accept, expected in ((None, passes), (25, passes & best)):
        papers = fit.papers(accept, threshold=5.5).set_index("paper").sort_index()
        twins = fit.reviews.design.twins
        np.testing.assert_allclose(
            papers["p_accept"], expected.mean().groupby(twins).transform("mean"), atol=1e-3
        )
        assert list(papers["selected"]) == list(
            ((papers["quality"] < 5.5) == lower) & (papers["rank"] <= (accept or 60))
        )


def test_a_budget_passes_over_what_no_longer_fits():
    pool = pool_of(5, budget=1.0, cost=np.array([0.7, 0.5, 0.1, 0.3, 0.2]))
    assert pool.choose(np.array([5.0, 4, 3, 2, 1])).tolist() == [1, 0, 1, 0, 1]
    assert pool.choose(np.array([1.0, 5, 2, 4, 3])).tolist() == [0, 1, 0, 1, 1]
    rng = np.random.default_rng(0)
    cost, merit = rng.lognormal(0, 2, 40).round(2), rng.normal(size=(50, 40))
    pool = pool_of(40, budget=30.0, cost=cost)
    chosen = np.array([pool.choose(row) for row in merit])
    assert list(Orders(pool, merit).chances(pool)) == list(chosen.mean(axis=0))
    for row, found in zip(merit, chosen, strict=True):
        left = 30.0
        for paper in np.argsort(-row):
            assert found[paper] == (cost[paper] <= left + 1e-9)
            left -= cost[paper] * found[paper]


@pytest.mark.parametrize("lottery", [False, True])
def test_equal_costs_give_a_quotas_probabilities_and_list(example_fit, lottery):
    details = with_column(example_fit, amount="€1,500")
    ours = example_fit.papers(
        budget="A=21,000,B=24,999", cost="amount", details=details, lottery=lottery
    )
    quota = example_fit.papers("A=14,B=16", lottery=lottery)
    assert list(ours["p_accept"]) == list(quota["p_accept"])
    assert list(ours["selected"]) == list(quota["selected"])
    spending = example_fit.decision(budget={"A": 21000, "B": 24999}, cost="amount", details=details)
    assert spending["budget_by_track"]["B"] == {"amount": 24999, "spent": 24000, "left": 999}


def test_costs_and_budgets_come_from_the_reviews_and_survive_saving(tmp_path):
    table = rc.example().to_frame()
    table["Amount asked"] = table["paper"].str[1:].astype(int) * 100
    table["pot"] = table["track"].map({"A": 50_000, "B": 70_000})
    quiet_fit(rc.read_reviews(table), model="bpb").save(tmp_path / "fit.nc")
    options = {"budget": "pot", "cost": "amount", "lottery": True, "decided": {"P120": "accept"}}
    with pytest.warns(UserWarning, match="taken the awards"):
        papers = rc.load(tmp_path / "fit.nc").papers(**options)
    spent = papers[papers["selected"]].groupby("track")["cost"].sum()
    assert 49_000 < spent["A"] <= 50_000 and 69_000 < spent["B"] <= 70_000
    assert papers.set_index("paper").loc["P120", "selected"]


@pytest.mark.parametrize(
    ("texts", "amounts"),
    [
        (["€12,000", "€950"], [12000, 950]),
        (["12.000,50 EUR", "1.200"], [12000.5, 1200]),
        (["CHF 12'000.-", "CHF 1 500.50"], [12000, 1500.5]),
        (["1.200", "0.75"], [1.2, 0.75]),
        (["1,20,000", "5"], [120000, 5]),
    ],
)
def test_money_as_people_write_it(texts, amounts):
    assert list(parse_amounts(dict(enumerate(texts)), str).values()) == amounts


@pytest.mark.parametrize(
    ("options", "amount", "message"),
    [
        ({"budget": 9, "cost": "amount"}, "12.000", "decimal point or a thousands separator"),
        ({"budget": 9, "cost": "amount"}, "12k", '"12k" is not an amount'),
        ({"budget": 9, "cost": "amount"}, ["$1", "€1"] * 60, "several currencies"),
        ({"budget": 9, "cost": "amount"}, [1] * 119 + [None], 'no amount for 1 paper.*"P120"'),
        ({"budget": 9, "cost": "price"}, 1, 'no column "price"'),
        ({"budget": -9, "cost": "amount"}, 1, "not an amount"),
        ({"budget": 9, "cost": "amount", "decided": {"P001": "accept"}}, 10, "1.00 short"),
        ({"budget": 9}, 1, "go together"),
        ({"threshold": 60}, 1, "must be a score"),
        ({"threshold": 6, "lottery": True}, 1, "needs a limit"),
        ({"accept": ">=4"}, 1, "use `threshold`"),
        ({"accept": "3.5"}, 1, "use `threshold`"),
    ],
)
def test_an_unusable_rule_is_explained(example_fit, options, amount, message):
    with pytest.raises(rc.InputError, match=message):
        example_fit.papers(**options, details=with_column(example_fit, amount=amount))


def test_details_add_tracks_of_any_name_and_name_the_ids_that_match_nothing(example_fit):
    details = with_column(example_fit, Track=["P=NP", "Vision, 3D"] * 60, Title="New")
    details.loc[120] = "P999", "P=NP", "Lost"
    with pytest.warns(UserWarning, match='1 paper not among the reviews: "P999"'):
        papers = example_fit.papers("P=NP=4, Vision, 3D=6", details=details)
    assert papers.groupby("track")["selected"].sum().to_dict() == {"P=NP": 4, "Vision, 3D": 6}
    assert set(papers["title"]) == {"New"}
    with pytest.raises(rc.InputError, match="None match"):
        example_fit.papers(3, details=details.assign(paper=details.index))


def test_places_per_track_are_advised_only_where_they_were_not_given():
    table = uneven_reviews(papers=33, reviewers=15, panels=3).to_frame()
    table["track"] = table["paper"].str[1:].astype(int) % 3
    fit = quiet_fit(rc.read_reviews(table), model="bpb")
    with pytest.warns(UserWarning, match='3 panels share.*accept={"0": 3, "1": 3, "2": 3}'):
        fit.decision(9)
    for accept in ("0=3,1=3,2=3", None):
        assert "keep them apart" not in json.dumps([fit.summary(), fit.decision(accept)])
