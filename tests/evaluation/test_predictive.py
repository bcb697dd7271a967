"""Checks before and after a fit."""

import warnings

import arviz_stats as az
import numpy as np
import pytest
from helpers import GAUSSIAN, quiet_fit, quietly
from scipy import stats

import reviewcal_stan as rc


@pytest.mark.parametrize("model", ["within", "hierarchical"])
@pytest.mark.slow
def test_replicates_of_simulated_data_are_not_extreme_where_loo_predictions_are(model):
    reviews = rc.simulate(papers=400, reviewers=120, continuous=True).reviews
    fit, paper = quiet_fit(reviews, model=model, draws=250), reviews.design.paper

    def tail(tree, statistic):
        drawn = tree["posterior_predictive"]["score"].to_numpy().reshape(-1, len(paper))
        return np.mean([statistic(each) > statistic(reviews.design.score) for each in drawn])

    def spread_of_means(score):
        return np.bincount(paper, score).std()

    def spread_within(score):
        return score.reshape(-1, 3).var(axis=1).mean()

    for statistic in (spread_of_means, spread_within, np.std, np.mean):
        assert 0.05 < tail(fit.replicates(), statistic) < 0.95
    assert tail(fit.predictive(), spread_of_means) < 0.01


def test_the_prior_predictive_is_in_the_users_units_and_direction(uneven):
    table = uneven.to_frame()
    reviews = rc.read_reviews(
        table.assign(score=table["score"] * 10), scale="10:100", lower_is_better=True
    )
    prior = {"quality": (8, 1), "bias_inverse_sd": (1e4, 2e4 / 4), "base_precision": (1e4, 1e4)}
    tree = rc.prior_predictive(reviews, model="bpb", prior=prior, draws=300)
    scores = tree["prior_predictive"]["score"]
    assert (scores.mean(), scores.std()) == pytest.approx((30, 10 * 2.25**0.5), rel=0.02)
    assert tree["prior"]["quality"].dims == ("chain", "draw", "paper")
    assert tree["prior"]["bias_sd"].mean() == pytest.approx(5, rel=0.01)
    grades = rc.prior_predictive(reviews, model="ordinal", draws=20)["prior_predictive"]["score"]
    assert set(np.unique(grades)) == set(reviews.design.score)
    with pytest.raises(rc.InputError, match="no prior on quality"):
        rc.prior_predictive(reviews, model="jensen")


def test_log_prior_is_on_the_models_scale_and_shows_a_prior_that_matters(uneven):
    fit = quiet_fit(uneven, model="hierarchical", prior={"bias_sd": (0, 0.05)})
    tree = fit.predictive()
    scaled = tree["posterior"]["bias_sd"] / uneven.design.score.std()
    np.testing.assert_allclose(tree["log_prior"]["bias_sd"], stats.norm.logpdf(scaled, 0, 0.05))
    found = az.psense_summary(
        tree, var_names=["bias_sd", "quality_mean"], prior_var_names=["bias_sd"]
    )
    assert found.loc["bias_sd", "prior"] > 0.2 and found.loc["quality_mean", "prior"] < 0.1


def test_ges_c_is_in_the_tree(uneven):
    posterior = quiet_fit(uneven, model="bpb").idata.posterior
    np.testing.assert_allclose(posterior["bias_inverse_sd"] * posterior["bias_sd"], 1)


@pytest.mark.parametrize("model", ["within", "bpb", "ordinal"])
@pytest.mark.slow
def test_the_probability_of_a_grade_owes_nothing_to_the_units(uneven, model):
    """A density falls by log 10 when the scores are ten times as large."""
    table, elpd = uneven.to_frame(), []
    shared = uneven.design.paper_load[uneven.design.paper] > 1  # `compare` scores no other
    for factor in (1, 10):
        reviews = rc.read_reviews(
            table.assign(score=factor * table["score"]), scale=(factor, 10 * factor)
        )
        tree = quiet_fit(reviews, model=model, draws=200).predictive(measure="mass")
        with warnings.catch_warnings(action="ignore"):
            elpd.append(float(az.loo(tree, pointwise=True).elpd_i[shared].mean()))
        assert set(np.unique(tree["posterior_predictive"]["score"])) <= set(reviews.design.score)
        assert list(tree["log_likelihood"]["reviewer"].to_numpy()) == list(table["reviewer"])
    by_us = rc.compare(uneven, models=model, split="loo", draws=400, workers=1)
    assert elpd == pytest.approx([-by_us["npll_mass_test"][0]] * 2, abs=0.02)


@pytest.mark.slow
def test_the_default_models_likelihood_knows_of_stage_two():
    trees = (quiet_fit(rc.example(), model=m).predictive() for m in ("within", "hierarchical"))
    ours, theirs = (
        az.psense(t, var_names=["paper_sd"], group="likelihood")["paper_sd"] for t in trees
    )
    assert float(ours) == pytest.approx(float(theirs), rel=0.5)


def scaled(reviews, factor):
    table = reviews.to_frame()
    return rc.read_reviews(table.assign(score=factor * table["score"]), scale=(factor, 10 * factor))


@pytest.mark.slow
def test_a_comparison_of_the_default_trees_owes_nothing_to_the_units():
    models = [*GAUSSIAN, "within", "ordinal"]
    reviews, tables = rc.simulate(papers=50, reviewers=15).reviews, []
    for factor in (1, 10):
        fits = {name: quiet_fit(scaled(reviews, factor), model=name, draws=200) for name in models}
        with warnings.catch_warnings(action="ignore"):
            tables.append(az.compare({name: fit.predictive() for name, fit in fits.items()}))
    assert list(tables[0].index) == list(tables[1].index)
    np.testing.assert_allclose(tables[0]["elpd_diff"], tables[1]["elpd_diff"], atol=0.1)


def test_a_density_is_given_on_request_and_off_a_grid_but_never_mixed_with_a_mass(uneven):
    def logs(fit, **measure):
        return quietly(fit.predictive, draws=20, **measure)["log_likelihood"]["score"]

    one, ten = (quiet_fit(scaled(uneven, factor), model="bpb", draws=50) for factor in (1, 10))
    np.testing.assert_allclose(
        logs(one, measure="density") - logs(ten, measure="density"), np.log(10), atol=1e-3
    )
    table = rc.simulate(papers=50, reviewers=15, continuous=True).reviews.to_frame()
    for digits, measure in ((1, "mass"), (9, "density")):
        reviews = quietly(rc.read_reviews, table.round(digits))
        fit = quiet_fit(reviews, model="bpb", draws=50)
        np.testing.assert_array_equal(logs(fit), logs(fit, measure=measure))
    with pytest.raises(rc.InputError, match='every tree with measure="mass"'):
        logs(quiet_fit(reviews, model="ordinal", draws=20))
