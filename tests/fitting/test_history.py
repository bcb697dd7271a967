"""Earlier rounds. All data is simulated."""

import json
import re
import shlex
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import assert_agree, quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.cli.program import run
from reviewcal_stan.fitting.history import of_history, with_history
from reviewcal_stan.support import Edge

PEOPLE = np.array([f"who{n}" for n in range(15)])
BIAS = np.linspace(-1.5, 1.5, len(PEOPLE))


def a_round(papers, seed, mean=5.5, prefix=""):
    rng = np.random.default_rng(seed)
    who = np.concatenate([rng.choice(len(PEOPLE), 2, replace=False) for _ in range(papers)])
    paper = np.repeat(np.arange(papers), 2)
    score = rng.normal(mean, 1, papers)[paper] + BIAS[who] + rng.normal(0, 0.7, len(who))
    return pd.DataFrame(
        {
            "paper": [f"{prefix}{n}" for n in paper],
            "reviewer": PEOPLE[who],
            "score": np.clip(score.round(), 1, 10),
            "confidence": rng.integers(1, 6, len(who)),
        }
    )


def read(table, **options):
    return rc.read_reviews(table, **{"scale": "1:10", "no_confidence": True} | options)


PAST, NOW = a_round(120, 1), a_round(30, 2, mean=6.5)


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(read(NOW), history=read(PAST))


ADDITIVE = {"prior": {"stretch_sd": 0}}  # so that a bias is the same at any score


@pytest.fixture(scope="module")
def additive():
    return quiet_fit(read(NOW), history=read(PAST), **ADDITIVE)


def test_biases_are_those_of_the_rounds_stacked_by_hand(additive):
    fit, both = additive, pd.concat([NOW, PAST.assign(paper="old" + PAST["paper"])])
    stacked = quiet_fit(read(both), **ADDITIVE)
    ours, theirs = (each.reviewers().set_index("reviewer") for each in (fit, stacked))
    for column in ("bias", "bias_sd", "tendency"):
        pd.testing.assert_series_equal(ours[column], theirs[column][ours.index], atol=0.05)
    assert (ours["n_reviews"] + ours["n_earlier_reviews"]).equals(theirs["n_reviews"][ours.index])
    weights = [each.calibrated_reviews()["weight"][: len(NOW)] for each in (fit, stacked)]
    np.testing.assert_allclose(*weights, atol=0.01)


@pytest.mark.slow
def test_a_stronger_round_moves_the_qualities_and_not_the_biases(additive):
    fit, lower = additive, read(NOW.assign(score=NOW["score"] - 1))
    weaker = quiet_fit(lower, history=read(PAST), **ADDITIVE)
    np.testing.assert_allclose(weaker.reviewers()["bias"], fit.reviewers()["bias"], atol=0.05)
    assert (fit.estimates.quality - weaker.estimates.quality).mean() == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_nuts_agrees(fit):
    assert_agree(fit.draws, quiet_fit(fit.reviews, method="nuts").draws, places=8)


def test_only_the_current_papers_are_counted_or_shared(tmp_path):
    fit = quiet_fit(read(NOW), history=read(a_round(120, 1, prefix="secret")))
    assert fit.summary()["n_papers"] == len(fit.papers()) == 30
    assert fit.papers(8)["p_accept"].sum() == pytest.approx(8)
    assert fit.predictive(draws=50)["log_likelihood"].sizes["review"] == 60
    for path in fit.export(tmp_path, accept=8):
        assert (b"secret" in path.read_bytes()) == (path.name == "fit.nc")


def test_the_last_fit_holds_every_round_and_none_counts_twice(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    PAST.to_csv(tmp_path / "past.csv", index=False)
    pd.testing.assert_frame_equal(rc.load(tmp_path / "fit.nc").reviewers(), fit.reviewers())
    given = [tmp_path / "fit.nc", tmp_path / "past.csv", read(NOW[:-1]), fit]
    assert "300 reviews from 2 earlier rounds" in repr(with_history(read(a_round(9, 3)), given))
    assert "240 reviews from 1 earlier round," in repr(with_history(read(NOW), given))
    assert "counts once" in repr(with_history(read(NOW), read(NOW)))


@pytest.mark.parametrize("method", ["gibbs", "map"])
@pytest.mark.slow
def test_one_manuscript_borrows_the_spread_of_quality(method):
    def judged(*people):
        table = pd.DataFrame({"paper": "0", "reviewer": people, "score": 6})
        return quiet_fit(rc.read_reviews(table), history=read(PAST), method=method)

    harsh, generous = judged("who0", "who1"), judged("who13", "who14")
    assert (
        6.5 < harsh.papers()["quality"].item() < 7.5 and generous.papers()["quality"].item() < 5.5
    )
    assert harsh.summary()["paper_sd"] == pytest.approx(1, abs=0.25)
    assert harsh.papers(threshold=6)["selected"].item()


def test_a_base_precision_follows_the_median_confidence():
    past = PAST.assign(score=PAST["score"] + np.resize([3, -3, 0], 240) * (PAST["confidence"] < 3))
    now = NOW.assign(confidence=1)
    wide, short = {"scale": "-3:13", "no_confidence": False}, {"chains": 1, "draws": 399}
    fit = quiet_fit(read(now, **wide), history=read(past, **wide), **short)
    stacked = pd.concat([now, past.assign(paper="old" + past["paper"])])
    theirs = quiet_fit(read(stacked, **wide), **short).draws
    at_one = (
        theirs["base_precision"] * stacked["confidence"].median() ** -theirs["confidence_power"]
    )
    assert fit.draws["base_precision"].mean() == pytest.approx(at_one.mean(), rel=0.05)


def test_other_ids_draw_a_warning_that_names_nobody():
    strangers = with_history(read(NOW.assign(reviewer="x" + NOW["reviewer"] + "0")), read(PAST))
    assert "only 0 of this round's 15" in of_history(strangers)[0].worded(Edge.PAGE)
    past = PAST.replace({"who1": "Kim Ode", "who2": "Lou Pakenham", "who3": "Zoë Arn"})
    now = NOW.replace(
        {"who1": "ode, kim", "who2": "Lou Packenham", "who3": "Zoe Arn", "who4": "who40"}
    )
    reviews = with_history(read(now), read(past))
    caution = reviews.source.notices[-1].worded(Edge.TERMINAL)
    assert "For 3 reviewers" in caution and "Lou" not in caution + "".join(reviews.describe())
    assert '"Lou Packenham" and "Lou Pakenham"' in repr(reviews)


@pytest.mark.parametrize(
    ("past", "options", "message"),
    [
        (read(PAST, lower_is_better=True), {}, "another direction"),
        (read(PAST, scale="0:10"), {}, "another scale"),
        (rc.read_reviews(PAST.assign(score=np.ceil(PAST["score"] / 2))), {}, "another scale"),
        (read(PAST), {"model": "bpb"}, "cannot take a history"),
        ("missing.nc", {}, "is not a file"),
    ],
)
def test_refusals(past, options, message):
    with pytest.raises(rc.InputError, match=message):
        quiet_fit(read(NOW), history=past, **options)


def test_a_reviewer_who_is_left_out_leaves_the_history_too():
    reviews = with_history(read(NOW), read(PAST)).without(["who3"])
    assert len(reviews.history) == (PAST["reviewer"] != "who3").sum()


def test_the_journal_in_the_manual(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "history.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("manuscript.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.S)[1], "utf-8")
    with warnings.catch_warnings(action="error", category=UserWarning):
        for line in re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines():
            assert run(shlex.split(line)[1:]) == 0
    papers = pd.read_csv("journal/papers.csv")
    assert papers["paper"].tolist() == ["M1"]
    decision = json.loads(Path("journal/decision.json").read_text("utf-8"))
    assert decision["verdict"] == "helps" and "as well" not in decision["verdict_text"]
    promised = re.search(r"quality of about ([0-9.]+).*?chance of about ([0-9]+)%", page, re.S)
    assert papers["quality"].item() == pytest.approx(float(promised[1]), abs=0.1)
    assert papers["p_accept"].item() == pytest.approx(int(promised[2]) / 100, abs=0.05)
    assert "2 of this round's 2" in " ".join(
        json.loads(Path("journal/summary.json").read_text("utf-8"))["read"]
    )


def test_a_reversed_scale_gives_the_mirrored_qualities():
    def quality(turn):
        now, past = (
            read(table.assign(score=abs(11 * turn - table["score"])), lower_is_better=bool(turn))
            for table in (NOW[:6], PAST)
        )
        return quiet_fit(now, history=past, chains=2).estimates.quality

    np.testing.assert_allclose(quality(0), 11 - quality(1), atol=0.05)
