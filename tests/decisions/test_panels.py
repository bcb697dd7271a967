"""Panels that cannot be compared, and ties between panels."""

import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.cli.program import run

HANGS = "2 panels share too few reviews"


def two_panels(crossing, bias_sd=0.5):
    """Equally strong, with 60 papers and 12 reviewers each. B is more lenient by 1.5 points."""
    tables, rng = [], np.random.default_rng(crossing)
    for seed, (panel, mean) in enumerate([("A", 4.5), ("B", 6)]):
        size = {"papers": 60, "reviewers": 12, "bias_sd": bias_sd, "confidence": "none"}
        simulation = rc.simulate(**size, mean=mean, seed=seed + 1)
        table = simulation.reviews.to_frame()[["paper", "reviewer", "score"]]
        tables.append(table.assign(paper=panel + table.paper, reviewer=panel + table.reviewer))
    visitors = [f"AR{1 + n % 12:03}" for n in range(crossing)]  # from the harsher panel
    guests = simulation.truth[:crossing].assign(reviewer=visitors)
    guests["score"] = rng.normal(guests.pop("quality") - 1.5, 1.1).round().clip(1, 10)
    table = pd.concat([*tables, guests.assign(paper="B" + guests.paper)], ignore_index=True)
    return rc.read_reviews(table.assign(track=table["paper"].str[0]), scale="1:10")


@pytest.mark.parametrize(("crossing", "bias_sd"), [(0, 0), (5, 0.5)])
def test_panels_that_share_too_little_get_a_check_until_each_has_its_own_places(crossing, bias_sd):
    fit = quiet_fit(two_panels(crossing, bias_sd))
    with pytest.warns(UserWarning, match=f"{HANGS}.*'A': 15, 'B': 15".replace("'", '"')):
        fit.decision(30)
    fit.decision("A=15,B=15")


@pytest.mark.slow
def test_there_is_no_check_once_no_place_hangs_on_it():
    fit = quiet_fit(two_panels(1))
    settled = {paper: "reject" for paper in fit.reviews.paper_ids if paper.startswith("A")}
    assert HANGS not in " ".join(fit.decision(30, decided=settled)["notes"])


@pytest.mark.slow
def test_with_enough_reviews_across_the_leniency_is_learned_and_nothing_is_said():
    fit = quiet_fit(two_panels(30))
    reviewers, papers = fit.reviewers().set_index("reviewer"), fit.papers(30).groupby("track")
    panels = reviewers.groupby(reviewers.index.str[0])
    assert panels["panel"].nunique().tolist() == [1, 1] and reviewers["panel"].nunique() == 2
    assert np.diff(panels["bias"].mean()).item() == pytest.approx(1.5, abs=0.6)
    assert np.ptp(papers["quality"].mean()) < np.ptp(papers["raw_mean"].mean()) / 2


def test_the_command_and_the_page_say_it_once(tmp_path, capsys):
    quiet_fit(two_panels(1), model="hierarchical").save(tmp_path / "fit.nc")
    (tmp_path / "c.csv").write_text("paper,person\nAP001,ann\n", "utf-8")
    flags = ["--accept=30", f"--conflicts={tmp_path / 'c.csv'}", "--for=ann"]
    assert run(["decide", str(tmp_path), *flags]) == 0
    for text in (
        capsys.readouterr().out,
        (tmp_path / "report.html").read_text("utf-8").split("<h2>Agenda")[0],
    ):
        assert text.count(HANGS) == 1
    personal = (tmp_path / "report-ann.html").read_text(encoding="utf-8")
    assert HANGS in personal and "30 places" not in personal


def test_draws_from_elsewhere_keep_the_general_warning():
    fit = quiet_fit(two_panels(1), draws=300)
    with pytest.warns(UserWarning, match="score clearly better"):
        outside = rc.from_draws(fit.reviews, fit.draws["quality"], bias=fit.draws["bias"])
    with pytest.warns(UserWarning, match=f"a strong pile can pass|{HANGS}") as caught:
        assert outside.decision(30)["verdict"] != "helps"
    assert len(caught) == 2


@pytest.mark.slow
def test_papers_of_panels_that_mirror_each_other_tie_whatever_the_seed(uneven):
    table = uneven.to_frame()
    mirror = table.assign(paper=table["paper"] + "'s twin", reviewer="other " + table["reviewer"])
    reviews, chosen = rc.read_reviews(pd.concat([table, mirror])), []
    for seed in (1, 2):
        with warnings.catch_warnings(action="ignore"):
            papers = quiet_fit(reviews, seed=seed, draws=300).papers(1)
        tied = papers[papers["flags"].str.endswith("tied at the cut")]
        assert len(tied) == 2 and tied["p_accept"].nunique() == 1
        chosen.append(list(papers["paper"][papers["selected"]]))
    assert chosen[0] == chosen[1] == [tied["paper"].min()]


def test_equal_scores_are_no_tie_where_the_reviewers_differ_further_along():
    """a and d look alike, but only a's reviewer is known to be generous, through b."""
    rows = [
        ("a", "u", 6),
        ("b", "u", 5),
        ("b", "v", 2),
        ("d", "x", 6),
        ("e", "x", 5),
        ("e", "y", 8),
    ]
    rows += [("g", "s", 6), ("h", "s", 5), ("h", "t", 2)]
    label = table_of(rows).design.counterparts
    assert label[0] == label[4] != label[2] and label[1] == label[5] != label[3]
