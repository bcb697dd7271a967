"""The main job: invariances, and awkward conferences."""

import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit, quietly, table_of, uneven_reviews

import reviewcal_stan as rc
from reviewcal_stan.support.resources import bundled


def test_the_default_is_nuts_and_beats_the_raw_mean(example_fit):
    summary, papers = example_fit.summary(), example_fit.papers("25%").set_index("paper")
    assert (summary["model"], summary["method"], summary["converged"]) == (
        "within",
        "nuts",
        True,
    )
    assert papers["p_accept"].sum() == pytest.approx(30, abs=1e-9)
    truth = pd.read_csv(bundled("data") / "example.truth.csv", index_col="paper")["quality"]
    assert papers["quality"].corr(truth) > papers["raw_mean"].corr(truth) + 0.02
    assert papers["rank"].is_monotonic_increasing and papers["quality"].is_monotonic_decreasing
    assert "120 papers" in repr(example_fit) and len(repr(example_fit)) < 400


def test_the_table_summarises_the_draws(example_fit):
    quality = example_fit.idata.posterior["quality"].stack(sample=("chain", "draw")).to_pandas().T
    papers = example_fit.papers(30).set_index("paper").loc[quality.columns]
    ranks = quality.rank(axis=1, ascending=False)
    np.testing.assert_allclose(papers["p_accept"], (ranks <= 30).mean(), atol=1e-3)
    np.testing.assert_allclose(papers["expected_rank"], ranks.mean(), atol=1e-2)
    np.testing.assert_allclose(papers["quality"], quality.mean(), atol=0.05)
    np.testing.assert_allclose(papers["quality_low"], quality.quantile(0.05), atol=0.02)
    np.testing.assert_allclose(papers["rank_high"], ranks.quantile(0.95), atol=1)


def test_shuffled_rows_give_the_same_table(example_fit):
    shuffled = rc.read_reviews(rc.example().to_frame().sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(
        rc.fit(shuffled).papers(30), example_fit.papers(30), check_exact=True
    )


@pytest.mark.parametrize("model", ["within", "hierarchical", "bpb", "jensen"])
@pytest.mark.slow
def test_a_reversed_and_stretched_scale_changes_no_probability(uneven, model):
    table = uneven.to_frame()
    other = rc.read_reviews(
        table.assign(score=110 - 10 * table["score"]), scale="10:100", lower_is_better=True
    )
    fits = [quiet_fit(reviews, model=model) for reviews in (uneven, other)]
    ours, theirs = (fit.papers(15).set_index("paper").sort_index() for fit in fits)
    np.testing.assert_allclose(theirs["p_accept"], ours["p_accept"], atol=0.05)
    np.testing.assert_allclose(theirs["quality"], 110 - 10 * ours["quality"], atol=0.5)
    np.testing.assert_allclose(theirs["quality_low"], 110 - 10 * ours["quality_high"], atol=2)
    assert list(theirs["raw_rank"]) == list(ours["raw_rank"])
    ours, theirs = (fit.reviewers() for fit in fits)
    np.testing.assert_allclose(theirs["bias"], -10 * ours["bias"], atol=0.6)
    np.testing.assert_allclose(theirs["noise_sd"], 10 * ours["noise_sd"], rtol=0.05)
    assert list(theirs["tendency"]) == list(ours["tendency"])


@pytest.mark.slow
def test_scores_that_differ_in_late_digits_keep_them(uneven):
    table = uneven.to_frame()
    far = quiet_fit(rc.read_reviews(table.assign(score=table["score"] + 1e8)))
    ours, theirs = (f.papers(15).set_index("paper").sort_index() for f in (quiet_fit(uneven), far))
    np.testing.assert_allclose(theirs["p_accept"], ours["p_accept"], atol=0.05)


SCORES = np.random.default_rng(0).integers(1, 6, 40)
AWKWARD = {
    "quality and luck cannot be told apart": table_of(
        [(f"p{i}", f"who{i % 5}", s) for i, s in enumerate(SCORES)]
    ),
    "There is one reviewer": table_of([(f"p{i}", "ann", s) for i, s in enumerate(SCORES[:12])]),
    "bias and noise cannot be told apart": table_of(
        [(f"p{i // 2}", f"who{i}", s) for i, s in enumerate(SCORES)]
    ),
    "3 panels that share no reviewer": uneven_reviews(papers=33, reviewers=15, panels=3),
    'flags 1 reviewer as "same score"': table_of(
        [(f"p{i // 2}", f"who{i % 2}", s) for i, s in enumerate(SCORES)]
        + [(f"p{i}", "flat", 3) for i in range(20)]
    ),
    "Converged": table_of([(f"p{i}", who, s) for i, s in enumerate(SCORES[:12]) for who in "xyz"]),
}


@pytest.mark.parametrize("method", ["nuts", "gibbs"])
@pytest.mark.parametrize("message", AWKWARD)
@pytest.mark.slow
def test_an_awkward_conference_ends_in_a_sound_result_and_says_why_it_is_awkward(message, method):
    fit = quiet_fit(AWKWARD[message], method=method)
    assert fit.summary()["converged"] and message in repr(fit)
    papers = quietly(fit.papers, 4)
    assert np.isfinite(papers.loc[:, "n_reviews":"p_accept"].to_numpy(float)).all()
    assert np.isfinite(fit.reviewers().loc[:, "n_reviews":"noise_sd"].to_numpy(float)).all()
    assert papers["p_accept"].sum() == pytest.approx(4)


def test_a_caution_is_a_python_warning_too():
    with pytest.warns(UserWarning, match="3 panels share too few"):
        rc.fit(AWKWARD["3 panels that share no reviewer"], model="platt-burges").papers(4)


@pytest.mark.parametrize("rows", [[("a", "x", 3), ("b", "x", 3)], [("a", "x", 1), ("a", "y", 5)]])
def test_equal_scores_or_one_paper_leave_nothing_to_rank(rows):
    with pytest.raises(rc.InputError, match="nothing to rank"):
        rc.fit(table_of(rows))


def test_leaving_a_reviewer_out_is_the_same_as_deleting_their_rows(uneven):
    table = uneven.to_frame()
    by_hand = rc.read_reviews(table[table["reviewer"] != "who17"], scale="1:10")
    ours = quiet_fit(uneven, model="bpb", without_reviewer="who17").papers(15)
    theirs = quiet_fit(by_hand, model="bpb").papers(15)
    assert list(ours["p_accept"].dropna()) == list(theirs["p_accept"])
    assert len(ours) == 60


def test_a_failure_is_repeated_wherever_the_numbers_appear(uneven, tmp_path):
    with pytest.warns(rc.ConvergenceWarning, match="ESS"):
        fit = rc.fit(uneven, method="gibbs", draws=20)
    assert "NOT CONVERGED" in repr(fit) and not fit.summary()["converged"]
    for show in (fit.papers, fit.reviewers, fit.calibrated_reviews, lambda: fit.explain("p01")):
        with pytest.warns(rc.ConvergenceWarning):
            show()
    with pytest.warns(rc.ConvergenceWarning):
        written = fit.export(tmp_path, accept=5)
    for path in written:
        assert path.name == "fit.nc" or "NOT CONVERGED" in path.read_text(encoding="utf-8")
    with pytest.warns(rc.ConvergenceWarning):
        rc.load(tmp_path / "fit.nc")
