import math

import numpy as np
import pytest
from scipy import stats

from reviewcal_stan.sampling.diagnostics import ess_and_rhat
from reviewcal_stan.sampling.slicing import Slicer


def trace_of(update, count):
    slicer, value, trace = Slicer(np.random.default_rng(0)), 1.0, []
    for step in range(-300, count):
        slicer.adapting = step < 0
        trace.append(value := update(slicer, value))
    return np.array(trace[300:]), slicer.tunings["x"].reflected


def test_reflections_keep_a_skewed_and_bounded_distribution():
    def update(slicer, x):
        """x is Gamma(3, 1) and y is Poisson(2 x), so that x given y is Gamma(3 + y, 3)."""
        y = slicer.rng.poisson(2 * x)
        return slicer.step("x", lambda x: (2 + y) * math.log(x) - 3 * x if x > 0 else -math.inf, x)

    trace, reflected = trace_of(update, 100_000)
    assert reflected > 0.5
    assert stats.kstest(trace, stats.gamma(3).cdf).statistic < 0.01
    assert trace.var() == pytest.approx(3, rel=0.05)


def test_reflections_undo_the_autocorrelation_of_a_gibbs_pair():
    def update(slicer, x):
        y = slicer.rng.normal(0.75 * x, math.sqrt(1 - 0.75**2))
        return slicer.step("x", lambda x: -((x - 0.75 * y) ** 2) / (2 - 2 * 0.75**2), x)

    trace, _ = trace_of(update, 20_000)
    exact_gibbs = len(trace) * (1 - 0.75**2) / (1 + 0.75**2)
    assert ess_and_rhat(trace[None, :, None])[0] > 2 * exact_gibbs
    assert trace.var() == pytest.approx(1, rel=0.06)
