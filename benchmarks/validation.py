"""Simulation-based calibration, and the reliability of `p_accept`."""

from __future__ import annotations

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from common import NIPS_2014, PICTURES, run_chosen, show
from scipy.stats import kstest

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.plots.studies import reliability_bins

REPLICATES = {"gibbs": 300, "nuts": 100}
BROKEN: dict[str, dict[str, Any]] = {
    "assumptions hold": {},
    "reviewers stretch the scale": {"stretch_sd": 0.4},
    "assignment by topic": {"topic_sd": 1.0},
    "10% careless reviewers": {"careless_share": 0.1},
}


def calibration() -> None:
    """A model passes if no quantity's Kolmogorov p-value is below 0.01, after Bonferroni."""
    rows = {}
    for model, declared in MODELS.items():
        if any(prior.family == "flat" for prior in declared.priors.values()):
            continue
        for method in sorted(REPLICATES.keys() & declared.methods):
            ranks = rc.sbc_study(model=model, method=method, replicates=REPLICATES[method])
            p_values = ranks.apply(lambda column: kstest(column, "uniform").pvalue)
            adjusted = min(1.0, p_values.min() * len(p_values))
            rows[model, method] = {
                "quantities": len(p_values),
                "worst": p_values.idxmin(),
                "adjusted_p": adjusted,
                "passes": adjusted > 0.01,
            }
    show("Simulation-based calibration", pd.DataFrame.from_dict(rows, orient="index"))


def _figures(study: pd.DataFrame) -> dict[str, float]:
    bins = reliability_bins(study)
    sure = study[study["p_accept"] > 0.9]
    return {
        "coverage": study["covered"].mean(),
        "largest_bin_gap": (bins["p_accept"] - bins["among_best"]).abs().max(),
        "promised_above_0.9": sure["p_accept"].mean(),
        "observed_above_0.9": sure["among_best"].mean(),
        "converged": study["converged"].mean(),
    }


def nips() -> None:
    study = rc.reliability_study(conferences=50, **NIPS_2014)
    show("Reliability bins", reliability_bins(study))
    show("Reliability", pd.Series(_figures(study)).to_frame("value"), 4)


def broken_assumptions() -> None:
    size = {"papers": 600, "reviewers": 200, "confidence": "none"}
    figure, ax = plt.subplots(figsize=(6, 4.5), layout="constrained")
    rows = {}
    for label, breach in BROKEN.items():
        study = rc.reliability_study(conferences=25, **size, **breach)
        rc.plots.reliability(study, label=label, ax=ax)
        rows[label] = _figures(study)
    PICTURES.mkdir(exist_ok=True)
    figure.savefig(PICTURES / "reliability.png", dpi=110)
    show("Broken assumptions", pd.DataFrame(rows).T)


if __name__ == "__main__":
    run_chosen(calibration, nips, broken_assumptions)
