import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.decisions.competition import Competition
from reviewcal_stan.decisions.round import Round
from reviewcal_stan.decisions.settings import Settings


@pytest.mark.parametrize(
    ("accept", "places"), [(3, 3), ("3", 3), ("25%", 3), ("35%", 4), ("14.9 %", 1), ("100%", 10)]
)
def test_a_share_is_of_the_reviewed_papers_rounded_half_up(accept, places):
    reviews = table_of([(f"p{i}", "x", i + 1) for i in range(10)] + [("none", "x", None)])
    assert (
        Competition.of(reviews, Round().under(Settings.of(accept=accept), "")).pools[0].places
        == places
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"accept": 0.25}, 'write "25%"'),
        ({"accept": 0}, "no place at all"),
        ({"accept": -3}, "neither a count"),
        ({"accept": True}, "neither a count"),
        ({"accept": 121}, "only 120 papers"),
        ({"accept": "101%"}, "at most 100%"),
        ({"accept": "A=3"}, '"B" is left out'),
        ({"accept": "A=3,B=3,C=1"}, 'no track "C"'),
        ({"accept": "A=3,B=3,A=1"}, "given twice"),
        ({"accept": "A=3,B"}, "is not clear"),
        (
            {"accept": 1, "decided": {"P001": "accept", "P002": "accept"}},
            "accept 2 papers, for 1 place",
        ),
        ({"accept": 5, "decided": {"P999": "accept"}}, '"P999"'),
        ({"accept": 5, "discuss": "0.9:0.1"}, "low first"),
        ({"lottery": True}, "give `accept`"),
    ],
)
def test_an_impossible_cut_is_explained(example_fit, options, message):
    with pytest.raises(rc.InputError, match=message):
        example_fit.papers(**options)


@pytest.mark.parametrize("with_fixed", [False, True])
def test_each_tracks_probabilities_sum_to_its_places(example_fit, with_fixed):
    ranked = example_fit.papers()["paper"]
    decided = {ranked.iloc[0]: "reject", ranked.iloc[-1]: "accept"} if with_fixed else None
    papers = example_fit.papers("A=12,B=17", decided=decided, lottery=True)
    totals = papers.assign(won=papers["lottery_result"] == "funded").groupby("track")
    for column in ("p_accept", "lottery_chance", "won"):
        assert totals[column].sum().to_dict() == pytest.approx({"A": 12, "B": 17})
    ends = papers.iloc[[0, -1]]
    assert list(ends["group"]) == (["reject", "accept"] if with_fixed else ["accept", "reject"])
    pd.testing.assert_frame_equal(
        papers, example_fit.papers({"B": 17, "A": 12}, decided=decided, lottery=True)
    )


def test_groups_follow_the_range_to_discuss(example_fit):
    papers = example_fit.papers(30, discuss=(0.3, 0.6))
    assert list(papers["group"] == "discuss") == list(papers["p_accept"].between(0.3, 0.6))
    assert list(papers["group"] == "accept") == list(papers["p_accept"] > 0.6)


def test_expected_wrong_decisions_are_those_counted_in_the_draws(example_fit):
    quality = example_fit.idata.posterior["quality"].stack(sample=("chain", "draw")).to_pandas().T
    chosen = quality.columns.isin(example_fit.papers()["paper"].head(30))
    wrong = ((quality.rank(axis=1, ascending=False) <= 30) != chosen).sum(axis=1).mean()
    assert example_fit.decision(30)["expected_wrong_decisions"] == pytest.approx(wrong, abs=0.01)


def test_the_lottery_repeats_with_its_recorded_seed(example_fit):
    def winners(seed):
        return tuple(example_fit.papers(30, lottery=True, lottery_seed=seed)["lottery_result"])

    assert example_fit.decision(30, lottery=True, lottery_seed=7)["lottery"]["seed"] == 7
    assert winners(7) == winners(7) != winners(8)


def test_twins_get_identical_numbers_and_an_unreviewed_paper_comes_last(uneven):
    table = uneven.to_frame()
    copies = [table[table["paper"] == "p02"].assign(paper=name) for name in ("a twin", "z twin")]
    lost = pd.DataFrame({"paper": ["a lost one"], "reviewer": ["who01"]})
    fit = quiet_fit(rc.read_reviews(pd.concat([table, *copies, lost])))
    at_the_cut = fit.papers().set_index("paper").loc["p02", "rank"]
    papers = fit.papers(at_the_cut, lottery=True).set_index("paper")
    twins = papers.loc[["p02", "a twin", "z twin"]].drop(
        columns=["lottery_result", "lottery_order", "selected"]
    )
    assert len(twins.drop_duplicates()) == 1 and 0 < twins["lottery_chance"].iloc[0] < 1
    last = papers.iloc[-1]
    assert (last.name, last["n_reviews"], last["group"]) == ("a lost one", 0, "")
    assert last["raw_mean":"p_accept"].isna().all()
    assert papers["p_accept"].sum() == pytest.approx(at_the_cut)


def test_flags_show_what_a_probability_hides():
    rng = np.random.default_rng(0)
    scores = {
        f"p{i}": np.clip(rng.integers(1, 6) + rng.integers(-1, 2, 3), 1, 5) for i in range(30)
    }
    scores |= {"disputed": (1, 5, 3), "agreed": (3, 3, 3), "lone": (3,), "unsure": (3, 3, 3)}
    rows = [
        (paper, f"who{(i + n) % 7}", score, 1 if paper == "unsure" else 3)
        for i, (paper, own) in enumerate(scores.items())
        for n, score in enumerate(own)
    ]
    flags = rc.fit(table_of(rows), model="mean").papers().set_index("paper")["flags"]
    expected = ["disagreement; champion", "", "few reviews", "low confidence"]
    assert list(flags[["disputed", "agreed", "lone", "unsure"]]) == expected


def test_the_next_reviews_go_to_papers_in_doubt(example_fit):
    papers = example_fit.papers(30).sort_values("review_priority")
    assert papers["p_accept"].head(5).between(0.35, 0.65).all()
    assert papers["review_gain"].is_monotonic_decreasing


def test_a_tracks_lottery_can_be_audited_and_owes_nothing_to_other_tracks(example_fit):
    tables = [example_fit.papers({"A": a, "B": 12}, lottery=True) for a in (15, 17)]
    first, second = (table[table["track"] == "B"] for table in tables)
    assert list(first["lottery_result"]) == list(second["lottery_result"])
    line = example_fit.decision("A=15,B=12", lottery=True)["lottery"]["draws"][1]["funding_line"]
    covers = (first["lottery_rank_low"] <= line) & (line <= first["lottery_rank_high"])
    assert covers.any() and list(covers) == list(first["lottery_group"] == "lottery")


def test_an_accepted_paper_outside_every_track_is_refused():
    table = pd.concat(
        [rc.example().to_frame(), pd.DataFrame({"paper": ["999"], "reviewer": ["R001"]})]
    )
    with pytest.raises(rc.InputError, match="none of the tracks"):
        rc.fit(rc.read_reviews(table), model="mean").papers("A=10,B=10", decided={"999": "accept"})
