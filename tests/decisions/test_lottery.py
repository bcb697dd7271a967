"""One order is drawn, and decisions apply on top of it."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import pool_of

import reviewcal_stan as rc
from reviewcal_stan.decisions.lottery import FundingLine

ROOT = Path(__file__).parents[2]
WINNERS = [
    ["P001", "P004", "P005"],
    ["P001", "P005", "P007"],
    ["P001", "P004", "P007"],
    ["P001", "P004", "P007"],
    ["P001", "P004", "P006"],
    ["P001", "P006", "P007"],
]
DRAW = {"accept": "A=14,B=16", "lottery": True, "lottery_seed": 7}
COLUMNS = ["lottery_group", "lottery_chance", "lottery_result", "lottery_order", "selected"]


def line_of(quality, **limit):
    pool = pool_of(quality.shape[1], **limit)
    return FundingLine.of(pool, quality, pool.field)


def lottery_of(quality, **limit):
    return line_of(quality, **limit).draw(0)


def test_the_group_is_those_whose_interval_covers_the_line():
    quality = np.random.default_rng(0).normal([9, 5, 5, 5, 5, 1], 0.3, (4000, 6))
    lottery = lottery_of(quality, places=3)
    assert line_of(quality, places=3).rank == pytest.approx(3.5, abs=0.05)
    assert list(lottery.chance(lottery.pool.fixed)) == [1, 0.5, 0.5, 0.5, 0.5, 0]


def test_a_group_no_larger_than_its_places_is_funded_without_a_draw():
    lottery = lottery_of(np.random.default_rng(0).normal([9, 5, 5, 1], 0.3, (4000, 4)), places=3)
    assert list(lottery.chance(lottery.pool.fixed)) == [1, 1, 1, 0]


def test_chances_always_add_up_to_the_places():
    rng = np.random.default_rng(0)
    for _ in range(100):
        quality = rng.normal(size=8) + rng.standard_cauchy((60, 8)) * rng.uniform(0, 1, 8)
        lottery = lottery_of(quality, places=(places := rng.integers(0, 9)))
        chance = lottery.chance(lottery.pool.fixed)
        assert chance.sum() == pytest.approx(places) and 0 <= chance.min() <= chance.max() <= 1


@pytest.mark.parametrize(
    "limit", [{"places": 3}, {"budget": 9.0, "cost": np.array([3.0, 1, 2, 4, 5, 1])}]
)
@pytest.mark.parametrize("rejected", [[], [2]])
def test_each_wins_as_often_as_its_chance_says(limit, rejected):
    quality = np.random.default_rng(0).normal([9, 5, 5, 5, 5, 1], 0.3, (4000, 6))
    lottery, fixed = lottery_of(quality, **limit), np.full(6, np.nan)
    fixed[rejected] = 0
    line = line_of(quality, **limit)
    wins = np.array([line.draw(seed).funded(fixed) for seed in range(3000)])
    assert len(line.entrants) == 4 and len(np.unique(wins, axis=0)) > 1
    np.testing.assert_allclose(wins.mean(axis=0), lottery.chance(fixed), atol=0.03)
    assert (wins @ limit["cost"]).max() <= 9 if "cost" in limit else set(wins.sum(axis=1)) == {3}


@pytest.fixture(scope="module")
def drawn(example_fit):
    return example_fit.papers(**DRAW).set_index("paper")


def entrants(papers, result):
    own = papers[(papers["track"] == "A") & (papers["lottery_group"] == "lottery")]
    return own[own["lottery_result"] == result].sort_values("lottery_order").index


def test_confirming_a_result_changes_nobody(example_fit, drawn):
    everyone = dict(zip(drawn.index, drawn["selected"], strict=True))
    for decided in (
        {entrants(drawn, "funded")[0]: "accept"},
        {entrants(drawn, "not funded")[0]: "reject"},
        everyone,
    ):
        again = example_fit.papers(**DRAW, decided=decided).set_index("paper")
        pd.testing.assert_frame_equal(again[COLUMNS], drawn[COLUMNS])


@pytest.mark.parametrize("word", ["reject", "Withdrawn"])
def test_a_winner_who_declines_lets_in_the_next_in_order(example_fit, drawn, word):
    winner, reserve = entrants(drawn, "funded")[0], entrants(drawn, "not funded")[0]
    again = example_fit.papers(**DRAW, decided={winner: word}).set_index("paper")
    assert set(drawn.index[again["selected"] != drawn["selected"]]) == {winner, reserve}
    assert list(again["lottery_order"]) == list(drawn["lottery_order"])
    assert again["lottery_chance"].sum() == pytest.approx(30)


def test_a_paper_withdrawn_beforehand_enters_no_draw(example_fit, drawn):
    gone = entrants(drawn, "funded")[0]
    details = pd.DataFrame(
        {"paper": drawn.index, "status": np.where(drawn.index == gone, "Withdrawn", "")}
    )
    papers = example_fit.papers(**DRAW, details=details).set_index("paper")
    assert pd.isna(papers.loc[gone, "lottery_order"]) and papers["selected"].sum() == 30
    assert list(papers.loc[gone, ["p_accept", "lottery_chance", "selected"]]) == [0, 0, False]
    draws = example_fit.decision(**DRAW, details=details)["lottery"]["draws"]
    assert gone not in json.dumps(
        [[draw[part] for part in ("above", "drawn", "below")] for draw in draws]
    )


def test_an_auditor_repeats_the_draw_with_the_documented_lines(
    example_fit, drawn, tmp_path, monkeypatch
):
    example_fit.export(tmp_path, **DRAW)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(
        re.search(
            r"```python\n(import hashlib.*?)```",
            (ROOT / "docs/decisions.md").read_text("utf-8"),
            re.S,
        )[1],
        names,
    )
    last = drawn[drawn["track"] == "B"].sort_values("lottery_order")
    assert names["order"] == list(last.index)
    assert names["order"][:16] == list(last.index[last["selected"]])


def test_a_saved_fit_and_a_seed_give_the_winners_of_the_first_release():
    with pytest.warns(rc.ConvergenceWarning):
        fit = rc.load(ROOT / "tests/fixtures/format-1-hierarchical.nc")
        tables = [fit.papers(3, lottery=True, lottery_seed=seed) for seed in range(6)]
    assert [sorted(table["paper"][table["selected"]]) for table in tables] == WINNERS
