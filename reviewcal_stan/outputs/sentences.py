"""The results in a chair's words, for the report and the terminal. They name no reviewer."""

import math
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..decisions.explanations import parts
from ..decisions.funding import total
from ..decisions.orders import gained
from ..decisions.pools import Pool
from ..decisions.reasons import Reason
from ..decisions.results import Results
from ..posterior import Posterior
from ..reviews.table import Reviews
from ..support import Text, count_of, joined, text

NEXT_REVIEWS, MOST_NAMED = 8, 12
FINAL = "Every paper is decided, so the list is final."
_MOVES: WeakKeyDictionary[Posterior, pd.DataFrame] = WeakKeyDictionary()  # a meeting asks often


def named(papers: Sequence[str]) -> str:
    more = f" and {len(papers) - MOST_NAMED:,} more" if len(papers) > MOST_NAMED else ""
    return ", ".join(papers[:MOST_NAMED]) + more


def digits_of(reviews: Reviews) -> int:
    """Decimals for a quality: two on a scale of ten."""
    return max(0, 2 - math.floor(math.log10(reviews.scale.span / 1.5)))


def shown(score: float, reviews: Reviews) -> str:
    return np.format_float_positional(round(score, digits_of(reviews)) + 0.0, trim="-")


def money(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00")


def sums(results: Results, pools: list[Pool]) -> str:
    """Of what the list spends, that on the papers already accepted is committed."""
    spending, cost = results.money(pools), results.competition.papers["cost"].to_numpy()
    committed = total(cost[np.concatenate([pool.accepted for pool in pools])])
    return (
        f"{money(committed)} committed, {money(spending['spent'] - committed)} proposed and "
        f"{money(spending['left'])} free"
    )


def percent(chance: float) -> str:
    return "over 99%" if chance > 0.995 else "under 1%" if chance < 0.005 else f"{chance:.0%}"


def moves_of(fit: Posterior) -> pd.DataFrame:
    """With each paper's `scores`."""
    if fit not in _MOVES:
        _MOVES[fit] = _moves(fit).assign(scores=pd.Series(raw_scores(fit.reviews)))
    return _MOVES[fit]


def _moves(fit: Posterior) -> pd.DataFrame:
    """`parts`, rounded so that they add up as shown; no moves where they would be one person's."""
    split = parts(fit)
    steps = split.drop(columns="quality").cumsum(axis=1).assign(shrinkage=split["quality"])
    rounded = steps.round(digits_of(fit.reviews))
    differences = rounded.diff(axis=1).round(digits_of(fit.reviews)).drop(columns="raw_mean") + 0.0
    differences[(fit.reviews.design.paper_load == 1) | (not fit.knows_bias)] = np.nan
    return differences.assign(raw_mean=rounded["raw_mean"], quality=rounded["shrinkage"])


def weighting(fit: Posterior) -> str:
    """What the move of that name is for."""
    evening, weighing = "evening out reviewers' spreads", "weighting the more precise reviews"
    if "stretch" in fit.draws:
        return f"{evening} and {weighing}"
    return evening if fit.model.stretches else weighing


def raw_scores(reviews: Reviews) -> dict[str, str]:
    """Each paper's scores, best first, so that their order says nothing of who gave them."""
    design = reviews.design
    order = np.lexsort((-reviews.scale.sign * design.score, design.paper))
    grade = {value: name for name, value in reviews.source.grades.items()}
    word = {
        score: grade.get(score) or shown(score, reviews) for score in set(design.score.tolist())
    }
    words = [word[score] for score in design.score[order].tolist()]
    ends = design.first_review.tolist()
    return {
        paper: ", ".join(words[ends[i] : ends[i + 1]]) for i, paper in enumerate(reviews.paper_ids)
    }


def top_paper(results: Results) -> Text:
    """So that a reversed scale is noticed."""
    best, reviews = results.table["rank"].idxmin(), results.reviews
    scores = raw_scores(reviews)[best].split(", ")
    mean = results.table["raw_mean"][best]
    given = f"of {', '.join(scores)}" if len(scores) <= 5 else f"that average {mean:.3g}"
    remedy = text("with {--lower-is-better}")
    if reviews.source.grades:
        remedy = text("with {--grades:{order}}", order=",".join(reversed(reviews.source.grades)))
    elif reviews.scale.lower_is_better:
        remedy = text("with {--forget:lower-is-better}")
    return joined(
        [f"The top paper is {best}, with scores {given}. If those are poor, rerun ", remedy, "."],
        "",
    )


def rule(results: Results, places: int | None, budget: float | None) -> str:
    """Such as "30 places and a quality above 6"."""
    terms = [] if places is None else [count_of(places, "place")]
    if budget is not None:
        terms.append(f"a budget of {money(budget)}")
    if (threshold := results.round.settings["threshold"]) is not None:
        side = "below" if results.reviews.scale.lower_is_better else "above"
        terms.append(f"a quality {side} {float(threshold):g}")
    return " and ".join(terms)


def standing(results: Results) -> list[str]:
    """The list, and what is left to discuss."""
    summary = results.summary
    if not results.competition.pools:
        return []
    spending, decided = summary["budget"], results.competition.decided
    terms = rule(results, summary["places"], spending and spending["amount"])
    lines = [f"For {terms}, the list has {count_of(summary['selected'], 'paper')}."]
    if any(decided):
        words = "Already decided: {already_accepted} accepted, {already_rejected} rejected"
        more = [f", {summary[n]} {n}" for n in ("waitlisted", "withdrawn") if summary[n]]
        lines += [words.format(**summary) + "".join(more) + ".", *waitlist(results)]
    if lottery := summary["lottery"]:
        won, entrants = (sum(draw[n] for draw in lottery["draws"]) for n in ("places", "entrants"))
        lines.append(
            f"The lottery drew {won:,} of {count_of(entrants, 'paper')} that were too close to "
            f"call."
            if entrants
            else "The lottery needed no draw."
        )
    elif results.has_probabilities and not all(decided):
        groups = results.table["group"][decided == ""].value_counts()
        sure, out, unsure = (groups.get(name, 0) for name in ("accept", "reject", "discuss"))
        lines.append(
            f"{'Of the rest' if any(decided) else 'By their chances'}, {sure:,} "
            f"{'is' if sure == 1 else 'are'} clearly in and {out:,} clearly out. "
            f"That leaves {unsure:,} to discuss."
        )
    if spending:
        lines.append(f"The money: {sums(results, results.competition.pools)}.")
    if Reason.TOO_WEAK in results.reasons:
        lines[-1] += " What is free would pay only for papers that are clearly below the cut."
    return [*lines, FINAL] if results.is_final else lines


def waitlist(results: Results) -> list[str]:
    told = {
        Reason.OFFERED: "Proposed from the waitlist",
        Reason.PASSED_OVER: "Passed over for cost",
    }
    papers = {reason: results.table.index[results.reasons == reason] for reason in told}
    return [f"{told[reason]}: {named(list(own))}." for reason, own in papers.items() if len(own)]


def of_raw_means(results: Results) -> list[str]:
    """Under a budget or a threshold, the two lists can differ in length."""
    if not results.competition.pools:
        return []
    ours, raw = results.outlook.by_rank, results.outlook.by_raw_mean
    if not (moved := (gained(ours, raw), gained(raw, ours))) > (0, 0):
        return ["Raw means would put the same papers above the cut."]
    return [
        f"Compared with raw means, the ranking moves {count_of(moved[0], 'paper')} above the cut, "
        f"and {moved[1]:,} below it."
    ]


def tracks(results: Results) -> list[str]:
    """A line for each track that has places or money of its own."""
    summary, lines = results.summary, []
    draws = {d["track"]: d for d in (summary["lottery"] or {"draws": []})["draws"]}
    for pool in (pool for pool in results.competition.pools if pool.track is not None):
        line = f"  Track {pool.track}: {results.selected[pool.listed].sum():,} selected"
        if pool.budget is not None:
            line += f"; {sums(results, [pool])}"
        if (draw := draws.get(pool.track)) and draw["entrants"]:
            line += f"; the lottery drew {draw['places']:,} of {draw['entrants']:,}"
        lines.append(line + ".")
    return lines


def next_reviews(results: Results) -> str:
    papers = results.papers.dropna(subset="review_priority").sort_values("review_priority")
    names = ", ".join(papers["paper"].head(NEXT_REVIEWS))
    return f"One more review would help most on: {names}." if names else ""


def convergence(fit: Posterior) -> str:
    provenance = fit.provenance
    if fit.failure:
        return fit.failure
    if not (figures := provenance.diagnostics):
        return "The calculation converged. It gives one estimate a paper, with no uncertainty."
    return (
        f"The sampling converged: {count_of(provenance.chains, 'chain')} of {provenance.draws:,} "
        f"draws agree (largest R-hat {figures.quality_max_rhat:.3f}), and each quality rests on "
        f"at least {figures.quality_min_ess_bulk:,.0f} effective draws."
    )


def spreads(summary: dict[str, Any]) -> str:
    names = {"paper_sd": "papers", "bias_sd": "reviewer bias", "noise_sd": "noise"}
    known = (
        f"{word} {summary[key]:.3g}" for key, word in names.items() if summary[key] is not None
    )
    return f"Standard deviations: {', '.join(known)}."
