"""A draw is made once, and whatever follows goes down its order."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import listed_in, papers_in, quiet_fit, quietly, refusal_of, said_by, summary_in

import reviewcal_stan as rc

ROOT = Path(__file__).parents[2]
RULE = {"budget": {"A": 300, "B": 250}, "cost": "cost", "lottery": True}


def fitted(table, **options):
    return quiet_fit(rc.read_reviews(table, scale=(1, 10)), **{"model": "bpb"} | options)


@pytest.fixture(scope="module")
def table():
    table = rc.example().to_frame()
    return table.assign(cost=np.repeat(np.resize([25, 3, 10, 40, 2, 7, 60], 120), 3))


@pytest.fixture(scope="module")
def fit(table):
    return fitted(table[3:])


@pytest.fixture(scope="module")
def refit(table):
    """With a corrected score, and a late paper that beats all others."""
    table = table.copy()
    table.loc[[0, 1, 2, 100], "score"] = 10, 10, 10, 1
    return fitted(table, seed=2)


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path / "out", **RULE)
    return tmp_path / "out"


def audit(folder, monkeypatch):
    monkeypatch.chdir(folder)
    code = re.search(
        r"```python\n(import hashlib.*?)```", (ROOT / "docs/decisions.md").read_text("utf-8"), re.S
    )
    exec(code[1], names := {})
    return names


def test_a_refit_moves_nothing_and_a_late_paper_goes_last(out, refit, capsys):
    before, draw = papers_in(out), summary_in(out)["lottery"]
    refit.export(out)
    after, track = papers_in(out), papers_in(out)["track"]["P001"]
    assert listed_in(out) == set(before.query("selected").index)
    assert summary_in(out)["lottery"] == draw and "the draw" in capsys.readouterr().err
    for column in ("lottery_order", "lottery_result"):
        assert after[column].drop("P001").to_dict() == before[column].to_dict()
    assert after["p_accept"]["P001"] > 0.9
    assert after["lottery_order"]["P001"] == (after["track"] == track).sum()
    assert "a new one would have other entrants" in " ".join(summary_in(out)["notes"])
    winner = next(p for p in draw["draws"][0]["drawn"] if p in draw["draws"][0]["awards"])
    assert "It won the draw" in said_by("explain", out, winner)
    assert set(refit.papers(**RULE).query("selected")["paper"]) != listed_in(out)


def test_a_point_estimate_goes_down_the_same_order(out, table):
    before = listed_in(out)
    fitted(table[3:], model="mean", method="auto").export(out)
    assert listed_in(out) == before


def test_a_share_stays_the_count_that_was_drawn_for(fit, table, tmp_path):
    fit.export(tmp_path, accept="25%", lottery=True)
    before = listed_in(tmp_path)
    gone = sorted(set(fit.reviews.paper_ids) - before)[:10]
    fitted(table[3:][lambda rows: ~rows["paper"].isin(gone)]).export(tmp_path)
    assert listed_in(tmp_path) == before and summary_in(tmp_path)["places"] == 30


def test_a_larger_budget_takes_no_award_and_a_smaller_one_names_the_last_in_the_order(out):
    for _ in range(3):
        said_by("record", out, "withdraw", min(listed_in(out)))
    before = listed_in(out)
    said_by("decide", out, "--budget=A=317,B=263")
    assert listed_in(out) > before
    held = papers_in(out).query("selected and track == 'A'").sort_values("lottery_order")
    said = said_by("decide", out, f"--budget=A={held['cost'].sum() - 1},B=263")
    assert set(held.index) - listed_in(out) == {held.index[-1]}
    assert re.search(f'Check: .*smaller budget have taken.*: "{held.index[-1]}"', said)


@pytest.mark.parametrize("flag", ["--lottery-seed=5", "--forget=lottery", "--budget=550"])
def test_another_draw_must_be_asked_for_and_an_auditor_can_check_them_all(
    out, refit, flag, monkeypatch
):
    first, before = summary_in(out)["lottery"], listed_in(out)
    assert "add --redraw" in refusal_of(out, "decide", out, flag)
    said = said_by("decide", out, flag, "--redraw")
    assert (
        all(f'"{paper}"' in said for paper in before - listed_in(out)) and "now have none" in said
    )
    quietly(refit.export, out)
    assert summary_in(out)["earlier_draws"] == [first]
    assert (summary_in(out)["lottery"] is None) == (flag == "--forget=lottery")
    assert len(audit(out, monkeypatch)["lotteries"]) == 2 - (flag == "--forget=lottery")


def test_the_seed_comes_from_the_scores_whatever_the_order_of_the_rows(table, tmp_path):
    def seed(table):
        table.to_csv(tmp_path / "in.csv", index=False)
        fit = quiet_fit(rc.read_reviews(tmp_path / "in.csv"), model="bpb", draws=20)
        draw = quietly(fit.decision, 30, lottery=True)["lottery"]
        assert draw["seed"] == int(draw["reviews_sha256"][:12], 16)
        return draw["seed"]

    changed = table.assign(score=table["score"].mask(table.index == 5, 1.5))
    assert seed(table) == seed(table[::-1]) != seed(changed)


def test_an_older_store_without_the_draw_stops_and_the_draw_is_taken_back(fit, refit, tmp_path):
    fit.export(tmp_path, **RULE | {"lottery": None})
    older = (tmp_path / "round.sqlite").read_bytes()
    fit.export(tmp_path, lottery=True)
    refit.export(tmp_path)
    before, draw = listed_in(tmp_path), summary_in(tmp_path)["lottery"]
    (tmp_path / "round.sqlite").write_bytes(older)
    assert "has a draw that round.sqlite lacks" in refusal_of(tmp_path, "decide", tmp_path)
    (tmp_path / "round.sqlite").unlink()
    said_by("decide", tmp_path)
    assert listed_in(tmp_path) == before and summary_in(tmp_path)["lottery"] == draw


@pytest.mark.parametrize("lottery", [False, True])
@pytest.mark.parametrize("lower_is_better", [False, True])
def test_leftover_money_reaches_a_cheap_paper_near_the_cut_and_not_the_worst(
    lottery, lower_is_better, tmp_path
):
    table = rc.example().to_frame()
    table["score"] = 11 - table["score"] if lower_is_better else table["score"]
    fit = quiet_fit(rc.read_reviews(table, lower_is_better=lower_is_better), model="bpb")
    ranked = list(fit.papers()["paper"])
    near, worst = ranked[25], ranked[-1]
    details = pd.DataFrame(
        {"paper": ranked, "cost": [5 if p in (near, worst) else 100 for p in ranked]}
    )
    fit.export(tmp_path, budget=1012, cost="cost", details=details, lottery=lottery)
    papers = papers_in(tmp_path)
    assert papers["selected"][near] and papers["p_accept"][near] == 1
    assert not papers["selected"][worst] and papers["p_accept"][worst] == 0
    assert not lottery or papers["lottery_chance"][worst] == 0
    assert "7 free. What is free would pay only for papers that are clearly below" in said_by(
        "decide", tmp_path
    )
    assert "goes to no paper that is clearly below" in said_by("explain", tmp_path, worst)
    said_by("decide", tmp_path, f"--threshold={10 if lower_is_better else 1}")
    assert listed_in(tmp_path) == {*papers.query("selected").index, worst}
    assert "not for its rank" in said_by("explain", tmp_path, worst)
