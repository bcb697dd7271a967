import numpy as np
import pytest
from helpers import pool_of, table_of
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.decisions import ranks
from reviewcal_stan.decisions.chances import Orders


def test_acceptance_probability_by_hand():
    quality = np.array([[3, 2, 1], [1, 3, 2], [3, 1, 2], [3, 2, 1]], float)
    for places, expected in ((1, [0.75, 0.25, 0]), (2, [0.75, 0.75, 0.5]), (0, [0, 0, 0])):
        pool = pool_of(3, places=places)
        assert list(Orders(pool, quality).chances(pool)) == expected
    assert ranks.rank_draws(quality)[1].tolist() == [3, 1, 2]


def test_ties_share_a_rank_and_a_place():
    merit = np.array([0.1 + 0.2, 0.9, 0.3, 0.0])
    assert list(ranks.rank_of(merit)) == [2, 1, 2, 4]
    assert list(ranks.best_of(merit, 2)) == [0.5, 1, 0.5, 0]


@pytest.mark.parametrize("chance", [0.5, 0.3, 0.8])
def test_the_gain_from_a_review_matches_a_simulation(chance):
    rng, sd, noise = np.random.default_rng(0), 0.7, 1.1
    mean = sd * stats.norm.ppf(chance)
    quality = rng.normal(mean, sd, 400_000)
    updated = mean + (rng.normal(quality, noise) - mean) * sd**2 / (sd**2 + noise**2)
    expected = min(chance, 1 - chance) - np.mean((updated > 0) != (quality > 0))
    gain = ranks.gain_from_a_review(np.array([chance]), np.array([sd]), noise)
    assert gain.item() == pytest.approx(expected, abs=0.003)


def test_the_ranking_distance_of_equation_16():
    fits = [
        rc.fit(
            table_of([(p, who, s) for p, s in zip("abcd", scores, strict=True) for who in "xy"]),
            model="mean",
        )
        for scores in ((4, 3, 2, 1), (2, 1, 4, 3))
    ]
    assert rc.ranking_distance(*fits).to_dict() == {1: 1, 2: 2, 3: 1, 4: 0}


def test_review_gain_allows_for_the_next_reviewers_noise_and_unknown_bias(example_fit):
    """By the bivariate normal of a quality and its estimate after one more review."""
    papers = example_fit.papers(30).query("0.05 < p_accept < 0.95")
    unknown_bias = (example_fit.reviewers()["bias_sd"] ** 2).mean()
    noise_variance = example_fit.summary()["noise_sd"] ** 2 + unknown_bias
    expected = []
    for chance, sd in zip(papers["p_accept"], papers["quality_sd"], strict=True):
        learned = sd**4 / (sd**2 + noise_variance)
        mean = sd * stats.norm.ppf(chance)
        opposed = [[sd**2, -learned], [-learned, learned]]
        wrong = sum(stats.multivariate_normal.cdf([m, -m], cov=opposed) for m in (mean, -mean))
        expected.append(min(chance, 1 - chance) - wrong)
    np.testing.assert_allclose(papers["review_gain"], expected, atol=0.0005)
