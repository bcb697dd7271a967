"""The product on public data sets, against the answers of others."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from common import REAL, by_paper, data_file, real, run_chosen, show

import reviewcal_stan as rc
from reviewcal_stan.evaluation import refits
from reviewcal_stan.evaluation.scores import paired_gain
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.support import bundled
from reviewcal_stan.support.workers import scratch_folder

BOTH = ("within", "hierarchical")
SCALES = ("paper_sd", "bias_sd", "noise_sd")
# lme4 2.0-6, score ~ 1 + (1|paper) + (1|reviewer), by REML.
LME4 = {
    "aibs": (0.486, 0.000, 0.633),
    "snsf_mint": (1.059, 0.067, 0.442),
    "nflx": (1.185, 0.296, 0.628),
    "replicats": (13.00, 6.86, 15.80),
    "auckland_peer": (1.654, 0.727, 1.364),
    "nih": (0.978, 0.401, 1.297),
    "insteval": (0.523, 0.326, 1.178),
}
SNSF_PLACES = {"1": 30, "2": 31, "3": 28, "4": 25}


def lme4() -> None:
    """The command, with the default model and the one that lme4's resembles."""
    rows = {}
    for model, (name, theirs) in product(BOTH, LME4.items()):
        with scratch_folder() as out:
            command = ["fit", data_file(f"{name}.csv"), "--model", model, "--out", out]
            if REAL[name].get("lower_is_better"):
                command.append("--lower-is-better")
            subprocess.run([sys.executable, "-m", "reviewcal_stan", *command], capture_output=True)
            summary = json.loads((out / "summary.json").read_text("utf-8"))
            quality = pd.read_csv(out / "papers.csv", index_col="paper")["quality"]
        reference = by_paper(f"lme4/{name}.csv")["quality"]
        rows[model, name] = {
            **{key: summary[key] for key in ("method", "converged", "sampling_seconds")},
            "repeated": any("repeated" in note for note in summary["notes"]),
            "divergences": summary["diagnostics"]["divergences"],
            "correlation": quality.corr(reference),
            "relative_rms": np.sqrt(((quality - reference) ** 2).mean()) / reference.std(),
            **{s: f"{summary[s]:.3f} ({t})" for s, t in zip(SCALES, theirs, strict=True)},
            "bias_sd_ess": summary["diagnostics"]["parameters"]["bias_sd"]["ess_bulk"],
        }
    show("Against lme4", pd.DataFrame.from_dict(rows, orient="index"), 4)


def every_model() -> None:
    """Each model with its defaults; and on auckland_peer, agreement with the tutors."""
    rows, agreement = [], {}
    tutors = by_paper("auckland_peer.truth.csv")["truth"]
    for name in ("aibs", "replicats", "snsf_mint", "auckland_peer"):
        reviews = real(name)
        for model, declared in MODELS.items():
            if declared.needs_confidence and not reviews.has_confidence:
                continue
            for method in ("auto", "map") if "map" in declared.methods else ("auto",):
                fit = rc.fit(reviews, model=model, method=method, progress=False)
                summary = fit.summary()
                state = "yes" if summary["converged"] else summary["warnings"][0][:70]
                rows.append(
                    (
                        name,
                        model,
                        summary["method"],
                        f"{state} ({summary['sampling_seconds']:.0f} s)",
                    )
                )
                if name == "auckland_peer":
                    quality = fit.papers().set_index("paper")["quality"]
                    agreement[model, summary["method"]] = {
                        kind: quality.corr(tutors, kind) for kind in ("pearson", "spearman")
                    }
    table = pd.DataFrame(rows, columns=["data", "model", "method", "converged"])
    show("Every model", table.pivot(index=["model", "method"], columns="data", values="converged"))
    show("Agreement with tutors", pd.DataFrame(agreement).T)


def sureal() -> None:
    fit = rc.fit(real("nflx"), model="mean-field")
    ours = [fit.reviewers()["bias"].var(ddof=0), fit.papers()["quality"].sum()]
    figures = {"ours": ours, "sureal": [0.0890326, 280.038462]}
    show("Against sureal", pd.DataFrame(figures, index=["bias variance", "sum of qualities"]), 7)


def gibbs_mixing() -> None:
    rows = {}
    for model, name in product(BOTH, ("nih", "auckland_peer")):
        summary = rc.fit(real(name), model=model, method="gibbs", progress=False).summary()
        rows[model, name] = summary["diagnostics"]["parameters"]["bias_sd"] | {
            key: summary[key] for key in ("converged", "sampling_seconds", "notes")
        }
    show("Gibbs mixing of bias_sd", pd.DataFrame(rows).T)


def gibbs_against_nuts() -> None:
    """On aibs, where the bias is near zero; in Monte Carlo standard errors, as the tests do it."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from helpers import GAUSSIAN, discrepancies

    rows, reviews = {}, real("aibs")
    for model in (*GAUSSIAN, "within"):
        fits = [rc.fit(reviews, model=model, method=m, progress=False) for m in ("nuts", "gibbs")]
        z = discrepancies(fits[0].draws, fits[1].draws, places=18)
        rows[model] = {"figures": len(z), "largest": np.abs(z).max(), "rms": np.sqrt(np.mean(z**2))}
    show("Gibbs against NUTS on aibs", pd.DataFrame(rows).T, 2)


def snsf() -> None:
    """Against Goldberg et al.'s rerun of Heyard et al.'s model."""
    fit = rc.fit(real("snsf_mint"), progress=False)
    reference = by_paper("snsf_mint.reference.csv")
    papers = fit.papers(SNSF_PLACES, lottery=True).set_index("paper")
    figures = {
        "mean gap in expected rank": (papers["expected_rank"] - reference["expected_rank"])
        .abs()
        .mean(),
        "our mean 90% width": (papers["rank_high"] - papers["rank_low"]).mean(),
        "their mean 90% width": (reference["rank_q95"] - reference["rank_q05"]).mean(),
    }
    show("SNSF ranks", pd.Series(figures).to_frame("value"))
    draws = pd.DataFrame(fit.decision(SNSF_PLACES, lottery=True)["lottery"]["draws"])
    show("SNSF lottery", draws[["track", "entrants", "places"]].assign(published=[8, 0, 5, 7]))


def comparison() -> None:
    """Every model on 8 folds, which the default seed fixes."""
    for name in ("aibs", "replicats", "snsf_mint", "nflx", "auckland_peer", "nih"):
        table = rc.compare(real(name), split="kfold", folds=8)
        show(f"Comparison on {name}", table.drop(columns=["npll_train", "rmse_train"]), 4)
        print(*table.attrs["notes"], table.attrs["conclusion"], sep="\n", flush=True)


def priors() -> None:
    """A prior that fights the data, beside the one that its warning names."""
    reviews = real("auckland_peer")
    print(rc.fit(reviews, model="bpb", method="gibbs"), rc.fit(reviews, method="gibbs"), sep="\n")
    models = {"paper's": "bpb", "centred": {"model": "bpb", "prior": {"quality": (8.8, 2)}}}
    table = rc.compare(reviews, models=models | {"within": "within"}, split="kfold", folds=8)
    show("Priors", table[["model", "npll_mass_test", "rmse_test", "difference", "difference_se"]])


def home() -> None:
    """The covariate of docs/own-models.md, on Olympic skating."""
    text = (bundled("stan") / "within.stan").read_text("utf-8")
    for old, more in (
        ("vector[n_reviews] score", ", home"),
        ("real confidence_power", ", home_effect"),
        ("own_bias ~ normal(0, bias_sd);", " home_effect ~ normal(0, 1);"),
        ("centre + bias[reviewer]", " + home_effect * home"),
    ):
        text = re.sub(rf"{re.escape(old)}(?!\w)", old + more, text)
    table = pd.read_csv(data_file("truth/skating.csv"))[["paper", "reviewer", "score", "home"]]
    reviews = rc.read_reviews(table, covariate="home", scale="0:10")
    with scratch_folder() as folder:
        (folder / "home.stan").write_text(text, "utf-8")
        print(rc.fit(reviews, model=folder / "home.stan"))
        table = rc.compare(reviews, models=["within", folder / "home.stan"])
    show("Home", table[["model", "npll_mass_test", "rmse_test", "difference", "difference_se"]])
    print(*table.attrs["notes"], table.attrs["conclusion"], sep="\n")


def budgets() -> None:
    fit = rc.fit(rc.read_reviews(data_file("catalyst_f9.csv")))
    decision = fit.decision(budget="track_budget", cost="amount", lottery=True)
    show("Catalyst", pd.DataFrame(decision["budget_by_track"]).T, 0)


def reviewer_noise() -> None:
    """What `ordinal` gains from a noise for each reviewer over one for all, by PSIS-LOO."""
    rows = {}
    for name in ("nflx", "snsf_mint", "auckland_peer"):
        reviews, model = real(name), MODELS["ordinal"].for_confidence(False)
        rest = (reviews.design, reviews.scale, reviews.cells, Effort(2, is_refit=True), (1,))
        masses = [
            refits.run(refits.Refit(each, "nuts", *rest)).test["log_mass"].to_numpy()
            for each in (model, model.with_priors({"noise_spread": (0, 0.001)}))
        ]
        rows[name] = paired_gain(*masses)
    show("Gain from reviewer noise", pd.DataFrame(rows, index=["gain", "se"]).T, 4)


if __name__ == "__main__":
    run_chosen(
        lme4,
        every_model,
        sureal,
        gibbs_mixing,
        gibbs_against_nuts,
        snsf,
        comparison,
        priors,
        home,
        budgets,
        reviewer_noise,
    )
