"""The quick, seeded part of the validation in benchmarks/."""

import pytest
from scipy.stats import kstest

import reviewcal_stan as rc
from reviewcal_stan.models.gaussian.sweep import Effects
from reviewcal_stan.plots.studies import reliability_bins


def adjusted_p_value(ranks):
    return ranks.apply(lambda column: kstest(column, "uniform").pvalue).min() * ranks.shape[1]


@pytest.mark.parametrize("model", ["hierarchical", "bpb", "bpb++", "bpb+e", "ordinal"])
@pytest.mark.slow
def test_simulation_based_calibration_passes(model):
    assert adjusted_p_value(rc.sbc_study(model=model, replicates=50)) > 0.01


@pytest.mark.slow
def test_simulation_based_calibration_fails_when_a_bug_is_planted(monkeypatch):
    def draw(self, prior_precision, base, rng):  # with the variance in place of the sd
        precision = self.total * base + prior_precision
        return (self.pull * base + rng.standard_normal(self.size)) / precision

    monkeypatch.setattr(Effects, "draw", draw)
    assert adjusted_p_value(rc.sbc_study(replicates=50, workers=1)) < 0.01


def test_a_flat_prior_or_a_point_estimate_cannot_be_calibrated():
    for model, message in (
        ("jensen", "flat prior"),
        ("mean", "point estimate"),
    ):
        with pytest.raises(rc.InputError, match=message):
            rc.sbc_study(model=model)


@pytest.mark.slow
def test_intervals_and_probabilities_mean_what_they_say():
    study = rc.reliability_study(conferences=4, papers=1000, reviewers=400, confidence="none")
    assert 0.88 <= study["covered"].mean() <= 0.92
    bins = reliability_bins(study)
    assert (bins["p_accept"] - bins["among_best"]).abs().max() < 0.12  # 3 se, at 150 papers a bin


@pytest.mark.slow
def test_jensens_study_matches_an_independent_run():
    study = rc.jensen_study(bias_sds=[1]).groupby("model", sort=False).mean()
    assert list(study["correlation"]) == pytest.approx([0.938, 0.949, 0.974], abs=0.01)
    assert list(study["top_found"]) == pytest.approx([0.872, 0.888, 0.925], abs=0.015)
    assert list(study["bias_quality_correlation"][1:]) == pytest.approx([0.5, 0.0], abs=0.06)
