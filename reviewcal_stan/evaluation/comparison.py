"""One table of models, scored on the same held-out reviews."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ..decisions.competition import Competition
from ..decisions.round import Round
from ..decisions.settings import Accept, Settings
from ..fitting.checks import piles_differ
from ..fitting.fit import require_rankable
from ..models.gaussian.hierarchical import UNCALIBRATED
from ..reviews.table import Reviews
from ..sampling.retries import Effort
from ..support import (
    BoolArray,
    Edge,
    InputError,
    Notice,
    require_whole,
    stop,
    text,
    warn,
)
from ..support.docstrings import documented
from ..support.notices import NOT_CONVERGED, checks, details, sentences
from ..support.workers import parallel_map
from . import notices, refits, splits
from .advice import places_changed, recommend, risk_of
from .entries import Entry, Models, entries_of
from .shown import Comparison
from .standings import Standing, conclusion, of_biases_alone, ranked, standings

SPLITS = ("holdout", "kfold", "loo")
LEAST_TEST_REVIEWS = 200
HIGH_PARETO_K = 0.7
MOST_HIGH_K = 0.05
MOST_EXACT_REFITS = 6000  # point estimates are left out one review at a time by refitting


@documented
def compare(
    reviews: Reviews,
    *,
    models: Models = None,
    split: str = "holdout",
    folds: int = 10,
    seed: int = 1,
    draws: int | None = None,
    chains: int = 2,
    workers: int | None = None,
    progress: bool = True,
    pointwise: bool = False,
    accept: Accept = None,
) -> Any:
    """Score models on the same held-out reviews.

    Parameters
    ----------
    models : str, list or mapping, optional
        Names, with a method if wanted ("jensen:map"), and .stan files. Or a mapping from your own
        labels to those, or to mappings of "model", "method" and "prior". By default, every model
        that the data allows. `uncalibrated` is fitted in any case, as the yardstick.
    split : {"holdout", "kfold", "loo"}
        "holdout" is Ge et al.'s 10%. K-fold replaces the others when they would be unreliable.
    folds : int
        For K-fold.
    seed : int
        It fixes the split, whatever the models, and the refits.
    draws : int, optional
        Draws a chain in each refit. By default, as many as the diagnostics need.
    chains : int
        In each refit.
    pointwise : bool
        Also return each model's scores on each held-out review.
    accept : int, str or mapping, optional
        The places, as in `Fit.papers`. Each model is then also fitted to all the reviews, and
        `places_changed` says how many it fills differently from the recommended one.

    Returns
    -------
    table : pandas.DataFrame
        A row a model, as in compare.csv. ``attrs["recommended"]`` names the model to use, which
        need not be the first. ``attrs["conclusion"]`` says why, ``attrs["warnings"]`` what to
        check, and ``attrs["notes"]`` how the reviews were split. The table shows all three.
    scores : pandas.DataFrame
        Only with `pointwise`. `review` is the row of ``reviews.to_frame()``, and `fold` the split.

    Examples
    --------
    >>> models = {"paper's": "bpb", "narrow": {"model": "bpb", "prior": {"quality": (5.5, 0.3)}}}
    >>> list(rc.compare(rc.example(), models=models, folds=2, workers=1)["model"])
    ["paper's", 'narrow']
    """
    table, scores, noticed = compared(
        reviews,
        models=models,
        split=split,
        folds=folds,
        seed=seed,
        draws=draws,
        chains=chains,
        workers=workers,
        progress=progress,
        accept=accept,
    )
    noticed = [*reviews.source.notices, *noticed]
    shown = Comparison(table)
    shown.attrs = table.attrs | {
        "warnings": sentences(checks(noticed), Edge.PYTHON),
        "notes": sentences(details(noticed), Edge.PYTHON),
    }
    warn(*noticed)
    return (shown, scores) if pointwise else shown


def compared(
    reviews: Reviews,
    *,
    models: Models,
    split: str,
    folds: int,
    seed: int,
    draws: int | None,
    chains: int,
    workers: int | None,
    accept: Accept,
    progress: bool = True,
) -> tuple[pd.DataFrame, pd.DataFrame, list[Notice]]:
    """The table, each model's scores on each review, and what was noticed."""
    reviews = require_rankable(reviews)
    if split not in SPLITS:
        raise stop(
            "{--split} is {known}; not {split!q}.", known=", ".join(SPLITS), split=str(split)
        )
    require_whole("folds", folds, 2)
    require_whole("seed", seed, 0)
    effort = Effort(chains, draws, is_refit=True)
    design = reviews.design
    testable = design.paper_load[design.paper] > 1
    if not testable.any():
        raise InputError("Every paper has one review, so none can be held out and predicted.")
    competition = Competition.of(reviews, Round().under(Settings.of(accept=accept), ""))
    entries, notes = entries_of(reviews, models)
    notes += competition.notices
    asked = len(entries)
    yardstick = UNCALIBRATED.for_confidence(reviews.has_confidence)
    if not any(entry.model == yardstick and not entry.is_point for entry in entries):
        entries.append(Entry(yardstick, "gibbs"))

    def evaluate(parts: Sequence[BoolArray | None]) -> list[refits.Scored]:
        common = (design, reviews.scale, reviews.cells, effort)
        tasks = [
            refits.Refit(entry.model, entry.method, *common, (seed, number), part)
            for entry in entries
            for number, part in enumerate(parts)
        ]
        done = parallel_map(
            refits.run, tasks, workers=workers, label="Refits", progress=progress, cost=refits.cost
        )
        each = [done[start : start + len(parts)] for start in range(0, len(done), len(parts))]
        return [_joined(results, testable) for results in each]

    scored: list[refits.Scored] = []
    if split == "holdout":
        held_out = splits.holdout(design, np.random.default_rng(seed))
        if held_out.sum() >= LEAST_TEST_REVIEWS:
            scored = evaluate([held_out])
        else:
            notes.append(notices.SMALL_SPLIT(count=int(held_out.sum()), least=LEAST_TEST_REVIEWS))
    elif split == "loo":
        if len(design) > MOST_EXACT_REFITS and any(entry.is_point for entry in entries):
            notes.append(notices.SLOW_LOO())
        else:
            scored = evaluate([None])
            if not _pareto_is_sound(entries, scored, notes):
                scored = []
    if not scored:
        split, parts = "kfold", splits.k_fold(design, folds, np.random.default_rng(seed))
        scored, folds = evaluate(parts), len(parts)

    how = {"holdout": "one split", "kfold": f"{folds}-fold cross-validation", "loo": "PSIS-LOO"}
    notes.append(notices.SCORED(count=len(scored[0].test), how=how[split]))
    if lone := int((~testable).sum()):
        notes.append(notices.NOT_SCORED(count=lone))
    for entry, result in zip(entries, scored, strict=True):
        for own in result.notices:
            kind = notices.OF_A_MODEL if own.is_check else notices.ABOUT_A_MODEL
            notes.append(kind(label=entry.label, says=own.worded(Edge.PAGE), advice=own.advice()))
    results = [Standing(*pair) for pair in zip(entries, scored, strict=True)]
    baseline = next(r for r in results if r.entry.model == yardstick and not r.entry.is_point)
    results = ranked(results[:asked])
    table = standings(results)
    asked_for, unequal = [result.entry for result in results], piles_differ(design)
    table["at_risk"] = at_risk = [unequal and e.model.assumes_random_assignment for e in asked_for]
    recommended, why = recommend(reviews, results, at_risk)
    closing = f"{why} {conclusion(results, table, baseline)}"
    if misled := [entry.label for entry in compress(asked_for, at_risk)]:
        closing += f" {risk_of(misled)}"
    elif not unequal:
        closing += of_biases_alone(results, baseline)
    if at_risk[0]:
        notes.append(notices.BEST_AT_RISK(why=why))
    failed = [e.label for e, s in zip(entries, scored, strict=True) if not s.converged]
    if competition.pools:
        table["places_changed"], converged = places_changed(
            reviews, competition, asked_for, recommended, seed, effort, workers, progress
        )
        failed += [e.label for e, ok in zip(asked_for, converged, strict=True) if not ok]
        table["converged"] &= np.array(converged)
    if failed := list(dict.fromkeys(failed)):
        cause, remedy = f"some refit of {', '.join(failed)}", text("Try {--draws:4000}.")
        notes.append(NOT_CONVERGED(cause=cause, remedy=remedy))
    table.attrs = {
        "recommended": recommended.name,
        "conclusion": closing,
        "split": split,
        "converged": not failed,
    }
    tests = [result.scored.test.assign(method=result.entry.method) for result in results]
    scores = pd.concat(tests, keys=table["model"], names=["model", "review"]).reset_index()
    if split == "loo":
        scores["fold"] = scores["review"] + 1
    return table, scores, notes


def _joined(results: list[refits.Scored], testable: BoolArray) -> refits.Scored:
    test = pd.concat([each.test.assign(fold=n) for n, each in enumerate(results, 1)]).sort_index()
    each = pd.DataFrame([result.train for result in results])
    train = {"npll": each["npll"].mean(), "rmse": math.sqrt((each["rmse"] ** 2).mean())}
    # Each fold has its own figures, so the first that noticed a kind of thing speaks for all.
    first = {n.kind: result for result in reversed(results) for n in result.notices}
    notes = tuple(n for result in results for n in result.notices if first[n.kind] is result)
    return refits.Scored(
        train, test[testable[test.index]], all(r.converged for r in results), notes
    )


def _pareto_is_sound(
    entries: list[Entry], scored: list[refits.Scored], notes: list[Notice]
) -> bool:
    worst = 0.0
    for entry, result in zip(entries, scored, strict=True):
        if not entry.is_point and (high := ~(result.test["pareto_k"] <= HIGH_PARETO_K)).any():
            worst = max(worst, high.mean())
            figures = {"limit": HIGH_PARETO_K, "count": int(high.sum()), "share": high.mean()}
            notes.append(notices.HIGH_K(label=entry.label, **figures))
    if worst > MOST_HIGH_K:
        notes.append(notices.UNSOUND_LOO(share=MOST_HIGH_K))
    return worst <= MOST_HIGH_K
