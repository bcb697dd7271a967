import numpy as np
import pytest
from scipy import signal

from reviewcal_stan.sampling.diagnostics import all_at_once, diagnose, ess_and_rhat, order_of


@pytest.fixture
def draws():
    rng = np.random.default_rng(0)
    return {"quality": rng.normal(size=(4, 500, 1500)), "bias_sd": rng.normal(size=(4, 500))}


def test_independent_draws_converge_and_one_divergence_does_not(draws):
    diverging = np.zeros((4, 500), bool)
    assert diagnose(draws, {"diverging": diverging}).converged
    diverging[2, 7] = True
    assert diagnose(draws, {"diverging": diverging}).problems == ["1 of the transitions diverged"]


@pytest.mark.parametrize("fault", ["shifted", "narrow", "sticky", "nan"])
def test_one_bad_paper_among_many_is_found(draws, fault):
    paper = draws["quality"][..., 1234]
    if fault == "shifted":
        paper[0] += 1
    elif fault == "narrow":
        paper[0] *= 0.1
    elif fault == "sticky":
        paper[:] = np.repeat(paper[:, :50], 10, axis=1)
    else:
        paper[0, 0] = np.nan
    assert not diagnose(draws, {}).converged


def test_a_slow_scale_is_named_but_is_no_failure(draws):
    draws["bias_sd"] = draws["bias_sd"].cumsum(axis=1)
    diagnosis = diagnose(draws, {})
    assert diagnosis.converged and diagnosis.slow == ["bias_sd"]


@pytest.mark.slow
def test_many_slightly_bad_papers_among_twenty_thousand_are_counted():
    quality = np.random.default_rng(0).standard_normal((4, 500, 20_000), np.float32)
    quality[0, :, ::40] += 0.45
    problem = diagnose({"quality": quality, "paper_sd": quality[..., 1]}, {}).problems[-1]
    assert problem.startswith("the chains disagree on") and int(problem.split()[4]) > 200


def test_single_precision_is_ordered_as_argsort_would():
    values = np.random.default_rng(0).standard_normal((3, 4000), np.float32)
    np.testing.assert_array_equal(np.take_along_axis(values, order_of(values), 1), np.sort(values))


def test_the_quick_figures_are_arvizs():
    noise = np.random.default_rng(0).normal(size=(4, 501, 30))
    values = signal.lfilter([1], [1, -0.6], noise, axis=1) ** 3
    for ours, theirs, tolerance in zip(
        all_at_once(values), ess_and_rhat(values), (0.02, 1e-5), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, rtol=tolerance)
