"""The default model: its second stage, its invariances, its LOO, and where it falls back."""

import tracemalloc
import warnings

import arviz_stats as az
import numpy as np
import pandas as pd
import pytest
from helpers import assert_agree, despite, quiet_fit, quietly
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.evaluation import refits
from reviewcal_stan.models.gaussian.within import WITHIN
from reviewcal_stan.models.second_stage import population
from reviewcal_stan.reviews import Design
from reviewcal_stan.sampling import gibbs, retries
from reviewcal_stan.sampling.retries import Effort

TOPICS = {"papers": 300, "reviewers": 50, "topic_sd": 1.5, "confidence": "none", "continuous": True}


def gain(simulation, model):
    papers = quiet_fit(simulation.reviews, model=model, draws=300).papers().set_index("paper")
    truth = simulation.truth.set_index("paper")["quality"]
    return papers["quality"].corr(truth) - papers["raw_mean"].corr(truth)


@despite("Some reviewers")
def test_strong_topics_fool_hierarchical_and_not_within():
    simulation = rc.simulate(**TOPICS)
    assert gain(simulation, "hierarchical") < -0.05 and gain(simulation, "within") > 0


def test_without_stretches_raising_all_of_a_papers_scores_changes_no_bias(uneven):
    table = uneven.to_frame()
    best = table.groupby("paper")["score"].transform("mean")
    # Each paper is mirrored about the overall mean, which keeps the scores' spread.
    moved = table.assign(score=table["score"] - 2 * (best - table["score"].mean()))
    ours, theirs = (
        quiet_fit(rc.read_reviews(t), prior={"stretch_sd": 0}).reviewers()["bias"]
        for t in (table, moved)
    )
    np.testing.assert_allclose(theirs, ours, atol=1e-3)


def test_the_population_is_drawn_from_its_posterior():
    rng = np.random.default_rng(0)
    mean, variance = rng.normal(0.4, 1, 12), rng.uniform(0.1, 1, 12)
    centre, sd = np.meshgrid(np.linspace(-2, 3, 300), np.linspace(0.005, 3, 300))
    density = stats.norm.pdf(mean, centre[..., None], np.sqrt(sd[..., None] ** 2 + variance))
    density = density.prod(axis=-1) * stats.norm.pdf(centre) * stats.norm.pdf(sd)
    drawn = population(mean, variance, WITHIN.priors, rng.random(10**5), rng.normal(size=10**5))
    for ours, grid in zip(drawn, (centre, sd), strict=True):
        expected = np.average(grid, weights=density)
        assert ours.mean() == pytest.approx(expected, abs=0.005)
        assert ours.var() == pytest.approx(
            np.average((grid - expected) ** 2, weights=density), 0.03
        )


@pytest.mark.slow
def test_stage_two_shrinks_by_each_papers_own_uncertainty():
    reviews = rc.simulate(papers=300, reviewers=150, confidence="none").reviews
    fit = quiet_fit(reviews)
    first = fit.bound.first
    stage = first.finish(
        gibbs.sample(first, np.random.SeedSequence(5), chains=2, draws=2000).draws, None
    )
    mean, variance = stage["quality"].mean((0, 1)), stage["quality"].var((0, 1))
    centre, sd = (fit.summary()["parameters"][name] for name in ("quality_mean", "paper_sd"))
    kept, papers = sd**2 / (sd**2 + variance), fit.papers().sort_values("paper")
    np.testing.assert_allclose(papers["quality"], centre + kept * (mean - centre), atol=0.07)
    np.testing.assert_allclose(papers["quality_sd"], np.sqrt(kept * variance), rtol=0.08)
    np.testing.assert_allclose(papers["quality"], fit.draws["quality"].mean((0, 1)), atol=0.06)


@pytest.mark.slow
def test_doubt_about_the_judges_common_level_blurs_no_comparison():
    options = {"reviewers": 3, "bias_sd": 2, "noise_sd": 0.5, "continuous": True}
    reviews = rc.simulate(papers=100, confidence="none", **options).reviews
    ours, theirs = (quiet_fit(reviews, model=m).decision(30) for m in ("within", "hierarchical"))
    assert ours["expected_wrong_decisions"] == pytest.approx(
        theirs["expected_wrong_decisions"], 0.1
    )


@pytest.mark.usefixtures("compiled")
@pytest.mark.slow
def test_gibbs_moves_the_levels_of_nearly_sealed_panels_as_nuts_does():
    options = {"topics": 4, "outside_share": 0.02, "bias_sd": 1.5, "noise_sd": 0.5}
    reviews = rc.simulate(papers=160, reviewers=16, continuous=True, **options).reviews
    assert reviews.design.panels.max() > reviews.design.components[1].max()
    first = WITHIN.bind(reviews.design, reviews.scale, reviews.cells).first
    seed = np.random.SeedSequence(1)
    by_gibbs, by_nuts = (retries.sample(first, m, seed, Effort()) for m in ("gibbs", "nuts"))
    assert by_gibbs.diagnosis.converged and not by_gibbs.notices
    assert_agree(by_gibbs.draws, by_nuts.draws, places=40)


def test_finding_the_panels_of_thousands_of_voters_on_one_entry_takes_little_memory():
    paper, reviewer = np.divmod(np.arange(5 * 8400), 8400)
    design = Design(paper, reviewer, np.ones(len(paper)), np.ones(len(paper)), 5, 8400)
    tracemalloc.start()
    islands, (_, peak) = design.islands, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6 and len(set(islands)) == 1


@pytest.mark.slow
def test_loo_agrees_with_real_refits(uneven):
    fit, design = quiet_fit(uneven, draws=4000), uneven.design  # an outlier's weights are noisy
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of any single high Pareto k
        elpd = az.loo(fit.predictive(measure="density"), pointwise=True).elpd_i.to_numpy()
    where = (design, uneven.scale, uneven.cells, Effort(2, 1500, is_refit=True), (1,))
    rows = np.flatnonzero(design.paper_load[design.paper] > 1)[::18]
    exact = [
        refits.run(refits.Refit(WITHIN, "gibbs", *where, np.arange(len(design)) == row)).test
        for row in rows
    ]
    gaps = elpd[rows] - pd.concat(exact)["log_density"]
    assert abs(gaps.mean()) < 0.02 and gaps.abs().max() < 0.1
    # Without its only review, a paper is one of the population.
    lone, figures = design.paper_load[design.paper] == 1, fit.summary()
    centre = figures["parameters"]["quality_mean"] + fit.reviewers()["bias"][design.reviewer[lone]]
    density = stats.norm.logpdf(
        design.score[lone], centre, np.hypot(figures["paper_sd"], figures["noise_sd"])
    )
    assert elpd[lone].mean() == pytest.approx(density.mean(), abs=0.05)


@pytest.mark.slow
def test_with_both_spreads_at_0_it_has_the_variables_and_priors_of_hierarchical(uneven):
    prior = {"quality_mean": (1, 0.001), "paper_sd": (0.5, 0.001)}
    ours = quiet_fit(uneven, prior=prior | {"stretch_sd": 0, "leniency_sd": "0"})
    theirs = quiet_fit(uneven, model="hierarchical", prior=prior)
    assert set(ours.idata.posterior) == set(theirs.idata.posterior)
    assert ours.summary()["priors"] == theirs.summary()["priors"]
    score = uneven.design.score
    assert ours.summary()["paper_sd"] == pytest.approx(0.5 * score.std(), 0.01)
    assert ours.draws["quality_mean"].mean() == pytest.approx(score.mean() + score.std(), 0.01)


def test_with_one_review_a_paper_it_falls_back_and_says_so():
    reviews = rc.simulate(**TOPICS, reviews_per_paper=1).reviews
    fit = quiet_fit(reviews, prior={"bias_sd": (0, 1)})
    assert fit.summary()["model"] == "uncalibrated"
    assert "so no bias was removed" in fit.summary()["warnings"][-1]
    papers = quietly(fit.papers, 30)
    assert papers["quality"].corr(papers["raw_mean"]) > 0.995
