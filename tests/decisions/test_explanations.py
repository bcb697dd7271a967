import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit, table_of

import reviewcal_stan as rc


def test_the_parts_add_up_and_match_the_reviews(example_fit):
    papers = example_fit.papers().set_index("paper")
    reviews = example_fit.calibrated_reviews()
    np.testing.assert_allclose(reviews.groupby("paper")["weight"].sum(), 1)
    for paper in papers.index[[0, 50, -1]]:
        parts, own = example_fit.explain(paper), reviews[reviews["paper"] == paper]
        moved = papers.loc[paper, "quality"] - papers.loc[paper, "raw_mean"]
        assert parts[["bias", "weighting", "shrinkage"]].sum() == pytest.approx(moved)
        assert parts["raw_mean"] + parts["bias"] == pytest.approx(own.eval("score - bias").mean())
        weighted = own["weight"] @ own["calibrated_score"]
        assert parts["quality"] - parts["shrinkage"] == pytest.approx(weighted, abs=0.02)
    assert example_fit.explain(papers.index[0])["shrinkage"] < 0 < parts["shrinkage"]
    with pytest.raises(rc.InputError, match='No paper "nope"'):
        example_fit.explain("nope")


@pytest.mark.parametrize(
    ("model", "absent"), [("bpb", "weighting"), ("jensen", "shrinkage"), ("uncalibrated", "bias")]
)
def test_a_part_that_a_model_lacks_is_zero(uneven, model, absent):
    fit = quiet_fit(uneven, model=model)
    largest = pd.DataFrame(map(fit.explain, uneven.paper_ids)).abs().max()
    assert largest[absent] < 1e-5 < largest.drop(absent).min()


@pytest.mark.slow
def test_a_reviewer_of_the_best_papers_who_agrees_with_others_is_not_generous():
    simulation = rc.simulate(papers=250, reviewers=75, confidence="none")
    table = simulation.reviews.to_frame()[["paper", "reviewer", "score"]]
    means = table.groupby("paper")["score"].mean()
    best = simulation.truth.nlargest(25, "quality")["paper"]
    extra = [
        pd.DataFrame(
            {"reviewer": who, "score": np.clip((scores + lean).round(), 1, 10)}
        ).reset_index()
        for who, scores, lean in (
            ("fair", means[best], 0),
            ("kind", means[:25], 2),
            ("stern", means[-25:], -2),
        )
    ]
    reviewers = (
        quiet_fit(rc.read_reviews(pd.concat([table, *extra]))).reviewers().set_index("reviewer")
    )
    assert reviewers.loc["fair", "raw_mean"] > table["score"].mean() + 1.5
    assert list(reviewers.loc[["fair", "kind", "stern"], "tendency"]) == ["", "generous", "harsh"]


def test_a_biass_interval_holds_nine_tenths_of_its_draws(example_fit):
    table, bias = example_fit.reviewers(), example_fit.draws["bias"]
    below, above = bias < table["bias_low"].to_numpy(), bias > table["bias_high"].to_numpy()
    np.testing.assert_allclose([below.mean(axis=(0, 1)), above.mean(axis=(0, 1))], 0.05, atol=0.001)


@pytest.mark.parametrize(
    ("errors", "tendencies"), [(1.95, ["", ""]), (2.05, ["generous", "harsh"])]
)
def test_a_tendency_needs_a_lead_of_two_standard_errors(errors, tendencies):
    """Sixteen differences with a standard deviation of 2 have a standard error of a half."""
    rng, wobble = np.random.default_rng(0), np.resize([1, -1], 16) * 2 * np.sqrt(15 / 16)
    rows = [(f"p{n:02}", "ann", 5 + errors / 2 + each) for n, each in enumerate(wobble)]
    reviews = table_of(rows + [(paper, "bob", 5) for paper, *_ in rows])
    quality, bias = rng.normal(5, 0.01, (4, 200, 16)), rng.normal([0.5, -0.5], 0.01, (4, 200, 2))
    with warnings.catch_warnings(action="ignore"):
        assert (
            list(rc.from_draws(reviews, quality, bias=bias).reviewers()["tendency"]) == tendencies
        )
