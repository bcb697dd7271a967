import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import PLAIN, quiet_fit, table_of

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.models.transforms import ten_point
from reviewcal_stan.reviews.scale import Scale
from reviewcal_stan.sampling.parameters import Parameter, Units
from reviewcal_stan.sampling.priors import Prior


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
        ({"chains": 0}, "`chains` must be"),
        ({"draws": 2.5}, "`draws` must be"),
        ({"seed": -1}, "`seed` must be"),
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
@pytest.mark.slow
def test_bpb_plus_e_reads_alpha_as_the_paper_does(flip, reading):
    table = rc.simulate(papers=400, reviewers=60, reviews_per_paper=4).reviews.to_frame()
    if flip:
        table["confidence"] = 6 - table["confidence"]
    fit = quiet_fit(rc.read_reviews(table), model="bpb+e")
    assert reading in repr(fit)


def test_the_manuals_recipe_for_a_gaussian_model(monkeypatch):
    """docs/architecture.md: a new parameter can enter through the effect of confidence."""
    manual = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", manual, re.S)[1], names := {})
    monkeypatch.setitem(MODELS, "bpb+exp", names["BPB_EXP"])
    rng = np.random.default_rng(0)
    table = rc.simulate(papers=300, reviewers=40, reviews_per_paper=4).reviews.to_frame()
    table["score"] = rng.normal(5, np.exp(-0.4 * table["confidence"] / 2))
    slope = quiet_fit(rc.read_reviews(table, scale="1:10"), model="bpb+exp", method="auto").draws[
        "slope"
    ]
    assert abs(slope.mean() - 0.4) < 3 * slope.std() < 0.2


@pytest.mark.parametrize("method", ["gibbs", "nuts"])
@pytest.mark.parametrize(
    "extra",
    [
        Parameter("slope", Units.NONE, Prior("normal", (0, 1))),
        Parameter("stretch", Units.NONE, Prior("normal", (1, 1)), "reviewer"),
        Parameter("alpha", Units.NONE, Prior("uniform", (-1, 1))),  # with no effect that uses it
    ],
    ids=lambda parameter: parameter.name,
)
def test_a_parameter_that_the_sweep_does_not_move_is_refused(uneven, monkeypatch, extra, method):
    model = replace(MODELS["bpb"], name="new", parameters=(*MODELS["bpb"].parameters, extra))
    monkeypatch.setitem(MODELS, "new", model)
    with pytest.raises(NotImplementedError, match=f'declares "{extra.name}", which the Gibbs'):
        rc.fit(uneven, model="new", method=method)


@pytest.mark.parametrize("name", sorted(PLAIN.keys() - {"uncalibrated"}))
def test_a_plain_program_states_the_priors_that_are_declared(name):
    """On standardised scores. Its other `~` lines depend on parameters."""
    text = re.sub(r"square\(unit\)|unit", "1", PLAIN[name].read_text("utf-8")).replace(
        "centre", "0"
    )
    stated = {
        parameter: (family.replace("inv_", "inverse-"), eval(f"{numbers},"))
        for parameter, family, numbers in re.findall(r"(\w+) ~ (\w+)\(([-0-9., *]+)\);", text)
    }
    declared = {
        parameter: (prior.family, prior.numbers)
        for parameter, prior in MODELS[name].priors.items()
        if prior.family not in ("flat", "fixed", "dirichlet")
    }
    if name == "within":  # stage 2
        del declared["quality_mean"], declared["paper_sd"]
    assert {parameter: stated.get(parameter) for parameter in declared} == declared
    for low, high, parameter in re.findall(r"<lower=([-0-9]+), upper=([0-9]+)> (\w+);", text):
        assert MODELS[name].priors[parameter].support == (float(low), float(high))
