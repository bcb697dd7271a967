"""Are biases real, and do piles differ? Each over ten simulated conferences."""

import warnings

import pytest
from helpers import quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.fitting.checks import check_biases, piles_differ

SIZE = {"papers": 600, "reviewers": 200, "confidence": "none"}


def designs(**options):
    return [rc.simulate(**SIZE | options, seed=seed).reviews.design for seed in range(1, 11)]


@pytest.mark.parametrize(
    ("options", "real"),
    [
        ({}, True),
        ({"topics": 100, "bias_sd": 1, "reviewers": 300}, True),
        ({"bias_sd": 0, "topic_sd": 1.5}, False),
    ],
)
def test_only_differences_between_co_reviewers_count_as_bias(options, real):
    assert sum(check_biases(d).improves_prediction == real for d in designs(**options)) >= 9


@pytest.mark.parametrize(
    ("options", "differ"),
    [
        ({"bias_sd": 1.5}, False),
        (
            {"bias_sd": 1.5, "topics": 20, "reviewers": 60},
            False,
        ),  # fixed panels, assigned at random
        ({"bias_sd": 1.5, "papers": 30, "reviewers": 5, "reviews_per_paper": 5}, False),
        ({"topic_sd": 1}, True),
    ],
)
def test_piles_differ_only_where_topics_do(options, differ):
    assert sum(piles_differ(design) == differ for design in designs(**options)) >= 9


def test_the_gain_by_hand():
    # x leads y by 2, 2 and 0, so the others foresee 2, 2 and 4: a slope of 8 / 24.
    scores = {"a": (6, 4), "b": (9, 7), "c": (3, 3)}
    reviews = table_of(
        [(p, who, s) for p in scores for who, s in zip("xy", scores[p], strict=True)]
    )
    saved = (2**2 + 2**2 - 2 * (2 - 2 / 3) ** 2 - (4 / 3) ** 2) / 2
    assert check_biases(reviews.design).gain == pytest.approx(saved / (2 * 4 / 3) / 6)


def test_neither_check_depends_on_the_seed_or_the_model(uneven):
    fits = quiet_fit(uneven, draws=20), quiet_fit(uneven, model="bpb", seed=2, draws=20)
    first, second = ([fit.summary()[key] for key in ("bias_check", "piles_differ")] for fit in fits)
    assert first == second


@pytest.mark.parametrize("model", ["hierarchical", "bpb++simple", "mean-field", "within", "jensen"])
@pytest.mark.slow
def test_a_model_that_assumes_a_random_assignment_warns_and_claims_no_help(model):
    reviews = rc.simulate(papers=200, reviewers=40, topic_sd=1.5, bias_sd=1).reviews
    fit = quiet_fit(
        reviews, model=model, method="closed-form" if model == "mean-field" else "gibbs"
    )
    misled = model not in ("within", "jensen")
    assert fit.summary()["piles_differ"] is True
    assert ("--model within" in " ".join(fit.summary()["warnings"])) == misled
    with warnings.catch_warnings(action="ignore"):
        assert (fit.decision(50)["verdict"] != "helps") == misled
