"""The plain programs are the reference for the fast ones and for Gibbs."""

import numpy as np
import pytest
from helpers import GAUSSIAN, PLAIN, assert_agree, quiet_fit
from scipy import stats

from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling import programs, retries
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.support.resources import bundled

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sources():
    assert set(PLAIN.values()) == set(bundled("stan").glob("*.stan"))
    programs.compile_all([*PLAIN.values(), *programs.all_sources()])
    return PLAIN


def plain_draws(source, reviews):
    design = reviews.design
    data = {"n_papers": design.n_papers, "n_reviewers": design.n_reviewers}
    data |= {"n_reviews": len(design), "paper": design.paper + 1, "reviewer": design.reviewer + 1}
    data |= {"score": design.score, "confidence": design.confidence}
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
        density = stats.norm.logpdf(design.score, centre, plain["precision"][0, 0] ** -0.5)
        np.testing.assert_allclose(plain["log_lik"][0, 0], density, atol=1e-4)
    if "bias_inverse_sd" in plain:
        plain["bias_sd"] = 1 / plain["bias_inverse_sd"]
    plain.setdefault("paper_sd", plain["quality"].std(axis=-1))
    plain.setdefault("bias_sd", plain["bias"].std(axis=-1))
    plain["noise_sd"] = np.sqrt((1 / plain["precision"]).mean(axis=-1))
    for method in ("nuts", "gibbs"):
        bound = MODELS[model].bind(design, uneven.scale, uneven.cells)
        bound = bound.first if model == "within" else bound  # the plain program is stage 1
        ours = retries.sample(bound, method, np.random.SeedSequence(1), Effort()).draws
        assert_agree(ours, plain, places=15)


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
