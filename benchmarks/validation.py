"""Simulation-based calibration, and the reliability of `p_accept`."""

from __future__ import annotations

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from common import NIPS_2014, PICTURES, quiet, run_chosen, show
from scipy.stats import kstest

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.plots.studies import reliability_bins
from reviewcal_stan.support.workers import parallel_map

REPLICATES = {"gibbs": 300, "nuts": 100}
BROKEN: dict[str, dict[str, Any]] = {
    "assumptions hold": {},
    "reviewers stretch the scale": {"stretch_sd": 0.4},
    "assignment by topic": {"topic_sd": 1.0},
    "by topic, under hierarchical": {"topic_sd": 1.0, "model": "hierarchical"},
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
    study = rc.reliability_study(conferences=30, **NIPS_2014)
    show("Reliability bins", reliability_bins(study))
    show("Reliability", pd.Series(_figures(study)).to_frame("value"), 4)


def broken_assumptions() -> None:
    size = {"papers": 600, "reviewers": 200, "confidence": "none"}
    figure, ax = plt.subplots(figsize=(6, 4.5), layout="constrained")
    rows = {}
    for label, breach in BROKEN.items():
        study = rc.reliability_study(conferences=16, **size, **breach)
        rc.plots.reliability(study, label=label, ax=ax)
        rows[label] = _figures(study)
    PICTURES.mkdir(exist_ok=True)
    figure.savefig(PICTURES / "reliability.png", dpi=110)
    show("Broken assumptions", pd.DataFrame(rows).T)


def _under_rules(seed: int) -> pd.DataFrame:
    """The truth is put through each rule by hand."""
    simulation = rc.simulate(
        papers=1000, reviewers=330, confidence="none", continuous=True, seed=seed
    )
    truth = simulation.truth.set_index("paper")["quality"].sort_values(ascending=False)
    cost = pd.Series(
        np.random.default_rng(seed).lognormal(10, 0.8, len(truth)).round(), truth.index
    )
    left = budget = round(cost.sum() / 4)
    funded = {}
    for paper in truth.index:
        funded[paper] = cost[paper] <= left
        left -= cost[paper] * funded[paper]
    fit = quiet(simulation.reviews)
    details = cost.rename("cost").reset_index()
    chances = {
        "threshold": (fit.papers(threshold=6), truth > 6),
        "budget": (fit.papers(budget=budget, cost="cost", details=details), pd.Series(funded)),
    }
    return pd.concat(
        papers[["p_accept"]].assign(rule=rule, among_best=papers["paper"].map(deserves))
        for rule, (papers, deserves) in chances.items()
    )


def rules() -> None:
    study = pd.concat(
        parallel_map(_under_rules, range(1, 41), workers=None, label="Fits", progress=True)
    )
    bins = study.groupby("rule").apply(reliability_bins)
    show("Rules", bins.assign(gap=bins["among_best"] - bins["p_accept"]))


if __name__ == "__main__":
    run_chosen(calibration, nips, broken_assumptions, rules)
