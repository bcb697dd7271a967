import numpy as np
import pytest
from helpers import quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.models.transforms import ten_point
from reviewcal_stan.reviews.scale import Scale


@pytest.mark.parametrize(
    ("scale", "scores", "expected"),
    [
        (Scale(1, 10), [1, 4], [1, 4]),
        (Scale(0, 10), [0, 4], [0, 4]),
        (Scale(1, 10, lower_is_better=True), [1, 4], [10, 7]),
        (Scale(1, 5), [1, 3, 5], [1, 5.5, 10]),
        (Scale(-3, 3, lower_is_better=True), [-3, 1, 3], [10, 4, 1]),
    ],
)
def test_the_papers_models_see_a_ten_point_scale(scale, scores, expected):
    scores = np.array(scores, float)
    np.testing.assert_allclose(ten_point(scores, scale).to_model(scores), expected)


@pytest.mark.parametrize("method", ["gibbs", "nuts"])
def test_a_users_prior_reaches_the_sampler_and_the_summary(uneven, method):
    prior = {"bias_sd": (0, 0.001), "reviewer_similarity_range": "2,3"}
    summary = quiet_fit(uneven, method=method, prior=prior, draws=90).summary()
    assert summary["bias_sd"] < 0.005
    assert 2 < summary["parameters"]["reviewer_similarity"] < 3
    assert summary["priors"]["bias_sd"]["numbers"] == [0, 0.001]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "bbp"}, "Choose one of: within, hierarchical"),
        ({"model": "bpb+"}, "needs each review's confidence"),
        ({"model": "mean", "method": "nuts"}, 'does not support the method "nuts"'),
        ({"model": "ordinal", "method": "map"}, "Use nuts or gibbs"),
        ({"prior": {"sigma": (0, 1)}}, "It has: quality_mean, paper_sd"),
        ({"prior": {"bias_sd": (0, -1)}}, "sd above 0"),
        ({"prior": {"bias_sd": "0,x"}}, "bias_sd=MEAN,SD"),
        ({"prior": {"bias_sd": "0,nan"}}, "of a size between"),
        ({"prior": {"bias_sd": "0,1e-200"}}, "of a size between"),
        ({"without_reviewer": 7}, 'no reviewer "7"'),
        ({"prior": {"base_precision": 1}}, "base_precision=SHAPE,RATE"),
        ({"chains": 0}, "--chains must be"),
        ({"draws": 2.5}, "--draws must be"),
        ({"seed": -1}, "--seed must be"),
        ({"without_reviewer": "nobody"}, 'no reviewer "nobody"'),
    ],
)
def test_a_bad_option_is_named(options, message):
    reviews = table_of([("a", "x", 8), ("a", "y", 4), ("b", "x", 6)])
    with pytest.raises(rc.InputError, match=message):
        rc.fit(reviews, **options)


@pytest.mark.parametrize(
    ("flip", "reading"), [(False, "confidence is informative here"), (True, "is unreliable")]
)
def test_bpb_plus_e_reads_alpha_as_the_paper_does(flip, reading):
    table = rc.simulate(papers=400, reviewers=60, reviews_per_paper=4).reviews.to_frame()
    if flip:
        table["confidence"] = 6 - table["confidence"]
    fit = quiet_fit(rc.read_reviews(table), model="bpb+e")
    assert reading in repr(fit)
