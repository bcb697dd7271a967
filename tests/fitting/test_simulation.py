import numpy as np
import pytest

import reviewcal_stan as rc


def residuals(simulation):
    table = simulation.reviews.to_frame().merge(simulation.truth).merge(simulation.reviewer_truth)
    return table.assign(residual=table["score"] - table["quality"] - table["bias"])


def test_the_spreads_are_as_asked_and_confidence_is_precision():
    simulation = rc.simulate(papers=8000, reviewers=2000, continuous=True, noise_sd=2)
    table = residuals(simulation)
    assert table["residual"].std() == pytest.approx(2, rel=0.03)
    assert simulation.truth["quality"].std() == pytest.approx(1.13, rel=0.03)
    assert simulation.reviewer_truth["bias"].std() == pytest.approx(0.49, rel=0.05)
    variance = table.groupby("confidence")["residual"].var()
    np.testing.assert_allclose(variance * variance.index, variance[3] * 3, rtol=0.15)


def test_jensens_design():
    table = residuals(rc.simulate_jensen())
    assert set(table["paper"].value_counts()) == {4} and table["paper"].nunique() == 700
    assert set(table["reviewer"].value_counts()) == {10} and table["reviewer"].nunique() == 280
    assert set(table["score"]) == set(range(11))


@pytest.mark.parametrize("reviewers", [3, 4, 5, 7])
def test_nobody_reviews_a_paper_twice(reviewers):
    table = rc.simulate(papers=50, reviewers=reviewers).reviews.to_frame()
    assert not table.duplicated(["paper", "reviewer"]).any() and len(table) == 150


@pytest.mark.parametrize(
    "options",
    [{"papers": 0}, {"reviewers": 2}, {"bias_sd": -1}, {"scale": "5:1"}, {"random_share": 2}],
)
def test_an_impossible_conference_is_refused(options):
    with pytest.raises(rc.InputError, match=f"{next(iter(options))}[`=]"):
        rc.simulate(**options)


def by_topic(simulation, topics):
    table = residuals(simulation)
    return table.assign(
        **{f"{n}_topic": (table[n].str[1:].astype(int) - 1) % topics for n in ("paper", "reviewer")}
    )


def test_topics_differ_and_reviewers_keep_to_them_as_asked():
    options = {"topic_sd": 1, "leniency_sd": 2, "outside_share": 0.2, "bias_sd": 0, "paper_sd": 0}
    table = by_topic(rc.simulate(papers=3000, reviewers=1000, topics=200, **options), 200)
    assert (table["paper_topic"] != table["reviewer_topic"]).mean() == pytest.approx(0.2, abs=0.01)
    assert table.groupby("paper_topic")["quality"].first().std() == pytest.approx(1, rel=0.15)
    assert table.groupby("reviewer_topic")["bias"].first().std() == pytest.approx(2, rel=0.15)
    assert set(table["reviewer"].value_counts()) == {9}
    assert not table.duplicated(["paper", "reviewer"]).any()


def test_smooth_topics_join_up_yet_give_each_reviewer_a_like_pile():
    simulation = rc.simulate(papers=900, reviewers=150, paper_sd=0, topic_sd=1, smooth_topics=True)
    table = residuals(simulation)
    assert simulation.reviews.design.components[0].max() == 0
    assert table.groupby("reviewer")["quality"].std().mean() < 0.6 * table["quality"].std()


@pytest.mark.parametrize(("scale", "span"), [("1:5", 4), ("0:100", 100), ("1:10", 9)])
def test_the_default_conference_follows_the_scale(scale, span):
    simulation = rc.simulate(papers=3000, reviewers=300, scale=scale)
    share = (simulation.truth["quality"] - simulation.reviews.scale.low) / span
    assert (share.mean(), share.std()) == pytest.approx((4.2 / 9, 1.13 / 9), abs=0.01)
