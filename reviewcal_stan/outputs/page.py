"""report.html: one offline page that can go on the meeting screen.

Nothing that identifies a reviewer, or belongs to a single review's calibration, may enter it. Its
script counts and draws from the rows alone, so a row that is left out leaves no trace.
"""

from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import jinja2
import numpy as np
import pandas as pd

from ..decisions import notices
from ..decisions.explanations import bias_histogram
from ..decisions.flags import LEFTOVER, MEANINGS, OF_THE_CUT, TIED
from ..decisions.results import Results
from ..decisions.verdict import headline
from ..evaluation.counts import score_counts
from ..posterior import Posterior
from ..reviews.decision import Decision
from ..support import Edge, Notice, notices as worded
from . import sentences

ALWAYS = (
    "paper title track n_reviews rank track_rank raw_rank quality_low quality_high p_accept group "
    "flags review_priority decided cost draw lottery_result"
)
# Whoever knows the places could count these up, and so learn of a paper that is hidden from them.
TELLING = "selected above odds lottery_order"
RANKS = ("rank", "raw_rank", "review_priority")
# The share of scores that would have to move for the model's picture of the scale to be right.
PLAIN_MISFIT = 0.05
# What no decision changes, so that a meeting works it out once.
_OF_FITS: WeakKeyDictionary[Posterior, tuple[pd.DataFrame, Any]] = WeakKeyDictionary()


@cache
def template(path: Path) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(path.parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return pages.get_template(path.name)


class Pages:
    def __init__(self, results: Results) -> None:
        self.results, self.fit = results, results.fit
        self.digits = sentences.digits_of(results.reviews)
        if self.fit not in _OF_FITS:
            scores = pd.Series(sentences.raw_scores(self.fit.reviews))
            moves = sentences.moves(self.fit).assign(scores=scores)
            _OF_FITS[self.fit] = moves, _score_counts(self.fit)
        self._moves, self._scores = _OF_FITS[self.fit]

    @cached_property
    def rows(self) -> pd.DataFrame:
        results, listed = self.results, self.results.competition.papers.index
        papers = results.table.assign(paper=listed)
        if results.round.draw:
            papers = papers.join(results.selection.draw).assign(
                lottery_result=results.selection.result
            )
        papers = papers.sort_values("rank", kind="stable", na_position="last")
        names = f"{ALWAYS} {TELLING} rank_low rank_high".split()
        table = papers[[name for name in names if name in papers]].join(self._moves)
        rank = results.table["rank"].to_numpy(float, na_value=np.inf)
        pool_of, above = np.full((2, len(listed)), None)
        for number, pool in enumerate(results.competition.pools):
            order = results.ranking.order_in(pool)
            within, beyond = np.split(order, [pool.reach(order)])
            pool_of[pool.listed] = number
            above[pool.listed] = rank[pool.listed] <= rank[within].max(initial=0)
            above[beyond] = False  # although one may be tied with the last within
        table = table.join(pd.DataFrame({"pool": pool_of, "above": above}, listed))
        ends = dict.fromkeys(("quality_low", "quality_high"), self.digits)
        return table.round(ends | {"p_accept": 4, "odds": 4})

    def whole(self, version: str | None = None) -> str:
        """With the `version` of a meeting, it has the controls too."""
        results, fit, decision = self.results, self.fit, self.results.summary
        noticed = [*results.notices, *_misfit(self._scores)]
        return self._render(
            self.rows,
            noticed,
            hidden=set(),
            charts={"biases": _bias_counts(fit), "scores": self._scores},
            whole={
                "cut": [*sentences.standing(results), *sentences.of_raw_means(results)],
                "notes": worded.sentences(worded.details(noticed), Edge.PAGE),
                "advice": [
                    each.worded(Edge.TERMINAL) for each in worded.checks(noticed) if each.advice()
                ],
                "verdict": headline(decision),
                "verdict_text": decision["verdict_text"],
                "spreads": sentences.spreads(fit.summary()),
                "lottery_seed": decision["lottery"] and decision["lottery"]["seed"],
            },
            version=version,
        )

    def without(self, papers: Collection[str], person: str) -> str:
        """For someone with a conflict: no row, total, gap or sentence tells of those papers."""
        rows, gone = self.rows.drop(columns=["rank_low", "rank_high"]), self.rows.index.isin(papers)
        hidden = set(rows["pool"][gone].dropna())
        rows = rows[~gone].astype(object)
        touched = rows["pool"].isin(hidden)
        rows.loc[touched, rows.columns.intersection(TELLING.split())] = None
        plain = rows["flags"].str.replace(f"(; )?({TIED}|{LEFTOVER})", "", regex=True)
        rows["flags"] = rows["flags"].mask(touched, plain)
        chance = rows["p_accept"].astype(float)
        rows["p_accept"] = chance.round(2)  # as it is shown: more digits would add up too well
        rows["track_rank"] = (
            rows["rank"]
            .astype("Float64")
            .groupby(rows["track"] if "track" in rows else np.zeros(len(rows)))
            .rank(method="min")
        )
        for name in RANKS:
            rows[name] = rows[name].astype("Float64").rank(method="min")
        return self._render(
            rows, _for_a_member(self.results), hidden, charts={}, whole=None, person=person
        )

    def _render(
        self,
        rows: pd.DataFrame,
        noticed: list[Notice],
        hidden: set[int],
        charts: dict[str, Any],
        whole: dict[str, Any] | None,
        person: str | None = None,
        version: str | None = None,
    ) -> str:
        results, fit = self.results, self.fit
        pools = [
            {"track": pool.track}
            | ({"hidden": True} if n in hidden else {"places": pool.places, "budget": pool.budget})
            for n, pool in enumerate(results.competition.pools)
        ]
        cells = rows.astype(object)
        data = {
            "digits": self.digits,
            "lower_is_better": fit.reviews.scale.lower_is_better,
            "weighting": sentences.weighting(fit),
            "pools": pools,
            "decisions": [
                {n: getattr(d, n) for n in ("value", "state", "done", "label")} for d in Decision
            ],
            "version": version,
            "charts": charts,
            "columns": list(rows),
            "rows": cells.where(cells.notna(), None).to_numpy().tolist(),
        }
        raised = {flag for text in set(rows["flags"]) for flag in text.split("; ")}
        return template(Path(__file__).with_name("page.html")).render(
            person=person,
            is_live=version is not None,
            whole=whole,
            summary=fit.summary(),
            has_rule=bool(pools),
            has_chances=results.has_probabilities,
            meaning=results.meaning('"Chance"'),
            failure=fit.failure,
            checks=[
                (each.worded(Edge.PAGE), each.kind == worded.NOT_CONVERGED)
                for each in worded.checks(noticed)
            ],
            convergence=sentences.convergence(fit),
            flags={
                name: meaning for name, meaning in (MEANINGS | OF_THE_CUT).items() if name in raised
            },
            data=data,
        )


def _for_a_member(results: Results) -> list[Notice]:
    """A notice that names a paper or counts places could tell of the hidden ones."""
    return [notice for notice in results.notices if notice.kind.is_general]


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
