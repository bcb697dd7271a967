"""report.html: one offline page that can go on the meeting screen.

Nothing that identifies a reviewer, or belongs to a single review's calibration, may enter it. So
notes and logins are only on the chair's page in a meeting, and never in a file.
"""

from collections.abc import Collection
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import jinja2
import numpy as np
import pandas as pd

from ..decisions import notices
from ..decisions.explanations import bias_histogram
from ..decisions.flags import MEANINGS, OF_THE_CUT
from ..decisions.hiding import ResultsWithout
from ..decisions.reasons import Reason
from ..decisions.recorded import last_action
from ..decisions.results import Results
from ..decisions.round import Entry
from ..decisions.verdict import headline
from ..evaluation.counts import score_counts
from ..posterior import Posterior
from ..reviews.decision import Decision
from ..support import Edge, Notice, notices as worded
from . import sentences
from .folder import LOG
from .uploads import decision_files

COLUMNS = (
    "paper title track n_reviews rank track_rank raw_rank rank_low rank_high quality_low "
    "quality_high p_accept group flags review_priority decided decided_as cost selected"
)
# The share of scores that would have to move for the model's picture of the scale to be right.
PLAIN_MISFIT = 0.05
# What no decision changes, so that a meeting works it out once.
_SCORES: WeakKeyDictionary[Posterior, Any] = WeakKeyDictionary()


@cache
def template(path: Path) -> jinja2.Template:
    loader = jinja2.FileSystemLoader([path.parent, Path(__file__).parent])
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return pages.get_template(path.name)


def whole(results: Results, version: str | None = None) -> str:
    """With the `version` of a meeting, it has the controls and the papers' histories too."""
    fit, decision, entries = results.fit, results.summary, results.round.entries
    if fit not in _SCORES:
        _SCORES[fit] = _score_counts(fit)
    noticed = [*results.notices, *_misfit(_SCORES[fit])]
    data: dict[str, Any] = {"charts": {"biases": _bias_counts(fit), "scores": _SCORES[fit]}}
    data["is_final"] = results.is_final
    if version:
        last = last_action(entries)
        data["last"] = {"papers": [step.paper for step in last], "time": last and last[0].time}
        data |= {"version": version, "history": _histories(entries)}
    told = {
        "cut": sentences.standing(results),
        "files": ["papers.csv", LOG, *decision_files(results)] if results.is_final else [],
        "notes": worded.sentences(worded.details(noticed), Edge.PAGE),
        "advice": [each.worded(Edge.TERMINAL) for each in worded.checks(noticed) if each.advice()],
        "verdict": headline(decision),
        "findings": [decision["verdict_text"], *sentences.of_raw_means(results)],
        "spreads": sentences.spreads(fit.summary()),
        "lottery_seed": decision["lottery"] and decision["lottery"]["seed"],
    }
    return _render(results, _rows(results), noticed, data, whole=told, person=None)


def without(whole: Results, papers: Collection[str], person: str) -> str:
    """For someone with a conflict, as if those papers had not been submitted."""
    results = ResultsWithout(whole, papers)
    of_all_papers = ["rank_low", "rank_high", "review_priority"]
    rows = _rows(results).drop(index=papers, columns=of_all_papers, errors="ignore")
    tracks = rows["track"] if "track" in rows else np.zeros(len(rows))
    rows["track_rank"] = rows["rank"].astype("Float64").groupby(tracks).rank(method="min")
    for name in ("rank", "raw_rank"):
        rows[name] = rows[name].astype("Float64").rank(method="min")
    return _render(results, rows, results.notices, {"charts": {}}, whole=None, person=person)


def _rows(results: Results) -> pd.DataFrame:
    table, selection, outlook = results.table, results.selection, results.outlook
    table = table.assign(paper=table.index)
    rows = table[[name for name in COLUMNS.split() if name in table]].copy()
    if results.competition.pools:
        pool_of = np.full(len(rows), None)
        for number, pool in enumerate(results.competition.pools):
            pool_of[pool.listed] = number
        rows = rows.assign(
            pool=pool_of,
            reason=[reason.name for reason in results.reasons],
            reserve=selection.reserve,
            above=outlook.above,
            moved=np.round(outlook.by_rank - outlook.by_raw_mean, 2),
        )
    if selection.lotteries:
        rows = rows.join(selection.draw[["draw", "odds"]])
    rows = rows.join(sentences.moves_of(results.fit))
    ends = dict.fromkeys(("quality_low", "quality_high"), sentences.digits_of(results.reviews))
    return rows.round(ends | {"p_accept": 4, "odds": 4}).sort_values("rank", kind="stable")


def _histories(entries: list[Entry]) -> dict[str, list[list[str]]]:
    """By paper: when, who, what, and the note."""
    histories: dict[str, list[list[str]]] = {}
    for time, paper, decision, note, login, name, undoes in sorted(entries, key=itemgetter(0)):
        what = "" if decision is Decision.NOTE else decision.done + f" ({name})" * bool(name)
        row = [time, login, "undone, and so " * bool(undoes) + what, note]
        histories.setdefault(paper, []).append(row)
    return histories


def _render(
    results: Results, rows: pd.DataFrame, noticed: list[Notice], data: dict[str, Any], **told: Any
) -> str:
    fit, cells = results.fit, rows.astype(object)
    pools = [
        {"track": p.track, "places": p.places, "budget": p.budget, "has_draw": bool(turns.lottery)}
        for p, turns in zip(results.competition.pools, results.selection.turns, strict=True)
    ]
    data = (
        {"is_final": False}
        | data
        | {
            "digits": sentences.digits_of(fit.reviews),
            "lower_is_better": fit.reviews.scale.lower_is_better,
            "weighting": sentences.weighting(fit),
            "pools": pools,
            "decisions": {each: {"state": each.state, "done": each.done} for each in Decision},
            "reasons": {each.name: [each.label, each.sentence] for each in Reason},
            "columns": list(rows),
            "rows": cells.where(cells.notna(), None).to_numpy().tolist(),
        }
    )
    raised = {flag for text in set(rows["flags"]) for flag in text.split("; ")}
    undrawn = sum(not pool["has_draw"] for pool in pools)
    return template(Path(__file__).with_name("page.html")).render(
        **told,
        is_live="version" in data,
        summary=fit.summary(),
        has_rule=bool(pools),
        has_chances=results.has_probabilities and undrawn,
        can_be_clear=results.has_probabilities,
        has_draw=undrawn < len(pools),
        hides_a_draw=results.round.draw and undrawn,
        meaning=results.meaning('"Chance"'),
        failure=fit.failure,
        checks=[
            (each.worded(Edge.PAGE), each.kind == worded.NOT_CONVERGED)
            for each in worded.checks(noticed)
        ],
        convergence=sentences.convergence(fit),
        flags={name: text for name, text in (MEANINGS | OF_THE_CUT).items() if name in raised},
        data=data,
    )


def _bias_counts(fit: Posterior) -> dict[str, list[float]] | None:
    if not (fit.model.removes_bias and fit.knows_bias):
        return None
    counts, edges = bias_histogram(fit)
    return {"at": ((edges[1:] + edges[:-1]) / 2).tolist(), "count": counts.tolist()}


def _score_counts(fit: Posterior) -> dict[str, list[float]] | None:
    if not fit.bound.can_replicate(fit.draws):
        return None
    names, columns = ("at", "count", "expected", "low", "high"), score_counts(fit)
    return {n: v.tolist() for n, v in zip(names, (fit.reviews.cells.values, *columns), strict=True)}


def _misfit(scores: dict[str, list[float]] | None) -> list[Notice]:
    """Only what lies outside the model's own ranges counts, so that chance alone says nothing."""
    if scores is None:
        return []
    given, low, high = (np.array(scores[name]) for name in ("count", "low", "high"))
    share = np.abs(given - np.clip(given, low, high)).sum() / 2 / given.sum()
    return [] if share < PLAIN_MISFIT else [notices.MISFIT()]
