"""A user's own Stan program, and draws from elsewhere."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cmdstanpy import CmdStanModel
from helpers import assert_agree, quiet_fit
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.cli.program import run
from reviewcal_stan.models.own import recorded
from reviewcal_stan.sampling import programs
from reviewcal_stan.support import bundled

BPB = (bundled("stan") / "bpb.stan").read_text("utf-8")
BARE = """
data { int n_papers; int n_reviews; array[n_reviews] int paper; vector[n_reviews] score; }
parameters { vector[n_papers] quality; real<lower=0> sigma; }
model {
  #include "the prior.stan"
  score ~ normal(quality[paper], sigma);
}
generated quantities { matrix[2, 2] extra = [[1, 2], [3, sigma]]; }
"""


@pytest.fixture(scope="module")
def reviews(uneven):
    """On another scale and in the other direction, so that every conversion shows."""
    table = uneven.to_frame()
    return rc.read_reviews(
        table.assign(score=55 - 5 * table["score"]), scale="5:50", lower_is_better=True
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my models")
    (folder / "mine é.stan").write_text(BPB, "utf-8")
    (folder / "bare.stan").write_text(BARE, "utf-8")
    (folder / "the prior.stan").write_text("quality ~ normal(5, 2); sigma ~ normal(0, 2);", "utf-8")
    programs.compile_all([programs.frozen(folder / name) for name in ("mine é.stan", "bare.stan")])
    return folder


@pytest.mark.slow
def test_a_copy_of_bpb_gives_bpbs_posterior_and_opens_without_the_file(
    folder, reviews, tmp_path, request
):
    copy = shutil.copy(folder / "mine é.stan", tmp_path)
    mine, ours = quiet_fit(reviews, model=copy, method="auto"), quiet_fit(reviews, model="bpb")
    assert mine.summary()["converged"] and mine.summary()["model"] == "mine é.stan"
    assert_agree(mine.draws | {"bias_sd": 5 / mine.draws["bias_inverse_sd"]}, ours.draws, places=15)
    chances = [fit.papers(15).set_index("paper")["p_accept"] for fit in (mine, ours)]
    assert (chances[0] - chances[1]).abs().max() < 0.05
    mine.export(tmp_path, accept=15)
    Path(copy).unlink()
    request.getfixturevalue("without_cmdstan")
    again = rc.load(tmp_path / "fit.nc")
    pd.testing.assert_frame_equal(again.papers(15), mine.papers(15))
    assert again.replicates()["posterior_predictive"]["score"].mean() == pytest.approx(
        reviews.design.score.mean(), abs=0.3
    )
    assert again.predictive()["log_likelihood"]["score"].shape == (4, 1000, 180)


@pytest.mark.slow
def test_own_programs_are_compared_on_the_same_split(folder, reviews, monkeypatch):
    seeds, generate = [], CmdStanModel.generate_quantities

    def spy(*arguments, **options):
        seeds.append(options["seed"])  # without which CmdStanPy picks one at random
        return generate(*arguments, **options)

    monkeypatch.setattr(CmdStanModel, "generate_quantities", spy)
    models = ["bpb", folder / "mine é.stan", str(folder / "bare.stan")]
    table = rc.compare(reviews, models=models, folds=3, workers=1).set_index("model")
    assert seeds
    for column in ("npll_test", "npll_mass_test"):
        assert table.loc["mine é.stan", column] == pytest.approx(table.loc["bpb", column], abs=0.01)
    assert table.loc["bare.stan", "compared_by"] == "squared error"
    assert table.loc["bare.stan", "rmse_test"] > table.loc["bpb", "rmse_test"]
    assert "bare.stan: Left out, for lack of log_lik" in " ".join(table.attrs["notes"])


@pytest.mark.slow
def test_what_needs_a_missing_variable_is_left_out_with_a_note(folder, reviews, tmp_path):
    status = run(
        [
            "fit",
            str(bundled("data") / "example.csv"),
            "--model",
            str(folder / "bare.stan"),
            "--accept",
            "30",
            "--out",
            str(tmp_path),
        ]
    )
    fit = rc.load(tmp_path / "fit.nc")
    assert status == 0 and "for lack of bias" in " ".join(fit.summary()["notes"])
    assert fit.reviewers()["bias"].isna().all() and fit.summary()["bias_sd"] is None
    assert fit.idata.posterior["extra"].shape == (4, 1000, 2, 2)
    assert fit.decision(30)["places_changed_by_bias"] is None
    for missing in (fit.predictive, fit.replicates):
        with pytest.raises(rc.InputError, match="returns no"):
            missing()


@pytest.mark.slow
def test_plain_cmdstanpy_and_back(folder, reviews, monkeypatch):
    monkeypatch.setenv("CMDSTAN", "")
    found = rc.stan_model(folder / "mine é.stan").sample(
        rc.stan_data(reviews), chains=2, seed=1, show_progress=False
    )
    fit = rc.from_draws(reviews, found.draws_xr()["quality"], ten_points=True)
    ours = quiet_fit(reviews, model="bpb").papers().set_index("paper")["quality"]
    assert (fit.papers().set_index("paper")["quality"] - ours).abs().max() < 0.8
    with pytest.warns(UserWarning, match="correlate only -0"):
        rc.from_draws(reviews, found.draws_xr()["quality"])


def test_an_edited_program_or_include_is_another_program(tmp_path):
    (tmp_path / "a.stan").write_text(BARE, "utf-8")
    copies = set()
    for sd in (1, 2, 1):
        (tmp_path / "the prior.stan").write_text(f"sigma ~ normal(0, {sd});", "utf-8")
        copies.add(programs.frozen(tmp_path / "a.stan"))
    assert len(copies) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("normal(5, 2)", "normall(5, 2)", r"(?s)line \d+.*normall"),
        ("quality", "goodness", "returns no quality"),
        ("n_reviews;", "n_reviews, n_topics;", "asks for the data n_topics"),
    ],
)
def test_a_mistake_in_the_program_is_named_before_any_compiling(
    uneven, tmp_path, old, new, message
):
    (tmp_path / "mine.stan").write_text(BPB.replace(old, new), "utf-8")
    with pytest.raises(rc.InputError, match=message):
        rc.fit(uneven, model=tmp_path / "mine.stan")


def test_a_score_sd_that_is_not_the_likelihoods_is_dropped(uneven):
    bound = recorded("t.stan").bind(uneven.design, uneven.scale, uneven.cells)
    mean = np.full((1, 5, 180), 5.0)
    for density, normal in ((stats.norm, True), (stats.t(3), False)):
        draws = {"quality": np.ones((1, 5, 60)), "score_mean": mean.copy(), "score_sd": mean / 5}
        draws["log_lik"] = density.logpdf(uneven.design.score - mean)
        assert bound.can_replicate(bound.finish(draws, None)) == normal


def test_draws_are_matched_by_their_labels(example_fit, tmp_path):
    posterior = example_fit.idata.posterior
    shuffled = posterior["quality"].isel(paper=slice(None, None, -1))
    frame = shuffled.stack(sample=("chain", "draw")).to_pandas().T
    for given in (shuffled.T, frame, posterior["quality"].to_numpy()):
        fit = rc.from_draws(example_fit.reviews, given, bias=None)
        chances = [each.papers(30).set_index("paper")["p_accept"] for each in (fit, example_fit)]
        assert (chances[0] - chances[1]).abs().max() == 0
    fit = rc.from_draws(example_fit.reviews, shuffled, bias=posterior["bias"])
    fit.export(tmp_path, accept=30)
    np.testing.assert_allclose(
        rc.load(tmp_path / "fit.nc").reviewers()["bias"], example_fit.reviewers()["bias"]
    )


@pytest.mark.parametrize(
    ("quality", "message"),
    [
        (np.zeros((120, 50)), "with 120 papers"),
        (np.full((50, 120), np.nan), "not finite"),
        (pd.DataFrame(np.zeros((50, 120))).add_prefix("q"), 'no draws labelled "P001"'),
        ("draws.csv", "array of numbers"),
    ],
)
def test_draws_that_do_not_fit_are_refused(quality, message):
    with pytest.raises(rc.InputError, match=message):
        rc.from_draws(rc.example(), quality)


def test_a_foreign_tree_or_a_finished_fit_is_refused(example_fit):
    with pytest.raises(rc.InputError, match="from_draws"):
        rc.Fit(example_fit.predictive(draws=5))
    for models in ([example_fit], {"a": example_fit}, example_fit):
        with pytest.raises(rc.InputError, match="no finished fit"):
            rc.compare(example_fit.reviews, models=models)


@pytest.mark.parametrize("prefix", ["", "P"])
def test_positions_are_not_taken_for_ids_that_sort_otherwise_as_text(uneven, prefix):
    table = uneven.to_frame()
    table["paper"] = prefix + (table["paper"].str[1:].astype(int) + 1).astype(str)
    with pytest.raises(rc.InputError, match="Label them with the papers' ids"):
        rc.from_draws(rc.read_reviews(table), pd.DataFrame(np.zeros((50, 60))))
