"""The models and the decision aids on simulated conferences, whose truth is known."""

from __future__ import annotations

import warnings

import numpy as np
import pandas as pd
from common import NIPS_2014, quiet, run_chosen, show

import reviewcal_stan as rc
from reviewcal_stan.decisions.ranks import best_of
from reviewcal_stan.fitting.inference import infer
from reviewcal_stan.models import MODELS
from reviewcal_stan.models.ordinal.declaration import ORDINAL
from reviewcal_stan.reviews.design import Design
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.studies.jensen import top_found
from reviewcal_stan.support.arrays import FloatArray
from reviewcal_stan.support.workers import parallel_map, task_seed

REFIT = Effort(chains=2, is_refit=True)
EXTRA_REVIEWS = 503


def map_against_posterior() -> None:
    reviews = rc.simulate(**NIPS_2014 | {"confidence": "informative"}).reviews
    rows = {}
    for model, declared in MODELS.items():
        if "map" in declared.methods:
            mode, full = (rc.fit(reviews, model=model, method=m) for m in ("map", "gibbs"))
            rows[model] = {
                "converged": mode.summary()["converged"] and full.summary()["converged"],
                "correlation": np.corrcoef(mode.estimates.quality, full.estimates.quality)[0, 1],
            }
    show("MAP against the posterior", pd.DataFrame.from_dict(rows, orient="index"), 4)


def confidence() -> None:
    for kind in ("informative", "shuffled"):
        reviews = rc.simulate(
            papers=6000, reviewers=2000, reviews_per_paper=4, confidence=kind
        ).reviews
        table = rc.compare(reviews, models="bpb,bpb+,bpb+e,within")
        columns = ["model", "npll_mass_test", "difference", "difference_se", "n_test", "converged"]
        show(f"Confidence {kind}", table[columns], 4)


def _recovered(bias_sd: float, seed: int, model: str) -> dict[str, float]:
    simulation = rc.simulate_jensen(bias_sd=bias_sd, seed=seed)
    quality = quiet(simulation.reviews, model=model).estimates.quality
    truth = simulation.truth["quality"].to_numpy()
    return {"correlation": np.corrcoef(quality, truth)[0, 1], "top": top_found(quality, truth)}


def jensen() -> None:
    study = rc.jensen_study(bias_sds=(0, 1, 2)).drop(columns="replicate")
    show("Jensen study", study.groupby(["bias_sd", "model"], sort=False).mean())
    rows = [
        {"bias_sd": sd, "model": model} | _recovered(sd, seed, model)
        for model in ("z-score", "within")
        for level, sd in enumerate((0, 1, 2))
        for seed in (task_seed(1, level, replicate) for replicate in range(20))
    ]
    show("Others on the same conferences", pd.DataFrame(rows).groupby(["bias_sd", "model"]).mean())
    verdicts = [
        rc.fit(rc.simulate_jensen(seed=seed).reviews, method="gibbs").decision("40%")["verdict"]
        for seed in (1, 2, 3)
    ]
    print("Verdicts on three of his conferences:", verdicts)


def _ordinal_and_map(seed: int) -> dict[str, float]:
    simulation = rc.simulate_jensen(seed=seed)
    reviews, truth = simulation.reviews, simulation.truth["quality"]
    bound = ORDINAL.for_confidence(False).bind(reviews.design, reviews.scale, reviews.cells)
    _, result = infer(bound, "nuts", np.random.SeedSequence(seed), REFIT)
    estimates = {
        "ordinal": result.draws["latent_quality"].mean(axis=(0, 1), dtype=float),
        "within": quiet(reviews).estimates.quality,
        "map": rc.fit(reviews, model="jensen", method="closed-form").estimates.quality,
    }
    row = {
        "outlier_rate": result.draws["outlier_rate"].mean(),
        "converged": result.diagnosis.converged,
    }
    for name, estimate in estimates.items():
        row[f"{name}_spearman"] = truth.corr(pd.Series(estimate), "spearman")
        row[f"{name}_top_found"] = top_found(estimate, truth.to_numpy())
    return row | {"spearman_gain": row["ordinal_spearman"] - row["map_spearman"]}


def ordinal() -> None:
    rows = parallel_map(_ordinal_and_map, range(1, 21), workers=None, label="Fits", progress=True)
    table = pd.DataFrame(rows).astype(float)
    show("Ordinal against Jensen's MAP", table.agg(["mean", "sem", "min", "max"]).T, 4)


def _extra_reviews(seed: int) -> dict[str, float]:
    """Each paper has a fourth review, which is revealed only where one is placed."""
    warnings.simplefilter("ignore", UserWarning)
    simulation = rc.simulate(**NIPS_2014, reviews_per_paper=4, seed=seed)
    everything, rng = simulation.reviews, np.random.default_rng([seed, 1])
    design: Design = everything.design
    spare = np.zeros(len(design), bool)
    spare[design.first_review[:-1] + rng.integers(0, 4, design.n_papers)] = True
    fit = quiet(rc.read_reviews(everything.to_frame()[~spare], scale=(1, 10)))
    decision, papers = fit.decision("25%"), fit.papers("25%").sort_values("paper")
    deserving = best_of(simulation.truth["quality"].to_numpy(), decision["places"])

    def wrong(quality: FloatArray) -> float:
        return float(np.abs(best_of(quality, decision["places"]) - deserving).sum())

    def wrong_after(chosen: np.ndarray) -> float:
        known = everything.to_frame()[~spare | np.isin(design.paper, chosen[:EXTRA_REVIEWS])]
        later = quiet(rc.read_reviews(known, scale=(1, 10)), chains=2, draws=400)
        return wrong(later.estimates.quality)

    before = wrong(papers["quality"].to_numpy())
    at_random = [wrong_after(rng.permutation(design.n_papers)) for _ in range(2)]
    return {
        "expected_wrong": decision["expected_wrong_decisions"],
        "truly_wrong": before,
        "removed_by_list": before - wrong_after(np.argsort(-papers["review_gain"].to_numpy())),
        "removed_at_random": before - float(np.mean(at_random)),
    }


def next_reviews() -> None:
    rows = parallel_map(_extra_reviews, range(1, 21), workers=None, label="Fits", progress=True)
    show("Wrong decisions", pd.DataFrame(rows).agg(["sum", "mean", "sem"]).T, 1)


if __name__ == "__main__":
    run_chosen(map_against_posterior, confidence, jensen, ordinal, next_reviews)
