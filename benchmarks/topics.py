"""The default model where reviewers keep to topics, and on real ratings with a truth."""

import itertools
import warnings
from collections.abc import Callable
from typing import Any

import arviz_stats as az
import numpy as np
import pandas as pd
from common import REAL, by_paper, data_file, quiet, real, run_chosen, show

import reviewcal_stan as rc
from reviewcal_stan.decisions.ranks import best_of
from reviewcal_stan.evaluation import refits
from reviewcal_stan.fitting.checks import check_biases, piles_differ
from reviewcal_stan.models.gaussian.within import WITHIN
from reviewcal_stan.sampling.retries import Effort
from reviewcal_stan.support.workers import parallel_map

SEEDS = range(1, 11)
FRESH_SEEDS = range(101, 111)  # on which nothing was tuned
BASE = {"papers": 600, "reviewers": 200, "confidence": "none", "continuous": True}
STRONG = {"topic_sd": 1.0, "outside_share": 0.05}
CONFERENCES: dict[str, dict[str, Any]] = {
    "random": {},
    "sealed": {"topic_sd": 1.0},
    "mild": {"topic_sd": 0.5, "outside_share": 0.1},
    "lenient": {"leniency_sd": 0.5, "outside_share": 0.1},
    "smooth": {"topic_sd": 1.0, "smooth_topics": True},
    "light-loads": STRONG | {"outside_share": 0.1, "reviewers": 500},
    "heavy-loads": STRONG | {"reviewers": 60},
    "many-topics": STRONG | {"papers": 1500, "reviewers": 300, "topics": 100},
    "unbiased": STRONG | {"bias_sd": 0.0},
    "very-lenient": {"leniency_sd": 1.0, "outside_share": 0.1},
    "both": {"topic_sd": 0.7, "leniency_sd": 0.7, "outside_share": 0.1},
    "sealed-lenient": {"leniency_sd": 0.5},
    "stretched": STRONG | {"stretch_sd": 0.3, "reviewers": 60},
}
MODELS: dict[str, dict[str, Any]] = {
    "within": {},
    "both spreads at 0": {"prior": {"stretch_sd": 0, "leniency_sd": 0}},
    "hierarchical": {"model": "hierarchical"},
    "z-score": {"model": "z-score"},
}
SHORT = {"chains": 1, "draws": 399}  # too few for a repeat, which saves time
PANELS, CROSSING, LOAD = 4, 0.1, 10
WITH_TRUTH = [
    "movies",
    "r2r",
    "body_weight",
    "jester",
    "skating",
    "mammograms",
    "agh_tv",
    "uto_essays",
    "immer01a_dense",
]


def measure(reviews: rc.Reviews, truth: pd.Series, model: str) -> dict[str, float]:
    """No score tells a lenient committee from a strong call, so coverage is about the mean."""
    fit = quiet(reviews, **MODELS[model], **SHORT)
    warnings.simplefilter("ignore", rc.ConvergenceWarning)
    if fit.is_point:
        papers = fit.papers().set_index("paper")
        return {"gain": papers["quality"].corr(truth) - papers["raw_mean"].corr(truth)}
    papers, decision = fit.papers("25%").set_index("paper"), fit.decision("25%")
    truth, places = truth[papers.index], decision["places"]
    truth += papers["quality"].mean() - truth.mean()
    deserving = best_of(truth.to_numpy(), places)
    return {
        "gain": papers["quality"].corr(truth) - papers["raw_mean"].corr(truth),
        "coverage": truth.between(papers["quality_low"], papers["quality_high"]).mean(),
        "expected_wrong": decision["expected_wrong_decisions"],
        "wrong": np.abs(papers["selected"].to_numpy() - deserving).sum(),
        "piles_differ": fit.summary()["piles_differ"],
        "biases_real": fit.summary()["bias_check"]["improves_prediction"],
    }


def tabulate(one: Callable[[Any], dict[str, float]], tasks: list[tuple[Any, ...]]) -> pd.DataFrame:
    """The mean over the seeds, which come last in each task."""
    rows = parallel_map(one, tasks, workers=None, label="Fits", progress=True)
    table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(tasks)).astype(float)
    return table.groupby(level=[0, 1], sort=False).mean()


def conferences() -> None:
    def one(task: tuple[str, str, int]) -> dict[str, float]:
        name, model, seed = task
        simulation = rc.simulate(**BASE | CONFERENCES[name], seed=seed)
        reviews, truth = simulation.reviews, simulation.truth.set_index("paper")["quality"]
        return measure(reviews, truth, model)

    tasks = list(itertools.product(CONFERENCES, MODELS, FRESH_SEEDS))
    show("Topics", tabulate(one, tasks), 4)


def deal(name: str, seed: int) -> tuple[rc.Reviews, pd.Series]:
    """Real raters sit in panels by their real leniency, roughly. Papers go to panels at random."""
    rng, table = np.random.default_rng(seed), pd.read_csv(data_file(f"truth/{name}.csv"))
    table = table.drop_duplicates(["paper", "reviewer"])
    papers, by_paper = table["paper"].unique(), table.groupby("paper")["score"]
    lead = (table["score"] - by_paper.transform("mean")).groupby(table["reviewer"]).mean()
    lead = lead[table["reviewer"].value_counts() > 0.4 * len(papers)]
    lead = lead.sample(min(len(lead), 3 * len(papers) // LOAD), random_state=rng)
    seat = pd.qcut(lead / lead.std() + rng.normal(0, 0.5, len(lead)), PANELS, labels=False)
    home = pd.Series(rng.permutation(len(papers)) % PANELS, papers)
    offered = table[table["reviewer"].isin(seat.index)].sample(frac=1, random_state=rng)
    is_own = offered["reviewer"].map(seat) == offered["paper"].map(home)
    visitors = pd.Series(rng.binomial(3, CROSSING * (1 - 1 / PANELS), len(papers)), papers)
    wanted = offered["paper"].map(visitors).mask(is_own, 3 - offered["paper"].map(visitors))
    kept = offered[offered.groupby([offered["paper"], is_own]).cumcount() < wanted]
    truth = table.drop(kept.index).groupby("paper")["score"].mean()
    return rc.read_reviews(kept[["paper", "reviewer", "score"]]), truth.rename(str)


def dealt() -> None:
    tasks = list(itertools.product(("agh_tv", "jester"), MODELS, FRESH_SEEDS))
    show("Dealt", tabulate(lambda task: measure(*deal(task[0], task[2]), task[1]), tasks), 4)


def keep_three(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Three reviews a paper, where possible from a pool small enough that each keeps about ten."""
    raters = rng.permutation(table["reviewer"].unique())
    pool = raters[: max(3, round(0.3 * table["paper"].nunique()))]
    order = table.sample(frac=1, random_state=rng)
    order = order.sort_values("reviewer", key=lambda ids: ~ids.isin(pool), kind="stable")
    return order.groupby("paper").head(3)


def thin(name: str, seed: int) -> tuple[rc.Reviews, pd.Series]:
    table = pd.read_csv(data_file(f"truth/{name}.csv"))
    kept = keep_three(table, np.random.default_rng(seed))
    if data_file(f"truth/{name}.truth.csv").exists():
        truth = by_paper(f"truth/{name}.truth.csv")["truth"]
    else:
        truth = table.drop(kept.index).groupby("paper")["score"].mean()
    kept = kept[kept["paper"].isin(truth.dropna().index)]
    return rc.read_reviews(kept[["paper", "reviewer", "score"]]), truth.rename(str)


def thinned() -> None:
    tasks = list(itertools.product(WITH_TRUTH, MODELS, SEEDS[:5]))
    table = tabulate(lambda task: measure(*thin(task[0], task[2]), task[1]), tasks)
    show("Thinned real sets", table["gain"].unstack(sort=False), 4)


def real_checks() -> None:
    """The two checks on the whole sets. Neither looks at the model or the seed."""
    sets = {name: real(name) for name in REAL}
    for name in ("catalyst_f9", "kuhlisch", *(f"truth/{name}" for name in WITH_TRUTH)):
        table = pd.read_csv(data_file(f"{name}.csv"))
        sets[name] = rc.read_reviews(table[["paper", "reviewer", "score"]])
    rows = {
        name: {"piles_differ": piles_differ(each.design), **vars(check_biases(each.design))}
        for name, each in sets.items()
    }
    show("Checks on real sets", pd.DataFrame.from_dict(rows, orient="index"), 4)
    fits = (rc.fit(sets["auckland_peer"], method="gibbs", seed=seed) for seed in SEEDS)
    print("Verdicts on auckland_peer:", [fit.decision("25%")["verdict"] for fit in fits])


def loo() -> None:
    """ArviZ's LOO on `predictive()`, against a refit without each review."""
    reviews = rc.example()
    rows, design = np.arange(0, reviews.n_reviews, 3), reviews.design
    elpd = az.loo(quiet(reviews).predictive(measure="density"), pointwise=True).elpd_i.to_numpy()[
        rows
    ]
    where = (design, reviews.scale, reviews.cells, Effort(1, 1000, is_refit=True))
    tasks = [
        refits.Refit(WITHIN, "gibbs", *where, (row,), np.arange(len(design)) == row) for row in rows
    ]
    exact = parallel_map(refits.run, tasks, workers=None, label="Refits", progress=True)
    gaps = elpd - pd.concat(each.test for each in exact)["log_density"]
    show("LOO less refits", gaps.agg(["size", "mean", "sem", "std", "min", "max"]).to_frame(), 4)


if __name__ == "__main__":
    run_chosen(conferences, dealt, thinned, real_checks, loo)
