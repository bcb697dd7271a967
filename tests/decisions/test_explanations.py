import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit

import reviewcal_stan as rc


def test_the_parts_add_up_and_match_the_reviews(example_fit):
    papers = example_fit.papers().set_index("paper")
    reviews = example_fit.calibrated_reviews()
    np.testing.assert_allclose(reviews.groupby("paper")["weight"].sum(), 1)
    for paper in papers.index[[0, 50, -1]]:
        parts, own = example_fit.explain(paper), reviews[reviews["paper"] == paper]
        moved = papers.loc[paper, "quality"] - papers.loc[paper, "raw_mean"]
        assert parts[["bias", "weighting", "shrinkage"]].sum() == pytest.approx(moved)
        assert parts["raw_mean"] + parts["bias"] == pytest.approx(own["calibrated_score"].mean())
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
