import numpy as np
import pandas as pd
import pytest
from helpers import GAUSSIAN, TIES, despite, indicators, quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.sampling import optimiser


def estimates(fit):
    quality = fit.papers().sort_values("paper")["quality"].to_numpy()
    return quality, fit.reviewers()["bias"].to_numpy()


@pytest.mark.parametrize("penalty", [1, 0.01, 25])
def test_platt_burges_is_the_dense_ridge_solution(uneven, penalty):
    paper, reviewer, table = indicators(uneven)
    design = np.hstack([paper, reviewer])
    ridge = np.diag([0] * uneven.n_papers + [penalty] * uneven.n_reviewers)
    expected = np.linalg.solve(design.T @ design + ridge, design.T @ table["score"])
    fit = rc.fit(uneven, model="platt-burges", prior={"ridge": penalty})
    np.testing.assert_allclose(np.concatenate(estimates(fit)), expected, atol=1e-7)
    assert fit.summary()["priors"]["ridge"]["numbers"] == [penalty]


def test_mean_field_and_mean_by_hand():
    reviews = table_of([("a", "x", 8), ("a", "y", 4), ("b", "x", 6), ("c", "y", 2)])
    quality, bias = estimates(rc.fit(reviews, model="mean-field"))
    assert (list(quality), list(bias)) == ([6, 4, 4], [2, -2])
    quality, bias = estimates(rc.fit(reviews, model="mean"))
    assert (list(quality), list(bias)) == ([6, 6, 2], [0, 0])


@despite(TIES)
def test_point_estimates_leave_uncertainty_empty(uneven):
    fit = rc.fit(uneven, model="mean")
    with pytest.warns(UserWarning, match="no probabilities, groups, lottery or tags"):
        papers = fit.papers(10, lottery=True)
    empty = ["quality_sd", "quality_low", "quality_high", "rank_low", "rank_high", "p_accept"]
    assert papers[empty].isna().all(axis=None)
    assert set(papers["group"]) == {""}
    assert list(papers["rank"]) == list(papers["raw_rank"])
    assert "lottery_result" not in papers


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_jensens_mode_by_optimiser_and_by_updates_is_where_his_gradients_vanish():
    reviews = rc.simulate_jensen().reviews
    paper, reviewer, table = indicators(reviews)
    modes = [rc.fit(reviews, model="jensen", method=m) for m in ("map", "closed-form")]
    for fit in modes:
        p, b = estimates(fit)
        beta = fit.reviewers()["noise_sd"].to_numpy() ** -2
        delta = paper @ p + reviewer @ b - table["score"].to_numpy()
        weighted = reviewer @ beta * delta
        of_beta = 7 / beta - 28 / beta**2 + reviewer.T @ (delta**2 - 1 / (reviewer @ beta)) / 2
        for gradient in (b + reviewer.T @ weighted, paper.T @ weighted, of_beta):
            assert np.abs(gradient).max() < 1e-3
    for name in ("quality", "bias", "reviewer_precision"):
        np.testing.assert_allclose(modes[0].draws[name], modes[1].draws[name], atol=1e-3)


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_a_reviewer_of_eighty_papers_raises_alpha_for_the_mode_alone():
    reviews = rc.simulate(papers=80, reviewers=3, confidence="none").reviews
    reviews = rc.read_reviews(reviews.to_frame().replace({"R001": "ann"}), scale="1:10")
    modes = [rc.fit(reviews, model="jensen", method=m) for m in ("map", "closed-form")]
    for fit in modes:
        summary = fit.summary()
        assert summary["converged"] and "alpha was raised to 40" in summary["notes"][0]
        assert summary["priors"]["reviewer_precision"]["numbers"] == [40, 4 * 41]
    np.testing.assert_allclose(*(estimates(fit)[0] for fit in modes), atol=1e-3)
    sampled = quiet_fit(reviews, model="jensen", draws=50).summary()
    assert sampled["priors"]["reviewer_precision"]["numbers"] == [6, 28]


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("model", [name for name in (*GAUSSIAN, "within") if name != "jensen"])
def test_the_empirical_bayes_mode_is_near_the_posterior_mean(model):
    mode, full = (rc.fit(rc.example(), model=model, method=m) for m in ("map", "gibbs"))
    assert mode.summary()["bias_sd"] == pytest.approx(full.summary()["bias_sd"], rel=0.25)
    assert np.corrcoef(estimates(mode)[0], estimates(full)[0])[0, 1] > 0.99


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_an_optimiser_that_stops_short_is_reported(uneven, monkeypatch):
    monkeypatch.setattr(optimiser, "MOST_ITERATIONS", 2)
    with pytest.warns(rc.ConvergenceWarning, match="optimiser stopped"):
        assert not rc.fit(uneven, model="jensen", method="map").summary()["converged"]


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_z_scores_are_those_of_a_spreadsheet(uneven, lower_is_better):
    extra = [("p00", "once", 9, 3), ("p00", "flat", 2, 3), ("p01", "flat", 2, 3)]
    table = pd.concat([uneven.to_frame(), table_of(extra).to_frame()], ignore_index=True)
    own = table.groupby("reviewer")["score"]
    z = ((table["score"] - own.transform("mean")) / own.transform("std")).fillna(0)
    expected = table["score"].mean() + table["score"].std() * z.groupby(table["paper"]).mean()
    fit = rc.fit(rc.read_reviews(table, lower_is_better=lower_is_better), model="z-score")
    np.testing.assert_allclose(fit.papers().sort_values("paper")["quality"], expected)
    assert "2 reviewers had one review, or gave one score" in repr(fit)


def test_z_scores_predict_a_review_on_its_reviewers_own_scale():
    """y is twice x, so each foretells the other exactly."""
    reviews = table_of(
        [
            (p, who, n * s)
            for p, s in zip("abc", (1, 2, 4), strict=True)
            for who, n in (("x", 1), ("y", 2))
        ]
    )
    assert rc.fit(reviews, model="z-score").summary()["noise_sd"] == pytest.approx(0, abs=1e-12)


def test_a_mode_cut_short_has_not_converged_although_an_old_cmdstan_says_nothing(
    uneven, monkeypatch
):
    monkeypatch.setattr("reviewcal_stan.sampling.optimiser.MOST_ITERATIONS", 2)
    monkeypatch.setattr("cmdstanpy.stanfit.mle._CONVERGED_CODES", range(-1, 100))
    assert not quiet_fit(uneven, model="bpb", method="map").summary()["converged"]
