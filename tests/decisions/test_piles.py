"""Strong topics or lenient panels: what hangs on which it is, and ties between panels."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import indicators, quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.cli.program import run
from reviewcal_stan.models.baselines import ridge

HANGS = r"about (\d+) of 30 places should go to other papers"


def two_panels(crossing, bias_sd=0.5):
    """Equally strong, with 60 papers and 12 reviewers each. B is more lenient by 1.5 points."""
    tables, rng = [], np.random.default_rng(crossing)
    for seed, (panel, mean) in enumerate([("A", 4.5), ("B", 6)]):
        size = {"papers": 60, "reviewers": 12, "bias_sd": bias_sd, "confidence": "none"}
        simulation = rc.simulate(**size, mean=mean, seed=seed + 1)
        table = simulation.reviews.to_frame()[["paper", "reviewer", "score"]]
        tables.append(table.assign(paper=panel + table.paper, reviewer=panel + table.reviewer))
    guests = simulation.truth[:crossing].assign(reviewer="AR001")  # from the harsher panel
    guests["score"] = rng.normal(guests.pop("quality") - 1.5, 1.1).round().clip(1, 10)
    table = pd.concat([*tables, guests.assign(paper="B" + guests.paper)], ignore_index=True)
    return rc.read_reviews(table.assign(track=table["paper"].str[0]), scale="1:10")


@pytest.mark.parametrize(("crossing", "bias_sd"), [(0, 0.5), (1, 0.5), (5, 0.5), (1, 0)])
def test_a_lenient_panel_is_warned_of_until_each_has_its_own_places(crossing, bias_sd):
    fit = quiet_fit(two_panels(crossing, bias_sd))
    with pytest.warns(UserWarning, match=f"assumes strong topics.*{HANGS}"):
        assert fit.decision(30)["verdict"] != "helps"
    assert "Almost no place hangs" in " ".join(fit.decision("A=15,B=15")["notes"])


def test_the_count_is_near_that_between_the_two_models_own_lists():
    lists, counts = [], []
    for model in ("within", "hierarchical"):
        with pytest.warns(UserWarning, match=HANGS) as caught:
            papers = quiet_fit(two_panels(1), model=model).papers(30)
        lists.append(set(papers["paper"][papers["selected"]]))
        counts.append(int(re.search(HANGS, str(caught[0].message))[1]))
    np.testing.assert_allclose(counts, len(lists[0] - lists[1]), rtol=0.35)


@pytest.mark.parametrize("model", ["within", "hierarchical"])
def test_the_command_and_the_page_say_it_once(model, tmp_path, capsys):
    quiet_fit(two_panels(1), model=model).save(tmp_path / "fit.nc")
    (tmp_path / "c.csv").write_text("paper,person\nAP001,ann\n", "utf-8")
    flags = ["--accept=30", f"--conflicts={tmp_path / 'c.csv'}", "--for=ann"]
    assert run(["decide", str(tmp_path), *flags]) == 0
    for text in (
        capsys.readouterr().out,
        (tmp_path / "report.html").read_text("utf-8").split("<h2>Agenda")[0],
    ):
        assert len(re.findall(HANGS, text)) == text.count("score clearly better") == 1
    personal = (tmp_path / "report-ann.html").read_text(encoding="utf-8")
    assert "Some places hang" in personal and "30 places" not in personal


def test_draws_from_elsewhere_keep_the_general_warning_and_get_no_count():
    fit = quiet_fit(two_panels(1), draws=300)
    with pytest.warns(UserWarning, match="score clearly better"):
        outside = rc.from_draws(fit.reviews, fit.draws["quality"], bias=fit.draws["bias"])
    with pytest.warns(UserWarning, match="a strong pile can pass"):
        decision = outside.decision(30)
    assert decision["verdict"] != "helps" and "place hangs" not in " ".join(decision["notes"])


def test_the_solve_for_the_other_reading_is_the_dense_one(uneven):
    paper, reviewer, table = indicators(uneven)
    both, score = np.hstack([paper, reviewer]), table["score"].to_numpy()
    penalty = np.diag([0.7] * uneven.n_papers + [2.0] * uneven.n_reviewers)
    dense = np.linalg.solve(both.T @ both + penalty, both.T @ score)
    np.testing.assert_allclose(ridge(uneven.design, 2, 0.7)[0], dense[uneven.n_papers :], atol=1e-8)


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
