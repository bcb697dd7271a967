"""The plain programs are the reference for the fast ones and for Gibbs."""

import numpy as np
import pytest
from helpers import GAUSSIAN, PLAIN, assert_agree, quiet_fit, quietly
from scipy import stats

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling import programs, retries
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.support.resources import bundled

pytestmark = pytest.mark.slow
ADDED = ("stretch", "stretch_sd", "leniency", "leniency_sd")


@pytest.fixture(scope="module")
def sources():
    assert set(PLAIN.values()) == set(bundled("stan").glob("*.stan"))
    programs.compile_all([*PLAIN.values(), *programs.all_sources()])
    return PLAIN


def plain_draws(source, reviews):
    design = reviews.design
    data = {"n_papers": design.n_papers, "n_reviewers": design.n_reviewers}
    data |= {"n_reviews": len(design), "paper": design.paper + 1, "reviewer": design.reviewer + 1}
    data |= {"score": design.score, "confidence": design.confidence} | design.panel_data
    with programs.running(source) as (program, folder):
        options = {"chains": 2, "iter_sampling": 3000, "adapt_delta": 0.9, "seed": 1}
        fit = program.sample(data, output_dir=folder, show_progress=False, **options)
        return {n: v.reshape(2, 3000, *v.shape[1:]) for n, v in fit.stan_variables().items()}


@pytest.mark.parametrize("model", [*GAUSSIAN, "within"])
def test_the_fast_program_and_gibbs_give_the_plain_programs_posterior(sources, uneven, model):
    plain, design = plain_draws(sources[model], uneven), uneven.design
    if model == "uncalibrated":
        plain["bias"], plain["bias_sd"] = (
            np.zeros((2, 3000, design.n_reviewers)),
            np.zeros((2, 3000)),
        )
    else:
        centre = plain["quality"][0, 0, design.paper] + plain["bias"][0, 0, design.reviewer]
        stretch = plain["stretch"][0, 0, design.reviewer] if model == "within" else 1
        centre += (stretch - 1) * (plain["quality"][0, 0, design.paper] - design.score.mean())
        density = stats.norm.logpdf(design.score, centre, stretch / plain["precision"][0, 0] ** 0.5)
        np.testing.assert_allclose(plain["log_lik"][0, 0], density, atol=1e-4)
    if "bias_inverse_sd" in plain:
        plain["bias_sd"] = 1 / plain["bias_inverse_sd"]
    plain.setdefault("paper_sd", plain["quality"].std(axis=-1))
    plain.setdefault("bias_sd", plain["bias"].std(axis=-1))
    plain["noise_sd"] = np.sqrt((1 / plain["precision"]).mean(axis=-1))
    for method in ("nuts", "gibbs"):
        bound = MODELS[model].bind(design, uneven.scale, uneven.cells)
        ours = retries.sample(bound.first, method, np.random.SeedSequence(1), Effort()).draws
        assert_agree(ours, plain, places=15, also=ADDED if model == "within" else ())


def test_they_agree_where_stretches_and_leniencies_are_large(sources):
    size = {"papers": 90, "reviewers": 18, "reviews_per_paper": 4, "topics": 3, "noise_sd": 0.8}
    reviews = rc.simulate(**size, stretch_sd=0.4, leniency_sd=1, outside_share=0.1).reviews
    table = reviews.to_frame()
    table.loc[table["reviewer"] == "R001", "score"] = 7
    reviews = quietly(rc.read_reviews, table, scale="1:10")
    plain = plain_draws(sources["within"], reviews)
    plain["paper_sd"] = plain["quality"].std(axis=-1)
    plain["noise_sd"] = np.sqrt((1 / plain["precision"]).mean(axis=-1))
    first = MODELS["within"].bind(reviews.design, reviews.scale, reviews.cells).first
    for method in ("nuts", "gibbs"):
        ours = retries.sample(first, method, np.random.SeedSequence(1), Effort()).draws
        assert_agree(ours, plain, places=20, also=ADDED)


def test_the_fast_ordinal_program_gives_the_plain_ones_posterior(sources, uneven):
    plain = plain_draws(sources["ordinal"], uneven)
    ours = quiet_fit(uneven, model="ordinal", method="nuts").draws
    scales = {
        "paper_sd": "outlier_rate",
        "bias_sd": "latent_bias_sd",
        "noise_sd": "latent_noise_sd",
    }
    both = [each | {n: each[own] for n, own in scales.items()} for each in (ours, plain)]
    assert_agree(*both, places=15)
    assert plain["log_lik"].shape[-1] == uneven.n_reviews
