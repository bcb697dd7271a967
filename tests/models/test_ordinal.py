import numpy as np
import pandas as pd
import pytest
from helpers import quiet_fit
from scipy import integrate, stats

import reviewcal_stan as rc
from reviewcal_stan.sampling.draws import blocks, thinned

UNEVEN_SCALE = dict(zip(range(1, 11), [1, 1, 3, 3, 5, 6, 8, 8, 10, 10], strict=True))


@pytest.fixture(scope="module")
def table():
    """Precise reviewers on an uneven scale, one wild review, and one paper with opposed ones."""
    options = {"paper_sd": 2, "noise_sd": 0.5, "mean": 5.5, "confidence": "none"}
    table = rc.simulate(papers=70, reviewers=20, reviews_per_paper=4, **options).reviews.to_frame()
    table["score"] = table["score"].map(UNEVEN_SCALE)
    extra = [("wild", f"R00{n}", s) for n, s in zip(range(1, 5), (10, 10, 10, 1), strict=True)]
    extra += [("split", "R005", 10), ("split", "R006", 1)]
    columns = ["paper", "reviewer", "score"]
    return pd.concat([table[columns], pd.DataFrame(extra, columns=columns)])


@pytest.fixture(scope="module", params=[pytest.param("nuts", marks=pytest.mark.slow), "gibbs"])
def fit(table, request):
    return quiet_fit(rc.read_reviews(table), model="ordinal", method=request.param)


def test_a_wild_review_is_found_and_set_aside(fit):
    reviews = fit.calibrated_reviews().set_index(["paper", "score"]).sort_index()
    assert reviews.loc[("wild", 1), "outlier_probability"].item() > 0.95
    assert reviews.loc[("wild", 1), "weight"].item() < 0.01
    assert reviews["outlier_probability"].median() < 0.02
    papers = fit.papers(20).set_index("paper")
    assert "outlier" in papers.loc["wild", "flags"] and papers.loc["wild", "quality"] > 9
    assert papers["quality_low"].min() >= 1 and papers["quality_high"].max() <= 10
    assert papers["p_accept"].sum() == pytest.approx(20)


def test_every_chain_visits_both_peaks_of_a_split_paper(fit):
    high = (fit.idata.posterior["latent_quality"].sel(paper="split") > 0).mean("draw").to_numpy()
    assert fit.summary()["converged"]
    assert high.min() > 0.1 and high.max() < 0.9 and np.ptp(high) < 0.15


def test_quality_is_the_score_that_an_unbiased_reviewer_would_give(fit):
    draw = fit.idata.posterior.to_dataset().isel(chain=1, draw=7, paper=3)
    latent = stats.norm(draw["latent_quality"].item(), draw["latent_noise_sd"].item())
    chances = np.diff(latent.cdf([-np.inf, *draw["threshold"].to_numpy(), np.inf]))
    assert draw["quality"].item() == pytest.approx(chances @ [1, 3, 5, 6, 8, 10], abs=1e-4)


def test_log_lik_integrates_the_paper_out(fit):
    block = next(blocks(thinned(fit.draws, 1), 1))
    design, cell = fit.reviews.design, fit.reviews.cells.index(fit.reviews.design.score)
    edges, rate = [-np.inf, *block["threshold"][0], np.inf], block["outlier_rate"].item()

    def joint(quality, rows):
        density = stats.norm.pdf(quality)
        for row in rows:
            bias, noise = (
                block[n][0, design.reviewer[row]] for n in ("latent_bias", "latent_noise")
            )
            inside = np.diff(
                stats.norm.cdf(edges[cell[row] : cell[row] + 2], quality + bias, noise)
            )
            density *= rate / 6 + (1 - rate) * inside.item()
        return density

    whole, others = (
        integrate.quad(joint, -6, 6, (rows,), points=edges[1:-1])[0]
        for rows in ([0, 1, 2, 3], [1, 2, 3])
    )
    ours = fit.bound.leave_one_out(block, np.random.default_rng(0)).log_likelihood()[0, 0]
    assert ours == pytest.approx(np.log(whole / others), abs=0.02)


@pytest.mark.parametrize("fit", ["gibbs"], indirect=True)
@pytest.mark.slow
def test_a_reversed_scale_gives_the_same_probabilities(fit, table):
    mirrored = rc.read_reviews(table.assign(score=11 - table["score"]), lower_is_better=True)
    other = quiet_fit(mirrored, model="ordinal", method="nuts")
    ours, theirs = (each.papers(20).set_index("paper").sort_index() for each in (fit, other))
    np.testing.assert_allclose(theirs["p_accept"], ours["p_accept"], atol=0.06)
    np.testing.assert_allclose(11 - theirs["quality"], ours["quality"], atol=0.4)
    np.testing.assert_allclose(-other.reviewers()["bias"], fit.reviewers()["bias"], atol=0.1)


@pytest.mark.slow
def test_it_says_when_it_rounds_and_survives_empty_cells(tmp_path):
    table = rc.simulate(papers=30, reviewers=8, continuous=True).reviews.to_frame()
    table.loc[0, "score"] = 15.2
    reviews = rc.read_reviews(table, scale="0:16")
    fit = quiet_fit(reviews, model="ordinal", method="nuts", draws=90)
    assert "rounded the scores to steps of 1" in " ".join(fit.summary()["notes"])
    with pytest.warns(rc.ConvergenceWarning):
        assert len(fit.export(tmp_path, accept=5)) == 7
        tree = fit.predictive(measure="mass")
    assert (tree["log_likelihood"]["score"] < 0).all()
    assert (tree["observed_data"]["score"] % 1 == 0).all()


def test_gibbs_survives_a_sparse_prior_on_unused_grades():
    table = rc.simulate(papers=30, reviewers=8, continuous=True).reviews.to_frame()
    table.loc[0, "score"] = 17.2
    options = {"model": "ordinal", "prior": {"cell_share": 0.01}, "draws": 90}
    draws = quiet_fit(rc.read_reviews(table, confirm="stray-scores"), **options).draws
    assert np.isfinite(draws["quality"]).all() and np.isfinite(draws["threshold"]).all()


def test_an_impossible_prior_gets_a_message(table):
    with pytest.raises(rc.InputError, match="nearer to the default"):
        quiet_fit(rc.read_reviews(table), model="ordinal", prior={"latent_noise_sd": (1000, 1)})
