"""NUTS, Gibbs and a direct Stan program all find the same posterior."""

import numpy as np
import pytest
from support import DIRECT, GAUSSIAN, assert_agree, quiet_fit, uneven_reviews

import reviewcal_stan as rc
from reviewcal_stan.inference import gibbs, nuts
from reviewcal_stan.sampling import programs

pytestmark = pytest.mark.usefixtures("compiled")
SWITCHES = ("quality_kind", "bias_kind", "base_kind", "reviewer_kind", "confidence_kind")
KINDS = {
    "bpb": (1, 1, 1, 0, 0),
    "bpb+": (1, 1, 1, 0, 1),
    "bpb++simple": (1, 1, 0, 1, 0),
    "bpb++": (1, 1, 0, 1, 1),
    "bpb+e": (1, 1, 1, 0, 2),
    "jensen": (2, 2, 0, 2, 0),
    "hierarchical": (3, 3, 2, 3, 3),
    "uncalibrated": (3, 0, 2, 3, 3),
}


def direct_draws(reviews, model):
    design, kinds = reviews.design, dict(zip(SWITCHES, KINDS[model], strict=True))
    learned = kinds["quality_kind"] == 3
    centre, unit = (design.score.mean(), design.score.std()) if learned else (0, 1)
    data = kinds | {"N": len(design), "P": design.n_papers, "R": design.n_reviewers}
    data |= {"paper": design.paper + 1, "reviewer": design.reviewer + 1}
    data |= {"y": (design.score - centre) / unit}
    data |= {"C": design.confidence / (np.median(design.confidence) if learned else 1)}
    with programs.running(DIRECT) as (program, folder):
        fit = program.sample(
            data,
            chains=2,
            iter_warmup=500,
            iter_sampling=2000,
            seed=1,
            output_dir=folder,
            show_progress=False,
        )
        found = {n: v.reshape(2, 2000, *v.shape[1:]) for n, v in fit.stan_variables().items()}
    return {
        "quality": centre + unit * found["quality"],
        "bias": unit * found["bias"],
        "paper_sd": unit * (found["sigma_g"] if learned else found["quality"].std(axis=-1)),
        "bias_sd": unit * (found["bias"].std(axis=-1) if model == "jensen" else found["sigma_b"]),
        "noise_sd": unit * found["noise_sd"],
    }


@pytest.mark.parametrize("model", GAUSSIAN)
def test_both_samplers_agree_with_the_direct_program_and_each_other(uneven, model):
    direct = direct_draws(uneven, model)
    by_nuts, by_gibbs = (quiet_fit(uneven, model=model, method=m) for m in ("nuts", "gibbs"))
    assert by_nuts.summary()["converged"] and by_gibbs.summary()["converged"]
    assert_agree(by_nuts.draws, direct, places=15)
    assert_agree(by_gibbs.draws, direct, places=15)
    assert_agree(by_gibbs.draws, by_nuts.draws, places=15)


def test_the_check_of_agreement_notices_another_model(uneven):
    with pytest.raises(AssertionError):
        assert_agree(*(quiet_fit(uneven, model=m).draws for m in ("bpb", "bpb+e")), places=15)


@pytest.mark.parametrize("model", GAUSSIAN)
def test_the_samplers_agree_on_panels_that_share_no_reviewer(model):
    reviews = uneven_reviews(papers=33, reviewers=15, panels=3)
    fits = [quiet_fit(reviews, model=model, method=method) for method in ("nuts", "gibbs")]
    assert_agree(fits[0].draws, fits[1].draws, places=8)


@pytest.mark.parametrize(("method", "module"), [("nuts", nuts), ("gibbs", gibbs)])
def test_the_number_of_cores_changes_nothing(uneven, method, module, monkeypatch):
    monkeypatch.setattr(gibbs, "REVIEWS_FOR_THREADS", 0)
    draws = []
    for cores in (1, 3):
        monkeypatch.setattr(module, "cores", lambda cores=cores: cores)
        draws.append(quiet_fit(uneven, method=method, draws=50).draws["quality"])
    np.testing.assert_array_equal(*draws)


def test_nuts_falls_back_to_full_adaptation(uneven, monkeypatch):
    real_sample = nuts.sample

    def reckless_at_first(*arguments, tuning=None, **options):
        return real_sample(*arguments, tuning=tuning or nuts.Tuning(400, 0.1, True), **options)

    monkeypatch.setattr(nuts, "sample", reckless_at_first)
    summary = rc.fit(uneven, model="bpb").summary()
    assert summary["converged"] and "full adaptation" in summary["notes"][0]


def test_gibbs_samples_longer_when_it_falls_short(uneven):
    summary = quiet_fit(uneven, model="bpb++", chains=2, draws=450).summary()
    assert "sweeps between draws" in summary["notes"][0]
    assert summary["diagnostics"]["quality_min_ess_bulk"] >= 400
    assert summary["draws"] == 450
