"""A paper's result in a few plain sentences, for a letter, an appeal or the projector."""

from functools import cached_property
from typing import Any

import pandas as pd

from ..decisions.ids import as_listed
from ..decisions.pools import Pool
from ..decisions.reasons import Reason
from ..decisions.results import Results
from ..reviews.decision import Decision
from ..support import InputError, count_of, listing
from . import sentences

Row = dict[str, Any]
# A letter about a paper that is decided out says this too, where its rank would not explain that.
_BY_THE_RULE = {
    Reason.TOO_COSTLY: "Under the rule, that was more than the money that was left for it.",
    Reason.TOO_WEAK: "Under the rule, leftover money goes to no paper so far below the cut.",
    Reason.BELOW_THRESHOLD: "It did not pass the threshold.",
}


class Appeals:
    """They name no reviewer, give no single reviewer's bias, and hold no note."""

    def __init__(self, results: Results) -> None:
        self._results, self._fit = results, results.fit
        table = results.table.assign(reason=results.reasons, first=results.first_reasons, rule="")
        steps = results.competition.steps
        self._waited = {step.paper for step in steps if step.decision is Decision.WAITLIST}
        for pool in results.competition.pools:
            table.loc[table.index[pool.listed], "rule"] = self._rule(pool)
        if "track" in table:
            table["peers"] = (table["n_reviews"] > 0).groupby(table["track"]).transform("sum")
        table = table.drop(columns=["raw_mean", "quality"]).join(sentences.moves_of(self._fit))
        self._table = table.join(results.selection.draw)

    def of(self, paper: str) -> list[str]:
        papers = self._table.index
        if (paper := as_listed(papers, paper)) not in papers:
            raise InputError(f'There is no paper "{paper}". The ids are like {listing(papers, 3)}.')
        return self._lines(paper, self._table.loc[paper].to_dict())

    def letters(self) -> pd.DataFrame:
        """A row a paper, best first, for a mail merge."""
        rows = self._table.sort_values("rank", kind="stable").to_dict("index")
        return pd.DataFrame(
            [(p, row.get("decided", ""), " ".join(self._lines(p, row))) for p, row in rows.items()],
            columns=["paper", "decided", "explanation"],
        )

    def _lines(self, paper: str, row: Row) -> list[str]:
        name = f"Paper {paper}" + (f' ("{row["title"]}")' if row.get("title") else "")
        if not row["n_reviews"]:
            lines = [f"{name} has no review, so it was not ranked."]
        else:
            lines = [*self._moves(name, row), *self._ranks(row)]
        return list(filter(None, [*lines, *self._outcome(paper, row), self._fit.failure]))

    def _moves(self, name: str, row: Row) -> list[str]:
        scale, digits = self._fit.reviews.scale, sentences.digits_of(self._fit.reviews)
        leaning = "harsher" if scale.sign * row["bias"] > 0 else "more generous"
        causes = {
            "bias": f"because its reviewers were {leaning} than most",
            "weighting": f"for {sentences.weighting(self._fit)}",
            "shrinkage": "towards the average, because a few reviews are a small sample",
        }
        steps = [f"{row[n]:+.{digits}f} {why}" for n, why in causes.items() if abs(row[n]) > 0]
        return [
            f"{name} had {count_of(row['n_reviews'], 'review')}: {row['scores']}, on a scale of "
            f"{scale.low:g} to {scale.high:g} where {scale.direction}. The plain average is "
            f"{row['raw_mean']:.{digits}f}.",
            f"That was adjusted by {', then by '.join(steps)}." if steps else "",
        ]

    def _ranks(self, row: Row) -> list[str]:
        reviews = self._fit.reviews
        where = f"{row['rank']:,} of {reviews.n_papers:,}"
        if row.get("track"):
            where += f", and {row['track_rank']:,} of {row['peers']:,} in track {row['track']}"
        lines = [
            f"Its calibrated score is {row['quality']:.{sentences.digits_of(reviews)}f}, which "
            f"ranks it {where}. By plain averages it would rank {row['raw_rank']:,}."
        ]
        if not self._fit.is_point:
            lines.append(
                "Other reviewers might have seen it differently: its overall rank is probably "
                f"(90%) between {row['rank_low']:,} and {row['rank_high']:,}."
            )
        return lines

    def _outcome(self, paper: str, row: Row) -> list[str]:
        if not (row["rule"] or row.get("decided")):
            return []
        lines = [row["rule"]]
        if pd.notna(row.get("cost")):
            lines.append(f"It asked for {sentences.money(row['cost'])}.")
        if row["reason"] in (Reason.REJECTED, Reason.WAITING):
            lines.append(_BY_THE_RULE.get(row["first"], ""))
        if row["odds"] > 0:
            lines.append(
                "It was too close to the line to call, so it entered the lottery, with a chance of "
                f"{sentences.percent(row['odds'])} at the time. It {row['draw']} the draw."
            )
        lines.append(row["reason"].sentence)
        if row["reason"] is Reason.ACCEPTED and paper in self._waited:
            lines.append("It came on from the waitlist.")
        if row.get("decided_as"):
            lines.append(f"The decision is: {row['decided_as']}.")
        if not row.get("decided") and pd.notna(row["p_accept"]) and self._chance:
            lines.append(f"{self._chance} is {sentences.percent(row['p_accept'])}.")
        return lines

    @cached_property
    def _chance(self) -> str:
        """Empty once lots are drawn, when the chance that counts is that of the draw."""
        competition = self._results.competition
        if self._results.selection.lotteries:
            return ""
        given = "the reviews" + " and the decisions on other papers" * any(competition.decided)
        event = "it deserves a place"
        if "cost" in competition.papers:
            event = "the rule would select it if all qualities were known"
        return f"Given {given}, the chance that {event}"

    def _rule(self, pool: Pool) -> str:
        """With where the cut fell, which tells of no particular paper."""
        results = self._results
        terms = sentences.rule(results, pool.places, pool.budget)
        text = f"The rule{'' if pool.track is None else f' for track {pool.track}'} is {terms}."
        above = pool.field[results.outlook.above[pool.field]]
        if pool.is_limited and 0 < len(above) < len(pool.field):
            last = results.table["quality"].iloc[results.ranking.by_rank(above)[-1]]
            quality = sentences.shown(last, results.reviews)
            text += (
                f" By the ranking alone, the cut falls at a calibrated score of about {quality}."
            )
        return text
