"""Settling many papers at once, the waitlist, and what stays true to the end."""

import re

import pandas as pd
import pytest
from helpers import (
    TIES,
    decided_in,
    despite,
    listed_in,
    papers_in,
    quiet_fit,
    refusal_of,
    rows_of,
    said_by,
    summary_in,
    table_of,
)

import reviewcal_stan as rc


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path, accept=30)
    return tmp_path


def test_two_steps_finish_a_meeting_and_one_undo_takes_each_back(out):
    before = papers_in(out)
    clear = {
        p: "accept" if c > 0.9 else "reject"
        for p, c in before["p_accept"].items()
        if not 0.1 <= c <= 0.9
    }
    said_by("settle", out, "clear")
    assert decided_in(out) == clear
    assert "the list is final" in said_by("settle", out, "rest", "--waitlist", 3)
    assert list(papers_in(out)["decided"]) == ["accept"] * 30 + ["waitlisted"] * 3 + ["reject"] * 87
    assert "nothing to settle" in said_by("settle", out, "rest")
    said_by("record", out, "undo")
    assert decided_in(out) == clear
    rc.record(out, "undo")
    pd.testing.assert_frame_equal(papers_in(out), before)
    assert "step rest" in refusal_of(out, "settle", out, "clear", "--waitlist", 3)


def test_what_describes_the_reviews_is_the_same_at_the_end(out):
    def verdict():
        page = (out / "report.html").read_text("utf-8")
        names = "groups verdict verdict_text places_changed_from_raw_mean expected_wrong_decisions"
        figures = [summary_in(out)[name] for name in names.split()]
        return (
            figures,
            page.split("Calibration: ")[1].split("</section>")[0],
            list(rows_of(page)["above"]),
        )

    first = verdict()
    rc.record(out, dict.fromkeys(listed_in(out), "accept"))
    assert verdict() == first and first[0][3] > 0 and first[2] == [True] * 30 + [False] * 90


def test_the_comparison_with_raw_means_moves_no_more_papers_in_than_the_list_has(fit, tmp_path):
    papers = fit.papers().set_index("paper")
    costly = papers["raw_rank"][:6].idxmax()  # which raw means reach too late to afford
    cost = pd.Series(1, papers.index).mask(papers.index == costly, 25)
    fit.export(tmp_path, budget=30, cost="cost", details=cost.rename("cost").reset_index())
    said = said_by("decide", tmp_path, "--verbose")
    up, down = map(int, re.search(r"moves (\d+) papers? above the cut, and (\d+)", said).groups())
    assert up <= len(listed_in(tmp_path)) < down


@despite(TIES, "These are left")
def test_few_reviews_are_never_clear_and_a_tie_or_no_review_is_left_to_the_chair(tmp_path):
    scores = {"a": 10, "b": 9, "t1": 6, "t2": 6, "y": 2, "z": 1}
    rows = [(p, f"r{r}", s - (r == 0) * (s > 1)) for p, s in scores.items() for r in range(4)]
    rows += [("lone", "r1", 1), ("none", "r1", None)]
    quiet_fit(table_of(rows, scale="1:10"), model="bpb").export(tmp_path, accept=3)
    papers = rc.settle(tmp_path, "clear").set_index("paper")
    assert papers["p_accept"]["lone"] < 0.1 and papers["group"]["lone"] == "discuss"
    assert decided_in(tmp_path) == {"a": "accept", "b": "accept", "y": "reject", "z": "reject"}
    said = said_by("settle", tmp_path, "rest")
    assert 'tied at the cut: "t1", "t2"' in said and 'no review: "none"' in said
    assert set(papers.index) - set(decided_in(tmp_path)) == {"t1", "t2", "none"}


@pytest.mark.parametrize("lottery", [False, True])
def test_a_freed_place_goes_to_the_first_who_waits_before_any_undecided(fit, tmp_path, lottery):
    fit.export(tmp_path, accept=30, lottery=lottery)
    order = papers_in(tmp_path).sort_values("lottery_order" if lottery else "rank").index
    rc.record(tmp_path, dict.fromkeys(order[:29], "accept"))
    rc.record(tmp_path, {order[40]: "waitlist"})
    rc.record(tmp_path, {order[29]: "waitlist"})
    assert not lottery or listed_in(tmp_path) == {*order[:29], order[40]}
    assert lottery or listed_in(tmp_path) == {*order[:29], order[30]}
    rc.record(tmp_path, dict.fromkeys(listed_in(tmp_path) - set(order[:29]), "accept"))
    held = listed_in(tmp_path)
    said = said_by("record", tmp_path, "withdraw", order[0])
    assert f"Proposed from the waitlist: {order[29]}." in said
    assert listed_in(tmp_path) == held - {order[0]} | {order[29]}
    assert papers_in(tmp_path)["p_accept"].sum() == pytest.approx(30)


@pytest.mark.parametrize("lottery", [False, True])
def test_freed_money_says_who_was_passed_over(fit, tmp_path, lottery):
    cost = pd.Series(10, fit.reviews.papers.index, name="cost")
    rule = {"budget": 300, "cost": "cost", "lottery": lottery}
    papers = fit.papers(**rule, details=cost.reset_index()).set_index("paper")
    order = papers.sort_values("lottery_order" if lottery else "rank").index
    cost[order[30]] = 15
    fit.export(tmp_path, **rule, details=cost.reset_index())
    rc.settle(tmp_path, "rest", waitlist=3)
    assert listed_in(tmp_path) == set(order[:30])
    said = said_by("record", tmp_path, "withdraw", order[0])
    assert f"from the waitlist: {order[31]}." in said and f"for cost: {order[30]}." in said
    assert "passed over" in said_by("explain", tmp_path, order[30])
    assert "final" in said_by("record", tmp_path, "accept", order[31])
    assert "came on from the waitlist" in said_by("explain", tmp_path, order[31])


def test_a_letter_keeps_the_rules_reason_for_a_rejection(fit, tmp_path):
    best = fit.papers()["paper"][0]
    cost = pd.Series(10, fit.reviews.papers.index, name="cost")
    fit.export(
        tmp_path, budget=300, cost="cost", details=cost.mask(cost.index == best, 301).reset_index()
    )
    rc.settle(tmp_path, "rest")
    assert "more than the money that was left" in said_by("explain", tmp_path, best)


def test_accepting_a_paper_again_takes_back_the_place_that_it_freed(out):
    ranked = papers_in(out).index
    for rank, decision in ((0, "accept"), (60, "waitlist"), (0, "reject"), (0, "accept")):
        rc.record(out, {ranked[rank]: decision})
    assert listed_in(out) == set(ranked[:30])


def test_each_pool_has_its_own_waitlist_and_more_places_reach_it(fit, tmp_path):
    fit.export(tmp_path, accept="A=10,B=12")
    papers = rc.settle(tmp_path, "rest", waitlist=2).query("decided == 'waitlisted'")
    assert sorted(zip(papers["track"], papers["track_rank"], strict=True)) == [
        ("A", 11),
        ("A", 12),
        ("B", 13),
        ("B", 14),
    ]
    said_by("decide", tmp_path, "--accept", "A=11,B=12")
    waiting = papers_in(tmp_path).query("decided == 'waitlisted' and selected")
    assert waiting[["track", "track_rank"]].to_numpy().tolist() == [["A", 11]]
