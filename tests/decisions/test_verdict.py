import numpy as np
import pytest
from helpers import TIES, despite, quiet_fit

import reviewcal_stan as rc


@pytest.mark.parametrize(
    ("simulation", "verdict"),
    [
        (rc.simulate_jensen(), "helps"),
        (rc.simulate(bias_sd=0), "no clear gain"),
        (
            rc.simulate(papers=40, reviewers=12, reviews_per_paper=12, bias_sd=1),
            "reviewers differ, but no decision changes",
        ),
    ],
)
@pytest.mark.slow
def test_the_verdict_needs_both_a_gain_and_a_changed_decision(simulation, verdict):
    assert quiet_fit(simulation.reviews).decision("40%")["verdict"] == verdict


@despite(TIES)
def test_raw_means_are_advised_only_where_they_would_do_as_well():
    """With uneven loads, shrinkage alone gains much."""
    even = rc.simulate(papers=300, bias_sd=0, confidence="none").reviews
    table = rc.simulate(papers=300, bias_sd=0, reviews_per_paper=6, noise_sd=2).reviews.to_frame()
    uneven = rc.read_reviews(table[(table.index % 6 == 0) | (table.index % 12 < 6)])
    for reviews, advised in ((even, True), (uneven, False)):
        decision = quiet_fit(reviews, draws=400).decision(45)
        assert decision["verdict"] == "no clear gain"
        assert ("do as well" in decision["verdict_text"]) == advised


def test_the_raw_means_wrong_decisions_are_those_counted_in_the_draws():
    fit = quiet_fit(rc.simulate(continuous=True, bias_sd=1).reviews)
    quality = fit.idata.posterior["quality"].stack(sample=("chain", "draw")).to_pandas().T
    chosen = quality.columns.isin(fit.papers().nlargest(30, "raw_mean")["paper"])
    wrong = ((quality.rank(axis=1, ascending=False) <= 30) != chosen).sum(axis=1).mean()
    decision = fit.decision(30)
    assert decision["expected_wrong_decisions_raw"] == pytest.approx(wrong, abs=0.01)
    assert f"Raw means would misplace about {wrong:.0f} papers" in decision["verdict_text"]


@pytest.mark.parametrize("model", ["bpb", "bpb+"])
def test_undoing_the_biases_uses_the_papers_prior_and_the_reviews_precisions(uneven, model):
    fit, table = quiet_fit(uneven, model=model), uneven.to_frame()
    weight = table["confidence"] ** (model == "bpb+") * fit.draws["base_precision"].mean()
    total = weight.groupby(table["paper"]).sum()
    np.testing.assert_allclose(fit.bound.share_kept(fit.draws), total / (total + 1 / 4), atol=0.015)
