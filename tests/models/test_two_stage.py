"""The default model as the start of one's own: stage 2 for any program, and covariates."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_agree, quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.models.own import recorded
from reviewcal_stan.sampling import retries
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.support import bundled

WITHIN = (bundled("stan") / "within.stan").read_text("utf-8")


def program(folder, text, name="mine.stan"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.mark.slow
def test_stage_two_of_given_draws_is_that_of_the_default_model(uneven):
    fit = quiet_fit(uneven)
    first, own = fit.bound.first, recorded("mine.stan", two_stage=True)
    stage = retries.sample(first, "gibbs", np.random.SeedSequence(2), Effort()).draws
    draws = {name: stage[name] for name in ("quality", "bias", "bias_sd", "noise_sd")}
    bound = own.bind(uneven.design, uneven.scale, uneven.cells)  # on ten points already
    shrunk = bound.finish(draws | {"two_stage": np.ones((4, 1000))}, np.random.default_rng(0))
    assert_agree(shrunk, fit.draws, places=15, also=["quality_mean"])


@pytest.mark.slow
def test_a_copy_of_within_is_the_default_model(uneven, tmp_path, monkeypatch):
    table = uneven.to_frame()
    table["score"] = 55 - 5 * table["score"]
    reviews = rc.read_reviews(table, scale="5:50", lower_is_better=True)
    copy = program(tmp_path, WITHIN)
    mine, ours = quiet_fit(reviews, model=copy, method="auto"), quiet_fit(reviews)
    assert mine.summary()["converged"]
    assert_agree(mine.draws, ours.draws, places=15, also=["quality_mean"])
    assert "one point is -5 in your scores" in mine.summary()["notes"][-1]
    with pytest.warns(UserWarning, match="only stage 1"), monkeypatch.context() as patch:
        patch.setattr(os, "environ", os.environ.copy())
        rc.stan_model(copy)
    mine.save(tmp_path / "fit.nc")
    assert not rc.load(tmp_path / "fit.nc").model.assumes_random_assignment
    table = rc.compare(reviews, models=["within", copy], folds=3)
    assert np.ptp(table["npll_test"]) < 0.01 and np.ptp(table["npll_mass_test"]) < 0.01


@pytest.mark.slow
def test_the_manuals_covariate_is_found_and_predicts_better(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/own-models.md").read_text(encoding="utf-8")
    text = WITHIN
    for old, new in re.findall(r"^- (.*)\n((?:\+ .*\n)+)", manual, re.M):
        assert old in text
        text = text.replace(old, re.sub(r"(?m)^\+ ", "", new))
    table = rc.simulate(papers=80, reviewers=12, reviews_per_paper=4).reviews.to_frame()
    table["Home"] = np.random.default_rng(0).integers(0, 2, len(table))
    table["score"] = (table["score"] + 1.5 * table["Home"]).clip(1, 10)
    reviews, mine = rc.read_reviews(table, covariate="home"), program(tmp_path, text)
    effect = rc.fit(reviews, model=mine).idata["posterior"]["home_effect"]
    assert abs(effect.mean() - 1.5) < 3 * effect.std() < 0.5
    compared = rc.compare(reviews, models=["within", mine], folds=3)
    assert compared.attrs["recommended"] == "mine.stan"
    assert "built-in models do not use covariates" in " ".join(compared.attrs["notes"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  real confidence_power;", "  real confidence_power, paper_sd;", "would learn again"),
        ("  vector[n_reviews] score;", "  vector[n_reviews] score, home;", 'covariate="home"'),
    ],
)
def test_a_mistake_is_named_before_any_compiling(uneven, tmp_path, old, new, message):
    with pytest.raises(rc.InputError, match=message):
        rc.fit(uneven, model=program(tmp_path, WITHIN.replace(old, new)))
