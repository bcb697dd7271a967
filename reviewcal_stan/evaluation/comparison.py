"""One table of models, scored on the same held-out reviews."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..fitting.checks import piles_differ, warning_of_piles
from ..fitting.fit import require_rankable
from ..fitting.inference import check_method, prepare
from ..models import MODELS, model_named
from ..models.base import POINT_METHODS, Model
from ..models.gaussian.hierarchical import HIERARCHICAL, UNCALIBRATED
from ..reviews import Reviews
from ..sampling.retries import Effort
from ..support import (
    BoolArray,
    ConvergenceWarning,
    InputError,
    ToolchainError,
    count_of,
    require_whole,
)
from ..support.workers import parallel_map
from . import refits, splits
from .scores import measures, paired_gain

SPLITS = ("holdout", "kfold", "loo")
LEAST_TEST_REVIEWS = 200
HIGH_PARETO_K = 0.7
MOST_HIGH_K = 0.05
MOST_EXACT_REFITS = 6000  # point estimates are left out one review at a time by refitting


@dataclass(frozen=True, eq=False)
class Entry:
    model: Model
    method: str

    @property
    def is_point(self) -> bool:
        return self.method in POINT_METHODS

    @property
    def label(self) -> str:
        both_ways = self.is_point and len(self.model.methods) > 1
        return f"{self.model.name}:{self.method}" if both_ways else self.model.name


def compare(
    reviews: Reviews,
    *,
    models: str | Iterable[str] | None = None,
    split: str = "holdout",
    folds: int = 10,
    seed: int = 1,
    draws: int | None = None,
    chains: int = 2,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Score models on held-out reviews; a row a model, best first, as in compare.csv.

    Parameters
    ----------
    models
        Names, each optionally with a method, as in "jensen:map". By default, every model that the
        data allows. `uncalibrated` is fitted in any case, as the yardstick.
    split
        "holdout" (Ge et al.'s 10%), "kfold" or "loo". K-fold replaces the others when they would
        be unreliable.

    The table's ``attrs["conclusion"]`` is the closing sentence, and ``attrs["notes"]`` says how
    the reviews were split.
    """
    reviews = require_rankable(reviews)
    if split not in SPLITS:
        raise InputError(f'--split is {", ".join(SPLITS)}; not "{split}".')
    require_whole("folds", folds, 2)
    require_whole("seed", seed, 0)
    effort = Effort(chains, draws, is_refit=True)
    design = reviews.design
    testable = design.paper_load[design.paper] > 1
    if not testable.any():
        raise InputError("Every paper has one review, so none can be held out and predicted.")
    entries, notes = _entries(reviews, models)
    asked = len(entries)
    yardstick = UNCALIBRATED.for_confidence(reviews.has_confidence)
    if yardstick.name not in [entry.label for entry in entries]:
        entries.append(Entry(yardstick, "gibbs"))

    def evaluate(parts: Sequence[BoolArray | None]) -> list[refits.Scored]:
        common = (design, reviews.scale, reviews.cells, effort)
        tasks = [
            refits.Refit(entry.model, entry.method, *common, (seed, number), part)
            for entry in entries
            for number, part in enumerate(parts)
        ]
        done = parallel_map(refits.run, tasks, workers=workers, label="Refits", progress=progress)
        each = [done[start : start + len(parts)] for start in range(0, len(done), len(parts))]
        return [_joined(results, testable) for results in each]

    scored: list[refits.Scored] = []
    if split == "holdout":
        held_out = splits.holdout(design, np.random.default_rng(seed))
        if held_out.sum() >= LEAST_TEST_REVIEWS:
            scored = evaluate([held_out])
        else:
            notes.append(
                f"A single split would hold out only {count_of(int(held_out.sum()), 'review')}, "
                f"fewer than {LEAST_TEST_REVIEWS}, so K-fold was used."
            )
    elif split == "loo":
        if len(design) > MOST_EXACT_REFITS and any(entry.is_point for entry in entries):
            notes.append("Refitting point estimates for each review is too slow: K-fold was used.")
        else:
            scored = evaluate([None])
            if not _pareto_is_sound(entries, scored, notes):
                scored = []
    if not scored:
        split, parts = "kfold", splits.k_fold(design, folds, np.random.default_rng(seed))
        scored, folds = evaluate(parts), len(parts)

    how = {"holdout": "one split", "kfold": f"{folds}-fold cross-validation", "loo": "PSIS-LOO"}
    notes.append(f"Scored on {count_of(len(scored[0].test), 'held-out review')}, by {how[split]}.")
    if lone := int((~testable).sum()):
        notes.append(f"Not scored: {count_of(lone, 'review')} whose paper has no other review.")
    unequal_piles = piles_differ(design)
    table, conclusion = _tabulate(entries, scored, asked, unequal_piles)
    misled = [entry.label for entry in entries if entry.model.assumes_random_deal]
    if unequal_piles and misled:
        conclusion += (
            f" {warning_of_piles(*misled)} Held-out reviews cannot show this fault, since a bias "
            "that has swallowed a topic still predicts them."
        )
    if failed := [e.label for e, s in zip(entries, scored, strict=True) if not s.converged]:
        notes.append(
            f"NOT CONVERGED in some refit: {', '.join(failed)}. Those rows are unreliable."
        )
        warnings.warn(notes[-1], ConvergenceWarning, stacklevel=2)
    table.attrs = {
        "conclusion": conclusion,
        "notes": notes,
        "split": split,
        "converged": not failed,
    }
    return table


def _entries(reviews: Reviews, names: str | Iterable[str] | None) -> tuple[list[Entry], list[str]]:
    """The models to compare, compiled if need be, with Gibbs for refits wherever it applies."""
    by_default, notes = names is None, []
    if names is None:
        names = [n for n, m in MODELS.items() if reviews.has_confidence or not m.needs_confidence]
    entries: dict[str, Entry] = {}
    for spec in names.split(",") if isinstance(names, str) else names:
        name, _, method = spec.strip().partition(":")
        model = model_named(name).for_confidence(reviews.has_confidence)
        if method in ("", "auto"):
            method = model.quickest_method
        check_method(model, method)
        entries[f"{name}:{method}"] = Entry(model, method)
    if not entries:
        raise InputError("--models names no model. Leave it out to compare them all.")
    for key, entry in list(entries.items()):
        try:
            prepare(entry.model, entry.method)
        except ToolchainError as error:
            if not by_default:
                raise
            notes.append(f"{entry.label} was left out, because it needs CmdStan. {error}")
            del entries[key]
    return list(entries.values()), notes


def _joined(results: list[refits.Scored], testable: BoolArray) -> refits.Scored:
    test = pd.concat([each.test for each in results]).sort_index()
    each = pd.DataFrame([result.train for result in results])
    train = {"npll": each["npll"].mean(), "rmse": math.sqrt((each["rmse"] ** 2).mean())}
    return refits.Scored(train, test[testable[test.index]], all(r.converged for r in results))


def _pareto_is_sound(entries: list[Entry], scored: list[refits.Scored], notes: list[str]) -> bool:
    worst = 0.0
    for entry, result in zip(entries, scored, strict=True):
        if not entry.is_point and (high := ~(result.test["pareto_k"] <= HIGH_PARETO_K)).any():
            worst = max(worst, high.mean())
            notes.append(
                f"{entry.label}: Pareto k is above {HIGH_PARETO_K} for "
                f"{count_of(int(high.sum()), 'review')} ({high.mean():.1%})."
            )
    if worst > MOST_HIGH_K:
        notes.append(f"That is over {MOST_HIGH_K:.0%}, so K-fold was used in place of LOO.")
    return worst <= MOST_HIGH_K


def _merit(result: refits.Scored, by_error: bool) -> np.ndarray:
    test = result.test
    return (
        -((test["score"] - test["predicted"]) ** 2) if by_error else test["log_mass"]
    ).to_numpy()


def _tabulate(
    entries: list[Entry], scored: list[refits.Scored], asked: int, unequal_piles: bool
) -> tuple[pd.DataFrame, str]:
    """The first `asked` entries get a row; the yardstick may follow them."""
    pairs = list(zip(entries, scored, strict=True))
    yardstick = next(result for entry, result in pairs if entry.label == UNCALIBRATED.name)
    ranked = sorted(
        pairs[:asked], key=lambda p: (p[0].is_point, -_merit(p[1], p[0].is_point).mean())
    )
    best, best_result = ranked[0]
    rows = []
    for entry, result in ranked:
        train, test = result.train, measures(result.test)
        gap = paired_gain(_merit(best_result, entry.is_point), _merit(result, entry.is_point))
        rows.append(
            {
                "model": entry.model.name,
                "method": entry.method,
                "npll_train": train["npll"],
                "npll_test": test["npll"],
                "npll_mass_test": test["npll_mass"],
                "rmse_train": train["rmse"],
                "rmse_test": test["rmse"],
                "rmse_star_test": test["rmse_star"],
                "difference": gap[0],
                "difference_se": gap[1],
                "compared_by": "squared error" if entry.is_point else "mass",
                "n_test": len(result.test),
                "converged": result.converged,
            }
        )
    table = pd.DataFrame(rows)
    gain = paired_gain(_merit(best_result, best.is_point), _merit(yardstick, best.is_point))
    conclusion = _conclusion([entry.label for entry, _ in ranked], table, *gain)
    # Another model can win by its noise or its thresholds. This pair differs in the biases alone.
    for entry, result in [] if unequal_piles else ranked[1:]:
        if entry.label == HIERARCHICAL.name and best.label != UNCALIBRATED.name:
            own, error = paired_gain(_merit(result, False), _merit(yardstick, False))
            finding = "helps" if own > 2 * error else "shows no clear gain"
            conclusion += (
                f" Removing biases, on its own, {finding}"
                f" ({entry.label} against uncalibrated: {own:+.3f}, standard error {error:.3f})."
            )
    return table, conclusion


def _conclusion(labels: list[str], table: pd.DataFrame, gain: float, error: float) -> str:
    best, rest = labels[0], table.assign(label=labels).iloc[1:]
    margin = 2 * rest["difference_se"]
    closer = rest["difference"] < -margin  # a point estimate with a smaller squared error
    tied = (rest["difference"] <= margin) & ~closer
    same_measure = rest["compared_by"] == table["compared_by"].iloc[0]
    if rest.empty:
        text = f"Only {best} was scored."
    elif (tied & same_measure).any():
        rivals = ", ".join(rest["label"][tied & same_measure])
        text = f"{best} scores best, but the data cannot tell it apart from {rivals}."
    else:
        text = f"{best} predicts held-out reviews best."
    if best != UNCALIBRATED.name:
        verb = "beats" if gain > 2 * error else "does not beat"
        text += (
            f" {best} {verb} uncalibrated by more than two standard errors "
            f"(gain {gain:+.3f} a review, standard error {error:.3f})."
        )
    elif same_measure.any() and not closer.any():
        text += " No model here beats uncalibrated, so none shows a gain from calibration."
    level = tied & ~same_measure
    for rows, claim in ((level, "cannot be told apart from"), (closer, "is beaten by")):
        if rows.any():
            text += f" By squared error it {claim} {', '.join(rest['label'][rows])}."
    return text
