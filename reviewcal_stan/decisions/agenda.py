"""A fit and the chair's rules become the table of papers and the summary of the decision."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..fitting.notices import MISLED
from ..posterior import Posterior
from ..readers.notices import STILL_COMPETING
from ..support import BoolArray, Edge, FloatArray, Notice, Text
from ..support.notices import sentences
from . import notices, panels, ranks
from .chances import expected_wrong
from .cut import Cut
from .explanations import with_failure
from .flags import LEFTOVER, TIED
from .funding import total
from .options import flags_of
from .orders import changes
from .outcome import Outcome
from .piles import Hanging, hanging
from .pools import Pool
from .ranking import Ranking
from .standing import beyond_the_scale
from .verdict import Stakes, verdict

TESTS = {
    "places": "is among the best that there are places for",
    "budget": "ranks it high enough for the money to reach it",
    "threshold": "is better than the threshold",
}
WHOLE_NUMBERS = ("n_reviews", "raw_rank", "rank", "rank_low", "rank_high", "track_rank")


class Agenda:
    """Arrays run over all listed papers, the reviewed ones first."""

    def __init__(self, fit: Posterior, cut: Cut, ranking: Ranking | None = None) -> None:
        self.fit, self.cut, self.reviews = fit, cut, fit.reviews
        self.ranking = ranking or Ranking(fit, cut)
        self.has_probabilities = bool(cut.pools) and not fit.is_point

    @cached_property
    def outcome(self) -> Outcome:
        return Outcome(self.ranking, self.cut)

    @property
    def selected(self) -> BoolArray:
        return self.outcome.selected

    @cached_property
    def p_accept(self) -> FloatArray:
        if not self.has_probabilities:
            return np.full(len(self.cut.papers), np.nan)
        chance, twins = self.cut.fixed.copy(), self.fit.twins
        for pool, orders in zip(self.cut.pools, self.ranking.orders, strict=True):
            alike = twins[pool.members]
            if pool.cost is not None:
                alike = np.unique([alike, pool.cost[pool.members]], axis=1, return_inverse=True)[1]
            chance[pool.members] = ranks.shared_by_twins(orders.chances(pool), alike.ravel())
        return chance

    @cached_property
    def table(self) -> pd.DataFrame:
        """By paper, in the order of the arrays. It lacks the lottery's columns, which take long."""
        cut, chance, (low, high) = self.cut, self.p_accept, self.cut.discuss
        listed = cut.papers[[name for name in ("title", "track") if name in cut.papers]]
        table = self.ranking.standing.reindex(listed.index).fillna({"n_reviews": 0})
        expected_rank, flags = table.pop("expected_rank"), table.pop("flags").fillna("no reviews")
        for name, raised in ((TIED, self.outcome.tied), (LEFTOVER, self.outcome.from_leftovers)):
            flags[raised] = (flags[raised] + f"; {name}").str.removeprefix("; ")
        group = np.select(
            [np.isnan(chance), cut.fixed == 1, cut.fixed == 0, chance > high, chance < low],
            ["", "accept", "reject", "accept", "reject"],
            "discuss",
        )
        table = table.assign(p_accept=chance).join(listed)
        table = table.assign(group=group, flags=flags, expected_rank=expected_rank)
        table["review_gain"] = gain = self._review_gain(table["quality_sd"].to_numpy())
        priority = table["review_gain"].where(gain > 0).rank(ascending=False, method="min")
        table["review_priority"] = priority.astype("Int64")
        if any(cut.decided):
            table["decided"] = cut.decided
        if "cost" in cut.papers:
            table["cost"] = cut.papers["cost"]
        tracks = listed["track"] if "track" in listed else np.zeros(len(table))
        table["track_rank"] = table["rank"].groupby(tracks).rank(method="min")
        if cut.pools:
            table["selected"] = self.selected
        for name in WHOLE_NUMBERS:
            table[name] = table[name].astype("int64" if table[name].notna().all() else "Int64")
        return table

    @cached_property
    def papers(self) -> pd.DataFrame:
        table = self.table.copy()
        if self.ranking.has_lottery:
            at = table.columns.get_loc("cost" if "cost" in table else "track_rank")
            for name, column in reversed(self.outcome.lottery_columns(self.p_accept).items()):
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

    def _stakes(self) -> Stakes | None:
        if not self.cut.pools:
            return None
        ranking, chosen = self.ranking, self.cut.chosen
        ours, raw, by_bias = chosen(ranking.merit), chosen(ranking.raw_mean), None
        if self.fit.knows_bias:
            by_bias = changes(chosen(ranking.quality), chosen(ranking.without_bias))
        if not self.has_probabilities:
            return Stakes(by_bias, changes(ours, raw), None, None)
        undecided = np.concatenate([pool.members for pool in self.cut.pools])
        wrong, wrong_raw = (
            expected_wrong(each[undecided], self.p_accept[undecided]) for each in (ours, raw)
        )
        return Stakes(by_bias, changes(ours, raw), wrong, wrong_raw)

    def money(self, pools: list[Pool]) -> dict[str, float]:
        amount, cost = total([pool.budget or 0 for pool in pools]), self.cut.papers["cost"]
        listed = np.concatenate([pool.listed for pool in pools])
        spent = total(cost.to_numpy()[listed[self.selected[listed]]])
        return {"amount": amount, "spent": spent, "left": total([amount, -spent])}

    @cached_property
    def hanging(self) -> Hanging | None:
        readings = self.ranking.readings
        return hanging(self.fit, self.cut.pools, readings) if readings else None

    @property
    def notices(self) -> list[Notice]:
        """The fit's and the cut's, less those that the cut has settled or put more exactly."""
        return [each for each in (*self.fit.notices, *self._of_the_cut) if self._holds(each)]

    def _holds(self, notice: Notice) -> bool:
        if notice.kind == STILL_COMPETING:
            return (self.cut.decided.reindex(notice.facts["papers"]) == "").any()
        return not (notice.kind == MISLED and self.hanging)

    @cached_property
    def _of_the_cut(self) -> list[Notice]:
        cut, outcome, ids = self.cut, self.outcome, self.cut.papers.index
        noticed = [*cut.notices, *self._of_panels()]
        if cut.options.lottery and self.fit.is_point:
            noticed.append(notices.NO_CHANCES())
        if outcome.displaced.any():
            noticed.append(notices.DISPLACED(papers=list(ids[outcome.displaced])))
        if outcome.tied.any():
            noticed.append(notices.TIED(papers=list(ids[outcome.tied])))
        if (cheap := outcome.from_leftovers).any():
            rank, count = self.table["rank"][cheap].max(), int(cheap.sum())
            noticed.append(notices.LEFTOVERS(count=count, rank=rank, papers=self.reviews.n_papers))
        return noticed + beyond_the_scale(self.fit, self.ranking.standing)

    def _of_panels(self) -> list[Notice]:
        pools, hanging = self.cut.pools, self.hanging
        if not pools:
            return [notices.PILES()] if self.fit.provenance.piles_differ else []
        count, matters = panels.competing(self.reviews, pools), hanging and hanging.matters
        remedy = panels.remedy(self.reviews, self.cut.papers, pools) if count or matters else Text()
        noticed = [hanging.notice(remedy)] if hanging else []
        if count and not matters:
            noticed.append(notices.PANELS_COMPETE(count=count, remedy=remedy))
        return noticed

    def meaning(self, chance: str = "p_accept") -> str:
        """Of the column that goes by this name."""
        if self.fit.is_point:
            return notices.NO_CHANCES().worded(Edge.PAGE)
        options = self.cut.options
        given = options.accept, options.budget, options.threshold
        tests = [text for text, each in zip(TESTS.values(), given, strict=True) if each is not None]
        if not tests:
            return "Each quality and rank has a 90% interval, which says how sure it is."
        return (
            f"{chance} is the chance that a paper's quality {' and '.join(tests)}. "
            "It is no forecast of what the committee will decide."
        )

    @cached_property
    def summary(self) -> dict[str, Any]:
        cut, fit, stakes, options = self.cut, self.fit, self._stakes(), self.cut.options
        quotas = {pool.track: pool.places for pool in cut.pools if pool.places is not None}
        budgets = [pool for pool in cut.pools if pool.budget is not None]
        group = self.table["group"]
        groups = {name: int((group == name).sum()) for name in ("accept", "discuss", "reject")}
        draws = [lottery.record(cut.papers.index) for lottery in self.ranking.lotteries]
        return {
            "places": sum(quotas.values()) if quotas else None,
            "places_by_track": {track: n for track, n in quotas.items() if track is not None},
            "already_accepted": int((cut.decided == "accept").sum()),
            "already_rejected": int((cut.decided == "reject").sum()),
            "discuss": list(cut.discuss),
            "groups": groups if self.has_probabilities else None,
            "expected_wrong_decisions": stakes and stakes.wrong,
            "expected_wrong_decisions_raw": stakes and stakes.wrong_raw,
            **dict(
                zip(("verdict", "verdict_text"), verdict(fit, stakes, self.hanging), strict=True)
            ),
            "places_changed_by_bias": stakes and stakes.changed_by_bias,
            "places_changed_from_raw_mean": stakes and stakes.changed_from_raw,
            "lottery": {
                "seed": int(self.ranking.lottery_seed),
                "fit_seed": fit.provenance.seed,
                "numpy": np.__version__,
                "draws": draws,
            }
            if self.ranking.has_lottery
            else None,
            "converged": not fit.failure,
            "notes": [
                *filter(None, [fit.failure]),
                *sentences(self._of_the_cut, Edge.TERMINAL),
                self.meaning(),
            ],
            "threshold": None if options.threshold is None else float(options.threshold),
            "budget": self.money(budgets) if budgets else None,
            "budget_by_track": {p.track: self.money([p]) for p in budgets if p.track is not None},
            "withdrawn": int((cut.decided == "withdrawn").sum()),
            "selected": int(self.selected.sum()) if cut.pools else None,
            "flags": flags_of(options),
        }
