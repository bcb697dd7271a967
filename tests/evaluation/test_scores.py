import warnings

import arviz_stats as az
import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit, table_of, uneven_reviews
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.evaluation import refits, scores, splits
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling.retries import Effort


def task(reviews, model, held_out, method="gibbs", draws=1000):
    declared = MODELS[model].for_confidence(reviews.has_confidence)
    where = (reviews.design, reviews.scale, reviews.cells)
    return refits.Refit(declared, method, *where, Effort(2, draws, is_refit=True), (1,), held_out)


def test_npll_and_rmse_by_hand():
    reviews = table_of([("a", "x", 4), ("a", "y", 6), ("b", "x", 9)], scale="1:10")
    bound = MODELS["bpb"].bind(reviews.design, reviews.scale, reviews.cells)
    draws = {
        "quality": np.array([[[4.0, 8], [6, 8]]]),
        "bias": np.array([[[0.0, 1], [-1, 0]]]),
        "base_precision": np.array([[1.0, 4]]),
    }
    first = scores.score_draws(bound, draws, reviews.design).iloc[0]
    # The score 4 is predicted as N(4, 1) and as N(5, 0.5); its cell ends at 5.
    assert np.exp(first["log_density"]) == pytest.approx((0.398942 + 0.107982) / 2, abs=1e-6)
    assert np.exp(first["log_mass"]) == pytest.approx((0.841345 + 0.5) / 2, abs=1e-6)
    assert (first["predicted"], first["squared_error_star"]) == pytest.approx((4.5, 0.5))
    # The three scores are missed by 0.5, 0.5 and 1.5.
    measured = scores.measures(scores.score_draws(bound, draws, reviews.design))
    assert measured["rmse"] == pytest.approx((2.75 / 3) ** 0.5)


def test_the_mass_of_a_far_cell_keeps_its_digits():
    reviews = table_of([("a", "x", 1), ("b", "x", 9), ("c", "x", 10)], scale="1:10")
    bound = MODELS["bpb"].bind(reviews.design, reviews.scale, reviews.cells)
    block = {
        "quality": np.ones((1, 3)),
        "bias": np.zeros((1, 1)),
        "base_precision": np.full((1, 1), 100.0),
    }
    mass = bound.predict(block, reviews.design).log_mass()[0]
    np.testing.assert_allclose(mass[1:], stats.norm.logsf([40, 85]))


def test_the_paired_difference_by_hand():
    gain, error = scores.paired_gain(np.array([-1.0, -2, -3, -2]), np.array([-2.0, -2, -6, -2]))
    assert (gain, error) == pytest.approx((1, np.sqrt(1.5 / 4)))
    assert scores.paired_gain(np.array([-2.0, -2]), np.array([-1.0, -2]))[0] == -0.5


@pytest.mark.slow
def test_integrated_loo_agrees_with_exact_refits():
    reviews = uneven_reviews(papers=20, reviewers=6)
    approximate = refits.run(task(reviews, "bpb", None)).test
    rows = np.flatnonzero(reviews.design.paper_load[reviews.design.paper] > 1)[::4]
    for row in rows:
        exact = refits.run(task(reviews, "bpb", np.arange(reviews.n_reviews) == row)).test.loc[row]
        for column in ("log_density", "log_mass"):
            assert approximate.loc[row, column] == pytest.approx(exact[column], abs=0.05, rel=0.03)
        for column, power in (("predicted", 1), ("squared_error_star", 0.5)):
            assert approximate.loc[row, column] ** power == pytest.approx(
                exact[column] ** power, abs=0.07
            )


def test_arviz_works_on_the_predictive_tree(example_fit):
    trees = {
        "within": example_fit.predictive(),
        "bpb": quiet_fit(rc.example(), model="bpb").predictive(),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of any single high Pareto k
        results = {name: az.loo(tree, pointwise=True) for name, tree in trees.items()}
    assert (results["bpb"].pareto_k > 0.7).mean() < 0.01
    assert az.compare(results).index[0] == "within"  # it uses the informative confidence


@pytest.mark.slow
def test_loo_pit_is_uniform_on_a_simulation_from_the_model():
    simulation = rc.simulate(papers=700, reviewers=200, continuous=True)
    pit = az.loo_pit(quiet_fit(simulation.reviews, draws=250).predictive())["score"]
    assert 0.88 <= ((pit > 0.05) & (pit < 0.95)).mean() <= 0.92


def test_the_holdout_follows_the_papers_rules():
    design = uneven_reviews(papers=300, reviewers=250).design
    held_out = splits.holdout(design, np.random.default_rng(0))
    assert held_out.sum() == 90
    assert design.reviewer_load[design.reviewer[held_out]].min() == 4
    assert set(design.paper[~held_out]) == set(design.paper)


def test_k_fold_tests_each_review_once_unless_it_is_a_papers_only_one(uneven):
    design = uneven.design
    folds = np.array(splits.k_fold(design, 4, np.random.default_rng(0)))
    assert list(folds.sum(axis=0)) == list(design.paper_load[design.paper] > 1)
    assert all(set(design.paper[~fold]) == set(design.paper) for fold in folds)


@pytest.mark.parametrize(
    ("model", "method"),
    [
        ("hierarchical", "gibbs"),
        ("bpb", "gibbs"),
        pytest.param("ordinal", "nuts", marks=pytest.mark.slow),
        ("mean-field", "closed-form"),
    ],
)
def test_held_out_scores_reach_no_fitted_value(uneven, model, method):
    held_out = splits.holdout(uneven.design, np.random.default_rng(0))
    table = uneven.to_frame()
    table.loc[held_out, "score"] = np.where(table.loc[held_out, "score"] > 5, 3, 8)
    changed = rc.read_reviews(table, scale="1:10")
    assert list(changed.cells.values) == list(uneven.cells.values)
    first, second = (
        refits.run(task(r, model, held_out, method, draws=40)) for r in (uneven, changed)
    )
    assert pd.Series(first.train).equals(pd.Series(second.train))
    assert scores.measures(second.test)["rmse"] ** 2 > 2 * scores.measures(first.test)["rmse"] ** 2


def test_an_unseen_reviewer_is_drawn_from_the_population(uneven):
    held_out = uneven.design.reviewer == 3
    draws = refits.fit_to(task(uneven, "hierarchical", held_out), uneven.design.split(held_out)[0])[
        1
    ].draws
    standardised = draws["bias"][..., 3] / draws["bias_sd"]
    assert stats.kstest(standardised.ravel()[::2], "norm").pvalue > 0.001
    spread = np.sqrt((1 / draws["reviewer_similarity"]).mean())
    assert draws["reviewer_precision"][..., 3].std() == pytest.approx(spread, rel=0.1)


def test_jensens_leave_out_errors_by_hand():
    reviews = table_of([("a", "x", 8), ("a", "y", 4), ("b", "x", 6), ("b", "y", 3), ("c", "y", 2)])
    options = {"workers": 1, "progress": False}
    assert rc.leave_out_error(reviews, model="mean", **options) == (4 + 4 + 3 + 3) / 4
    # Without x's 8, x has the bias 6 - 15/4 and y has 3 - 15/4, so a is predicted as 4 + 3 = 7.
    # The other three predictions are 8 - 4.5, 3 + 5 and 6 - 4.
    assert rc.leave_out_error(reviews, model="mean-field", **options) == pytest.approx(
        (1 + 0.5 + 2 + 1) / 4
    )
    assert rc.leave_out_error(reviews, model="mean-field", leave="reviewer", **options) == 3.5
