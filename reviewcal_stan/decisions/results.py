"""A fit and a round become the table of papers and the summary of the decision."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..posterior import Posterior
from ..readers.notices import STILL_COMPETING, UNKNOWN_STATUS
from ..reviews.decision import Decision, kind_in
from ..support import BoolArray, Edge, FloatArray, Notice, listing
from ..support.notices import sentences
from . import notices, panels, ranks
from .competition import DISCUSS, Competition
from .explanations import with_failure
from .flags import LEFTOVER, TIED, has_few_reviews
from .funding import total
from .lottery import Lottery
from .outlook import Outlook
from .pools import Pool
from .ranking import Ranking
from .reasons import reasons
from .round import Round
from .sealing import lotteries_of, sealed
from .selection import Selection
from .standing import beyond_the_scale
from .verdict import verdict

TESTS = {
    "accept": "is among the best that there are places for",
    "budget": "ranks it high enough for the money to reach it",
    "threshold": "is better than the threshold",
}
WHOLE_NUMBERS = ("n_reviews", "raw_rank", "rank", "rank_low", "rank_high", "track_rank")


def _basis(round: Round) -> tuple[object, ...]:
    return round.settings, round.terms


class Results:
    """Arrays run over all listed papers, the reviewed ones first."""

    def __init__(self, fit: Posterior, round: Round, earlier: Self | None = None) -> None:
        """`round` gains a draw if it needs one. `earlier` lends what no decision has changed."""
        self.fit, self.reviews = fit, fit.reviews
        if earlier and earlier.fit is fit and _basis(earlier.round) == _basis(round):
            competition = Competition.of(fit.reviews, round, earlier.competition)
            self.ranking: Ranking = earlier.ranking
            self.outlook: Outlook = earlier.outlook
            self.competition: Competition = self.ranking.limit(competition)
            self.round: Round = round
            self.lotteries: tuple[pd.Index, list[Lottery]] = earlier.lotteries
        else:
            competition = Competition.of(fit.reviews, round)
            self.ranking = Ranking(fit, competition)
            self.outlook = Outlook(self.ranking)
            self.competition = self.ranking.limit(competition)
            self.round = sealed(round, self.competition, self.ranking)
            self.lotteries = lotteries_of(self.round, competition.papers.index)
        self.has_probabilities = bool(competition.pools) and not fit.is_point

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.ranking, self.competition, *self.lotteries)

    @property
    def selected(self) -> BoolArray:
        return self.selection.selected

    @cached_property
    def reasons(self) -> np.ndarray:
        return reasons(self.selection)

    @cached_property
    def first_reasons(self) -> np.ndarray:
        """Before any decision."""
        undecided = pd.Series("", self.competition.papers.index)
        first = replace(self.competition, steps=[], decided=undecided, pools=self.ranking.pools)
        return reasons(Selection(self.ranking, first, *self.lotteries))

    @property
    def is_final(self) -> bool:
        """Whether every paper is decided, and none is proposed from the waitlist."""
        decided = self.competition.decided
        return all(decided) and bool(self.competition.pools) and not self.selection.offered.any()

    @property
    def listed(self) -> pd.Index:
        return self.competition.papers.index[self.selected]

    def by_the_reviews(self) -> pd.Index:
        """The list as the ranking alone would make it, with no decision and no draw."""
        orders = ((pool, self.ranking.order_in(pool)) for pool in self.ranking.pools)
        return self.competition.papers.index[
            np.concatenate([own[pool.down(own)] for pool, own in orders])
        ]

    def other_entrants(self) -> Notice | None:
        """Who would enter differently, if the draw was made on another fit."""
        if not (draw := self.round.draw) or not self.ranking.lines:
            return None
        then = {paper for own in draw["draws"] for paper in own["entrant_ids"]}
        now = set(
            self.competition.papers.index[
                np.concatenate([line.entrants for line in self.ranking.lines])
            ]
        )
        joining, leaving = (listing(sorted(own), 8) or "none" for own in (now - then, then - now))
        return notices.OTHER_ENTRANTS(joining=joining, leaving=leaving) if now != then else None

    @cached_property
    def p_accept(self) -> FloatArray:
        if not self.has_probabilities:
            return np.full(len(self.competition.papers), np.nan)
        if np.isnan(fixed := self.selection.fixed).all():
            return self.outlook.chances
        return self.ranking.chances([replace(pool, fixed=fixed) for pool in self.competition.pools])

    def _groups(self, chance: FloatArray, fixed: FloatArray, tied: BoolArray) -> np.ndarray:
        """A paper with few reviews is never clear, and nor is one that is tied at the cut."""
        low, high = self.competition.discuss
        few = np.pad(
            has_few_reviews(self.reviews.design.paper_load), (0, len(tied) - self.reviews.n_papers)
        )
        cases = [np.isnan(chance), fixed == 1, fixed == 0, few | tied, chance > high, chance < low]
        return np.select(cases, ["", "accept", "reject", "discuss", "accept", "reject"], "discuss")

    def _first_groups(self) -> dict[str, int] | None:
        if not self.has_probabilities:
            return None
        chance = self.outlook.chances
        group = self._groups(chance, np.full(len(chance), np.nan), self.outlook.tied)
        return {name: int((group == name).sum()) for name in ("accept", "discuss", "reject")}

    @cached_property
    def table(self) -> pd.DataFrame:
        """By paper, in the order of the arrays. It lacks the lottery's columns, which take long."""
        competition, chance = self.competition, self.p_accept
        listed = competition.papers[
            [name for name in ("title", "track") if name in competition.papers]
        ]
        table = self.ranking.standing.reindex(listed.index).fillna({"n_reviews": 0})
        expected_rank, flags = table.pop("expected_rank"), table.pop("flags").fillna("no reviews")
        for name, raised in (
            (TIED, self.selection.tied),
            (LEFTOVER, self.selection.from_leftovers),
        ):
            flags[raised] = (flags[raised] + f"; {name}").str.removeprefix("; ")
        group = self._groups(chance, self.selection.fixed, self.selection.tied)
        table = table.assign(p_accept=chance).join(listed)
        table = table.assign(group=group, flags=flags, expected_rank=expected_rank)
        table["review_gain"] = gain = self._review_gain(table["quality_sd"].to_numpy())
        priority = table["review_gain"].where(gain > 0).rank(ascending=False, method="min")
        table["review_priority"] = priority.astype("Int64")
        if any(competition.decided):
            table["decided"] = competition.decided
            table["decided_as"] = competition.decided_as.map(kind_in)
        if "cost" in competition.papers:
            table["cost"] = competition.papers["cost"]
        tracks = listed["track"] if "track" in listed else np.zeros(len(table))
        table["track_rank"] = table["rank"].groupby(tracks).rank(method="min")
        if competition.pools:
            table["selected"] = self.selected
        for name in WHOLE_NUMBERS:
            table[name] = table[name].astype("int64" if table[name].notna().all() else "Int64")
        return table

    @cached_property
    def papers(self) -> pd.DataFrame:
        table = self.table.copy()
        if self.round.draw:
            at = table.columns.get_loc("cost" if "cost" in table else "track_rank")
            for name, column in reversed(self.selection.lottery_columns().items()):
                table.insert(at, name, column)
        table = table.sort_values("rank", kind="stable", na_position="last")
        return with_failure(table.reset_index(), self.fit)

    def _review_gain(self, quality_sd: FloatArray) -> FloatArray:
        if not self.has_probabilities:
            return np.full(len(quality_sd), np.nan)
        draws, count = self.fit.draws, self.reviews.n_papers
        # The next review carries noise, and whatever is still unknown of its reviewer's bias.
        unknown_bias = (
            draws["bias"][0, :200].var(axis=0, dtype=float).mean() if self.fit.knows_bias else 0
        )
        noise_sd = float(np.sqrt(draws["noise_sd"].mean() ** 2 + unknown_bias))
        gain = ranks.gain_from_a_review(self.p_accept[:count], quality_sd[:count], noise_sd)
        return np.pad(gain, (0, len(quality_sd) - count), constant_values=np.nan)

    def money(self, pools: list[Pool]) -> dict[str, float]:
        amount, cost = total([pool.budget or 0 for pool in pools]), self.competition.papers["cost"]
        listed = np.concatenate([pool.listed for pool in pools])
        spent = total(cost.to_numpy()[listed[self.selected[listed]]])
        return {"amount": amount, "spent": spent, "left": total([amount, -spent])}

    @property
    def notices(self) -> list[Notice]:
        """The fit's and the cut's, less those that the cut has settled."""
        return [each for each in (*self.fit.notices, *self._of_the_cut) if self._holds(each)]

    def _holds(self, notice: Notice) -> bool:
        if notice.kind not in (STILL_COMPETING, UNKNOWN_STATUS):
            return True
        return (self.competition.decided.reindex(notice.facts["papers"]) == "").any()

    @cached_property
    def _of_the_cut(self) -> list[Notice]:
        competition, selection, ids = (
            self.competition,
            self.selection,
            self.competition.papers.index,
        )
        noticed = [*competition.notices, *self._of_panels()]
        noticed += filter(None, [self.other_entrants()])
        if competition.settings["lottery"] and not self.round.draw and self.fit.is_point:
            noticed.append(notices.NO_CHANCES())
        if selection.displaced.any():
            noticed.append(notices.DISPLACED(papers=list(ids[selection.displaced])))
        if selection.tied.any():
            noticed.append(notices.TIED(papers=list(ids[selection.tied])))
        if (cheap := selection.from_leftovers).any():
            rank, count = self.table["rank"][cheap].max(), int(cheap.sum())
            noticed.append(notices.LEFTOVERS(count=count, rank=rank, papers=self.reviews.n_papers))
        return noticed + beyond_the_scale(self.fit, self.ranking.standing)

    def _of_panels(self) -> list[Notice]:
        competition, (low, high) = self.competition, DISCUSS
        in_doubt = np.isnan(competition.fixed) & ~(self.p_accept < low) & ~(self.p_accept > high)
        if not (count := panels.competing(self.reviews, competition.pools, in_doubt)):
            return []
        remedy = panels.remedy(self.reviews, competition.papers, competition.pools)
        return [notices.PANELS_COMPETE(count=count, remedy=remedy)]

    def meaning(self, chance: str = "p_accept") -> str:
        """Of the column that goes by this name."""
        if self.fit.is_point:
            return notices.NO_CHANCES().worded(Edge.PAGE)
        tests = [test for name, test in TESTS.items() if self.round.settings[name] is not None]
        if not tests:
            return "Each quality and rank has a 90% interval, which says how sure it is."
        return (
            f"{chance} is the chance that a paper's quality {' and '.join(tests)}. "
            "It is no forecast of what the committee will decide."
        )

    @cached_property
    def summary(self) -> dict[str, Any]:
        competition, fit, stakes = self.competition, self.fit, self.outlook.stakes
        threshold, decided = competition.settings["threshold"], Counter(competition.decided)
        quotas = {pool.track: pool.places for pool in competition.pools if pool.places is not None}
        budgets = [pool for pool in competition.pools if pool.budget is not None]
        return {
            "places": sum(quotas.values()) if quotas else None,
            "places_by_track": {track: n for track, n in quotas.items() if track is not None},
            "already_accepted": decided[Decision.ACCEPT.state],
            "already_rejected": decided[Decision.REJECT.state],
            "discuss": list(competition.discuss),
            "groups": self._first_groups(),
            "expected_wrong_decisions": stakes and stakes.wrong,
            "expected_wrong_decisions_raw": stakes and stakes.wrong_raw,
            **dict(zip(("verdict", "verdict_text"), verdict(fit, stakes), strict=True)),
            "places_changed_by_bias": stakes and stakes.changed_by_bias,
            "places_changed_from_raw_mean": stakes and stakes.changed_from_raw,
            "lottery": self.round.draw,
            "converged": not fit.failure,
            "notes": [
                *filter(None, [fit.failure]),
                *sentences(self._of_the_cut, Edge.TERMINAL),
                self.meaning(),
            ],
            "threshold": None if threshold is None else float(threshold),
            "budget": self.money(budgets) if budgets else None,
            "budget_by_track": {p.track: self.money([p]) for p in budgets if p.track is not None},
            "withdrawn": decided[Decision.WITHDRAW.state],
            "waitlisted": decided[Decision.WAITLIST.state],
            "selected": int(self.selected.sum()) if competition.pools else None,
            "flags": competition.settings.flags(),
            "earlier_draws": [draw for draw in self.round.draws if draw is not self.round.draw],
        }
