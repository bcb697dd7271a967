import numpy as np
import pytest
from helpers import table_of
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.decisions import ranks
from reviewcal_stan.decisions.lottery import Lottery
from reviewcal_stan.decisions.quota import Quota
from reviewcal_stan.decisions.rule import acceptance_probability


def test_acceptance_probability_by_hand():
    quality = np.array([[3, 2, 1], [1, 3, 2], [3, 1, 2], [3, 2, 1]], float)
    assert list(acceptance_probability(Quota(1), quality)) == [0.75, 0.25, 0]
    assert list(acceptance_probability(Quota(2), quality)) == [0.75, 0.75, 0.5]
    assert list(acceptance_probability(Quota(0), quality)) == [0, 0, 0]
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


def test_the_lottery_group_is_those_whose_interval_covers_the_line():
    quality = np.random.default_rng(0).normal([9, 5, 5, 5, 5, 1], 0.3, (4000, 6))
    lottery = Lottery.of(quality, np.arange(6), places=3)
    chance = lottery.chance
    assert lottery.line == pytest.approx(3.5, abs=0.05)
    assert list(chance) == [1, 0.5, 0.5, 0.5, 0.5, 0]
    wins = np.array([lottery.winners(s, None) for s in range(2000)])
    assert set(wins.sum(axis=1)) == {3}
    np.testing.assert_allclose(wins.mean(axis=0), chance, atol=0.04)


def test_a_group_no_larger_than_its_places_is_funded_without_a_draw():
    quality = np.random.default_rng(0).normal([9, 5, 5, 1], 0.3, (4000, 4))
    assert list(Lottery.of(quality, np.arange(4), places=3).chance) == [1, 1, 1, 0]


def test_lottery_chances_always_add_up_to_the_places():
    rng = np.random.default_rng(0)
    for _ in range(100):
        quality = rng.normal(size=8) + rng.standard_cauchy((60, 8)) * rng.uniform(0, 1, 8)
        places = rng.integers(0, 9)
        chance = Lottery.of(quality, np.arange(8), places).chance
        assert chance.sum() == pytest.approx(places) and 0 <= chance.min() <= chance.max() <= 1


def test_the_ranking_distance_of_equation_16():
    fits = [
        rc.fit(
            table_of([(p, who, s) for p, s in zip("abcd", scores, strict=True) for who in "xy"]),
            model="mean",
        )
        for scores in ((4, 3, 2, 1), (2, 1, 4, 3))
    ]
    assert rc.ranking_distance(*fits).to_dict() == {1: 1, 2: 2, 3: 1, 4: 0}
