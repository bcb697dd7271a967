"""A fit and the chair's rules become the table of papers and the summary of the decision."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..posterior import Posterior
from ..sampling.draws import pooled
from ..support import FloatArray, IntArray
from . import ranks
from .cut import Cut, Pool
from .explanations import INTERVAL, parts, with_failure
from .flags import flag_text
from .lottery import Lottery
from .orders import merit_of, swaps
from .rule import acceptance_probability, expected_wrong
from .verdict import Stakes, verdict, without_bias

MEANING = (
    "p_accept is the chance that a paper's quality is among the best that there are places for. "
    "It is no forecast of what the committee will decide."
)
POINT_NOTE = (
    "A point estimate has no uncertainty, so there are no probabilities, groups, lottery or tags."
)
WHOLE_NUMBERS = ("n_reviews", "raw_rank", "rank", "rank_low", "rank_high", "review_priority")


class Agenda:
    def __init__(self, fit: Posterior, cut: Cut) -> None:
        self.fit, self.cut, self.reviews = fit, cut, fit.reviews
        self.has_probabilities = bool(cut.pools) and not fit.is_point
        self.has_lottery = cut.lottery and self.has_probabilities
        self.lottery_seed = fit.provenance.seed if cut.lottery_seed is None else cut.lottery_seed
        self._twins = fit.reviews.design.twins

    def _merit_draws(self, members: IntArray | None = None) -> FloatArray:
        """(draw, paper), higher better; a copy only where one is needed."""
        draws = pooled(self.fit.draws[self.fit.model.ranked_by])
        if members is not None and len(members) < self.reviews.n_papers:
            draws = draws.take(members, axis=1)
        return -draws if self.reviews.scale.lower_is_better else draws

    def _fixed(self) -> FloatArray:
        """1 or 0 for the papers already decided, NaN for the rest; over all listed papers."""
        decided = self.cut.decided
        return np.array([decided.get(paper, np.nan) for paper in self.reviews.papers.index], float)

    @cached_property
    def p_accept(self) -> FloatArray:
        """Over all listed papers, the reviewed ones first."""
        if not self.has_probabilities:
            return np.full(len(self.reviews.papers), np.nan)
        chance = self._fixed()
        for pool in self.cut.pools:
            share = acceptance_probability(pool.rule, self._merit_draws(pool.members))
            chance[pool.members] = ranks.shared_by_twins(share, self._twins[pool.members])
        return chance

    def _estimates(self) -> pd.DataFrame:
        """The columns that no cut affects, for the reviewed papers."""
        fit, split = self.fit, parts(self.fit)
        if fit.is_point:
            figures = list(np.full((6, len(split)), np.nan))
        else:
            _, *of_quality = ranks.describe(pooled(fit.draws["quality"]), *INTERVAL)
            expected, _, *of_rank = ranks.describe(ranks.rank_draws(self._merit_draws()), *INTERVAL)
            figures = [
                ranks.shared_by_twins(f, self._twins) for f in (*of_quality, *of_rank, expected)
            ]
        sd, low, high, rank_low, rank_high, expected_rank = figures
        columns = {
            "n_reviews": self.reviews.design.paper_load,
            "raw_mean": split["raw_mean"],
            "raw_rank": ranks.rank_of(self.reviews.scale.sign * split["raw_mean"].to_numpy()),
            "quality": split["quality"],
            "quality_sd": sd,
            "quality_low": low,
            "quality_high": high,
            "rank": ranks.rank_of(merit_of(fit)),
            "rank_low": np.round(rank_low),
            "rank_high": np.round(rank_high),
            "expected_rank": expected_rank,
            "flags": flag_text(fit),
        }
        return pd.DataFrame(columns, index=split.index)

    @cached_property
    def papers(self) -> pd.DataFrame:
        listed, (low, high) = self.reviews.papers, self.cut.discuss
        table = self._estimates().reindex(listed.index).fillna({"n_reviews": 0})
        expected_rank, flags = table.pop("expected_rank"), table.pop("flags").fillna("no reviews")
        chance, fixed = self.p_accept, self._fixed()
        table["p_accept"] = chance
        table = table.join(listed)
        decided = np.select([fixed == 1, fixed == 0], ["accept", "reject"], "")
        group = np.select(
            [np.isnan(chance), decided != "", chance > high, chance < low],
            ["", decided, "accept", "reject"],
            "discuss",
        )
        table = table.assign(group=group, flags=flags, expected_rank=expected_rank)
        table["review_gain"] = gain = self._review_gain(table["quality_sd"].to_numpy())
        table["review_priority"] = (
            table["review_gain"].where(gain > 0).rank(ascending=False, method="min")
        )
        if self.cut.decided:
            table["decided"] = decided
        if self.has_lottery:
            table = table.assign(**self._lottery_columns())
        for name in WHOLE_NUMBERS:
            whole = table[name].notna().all() and name != "review_priority"
            table[name] = table[name].astype("int64" if whole else "Int64")
        table = table.sort_values("rank", kind="stable", na_position="last")
        return with_failure(table.reset_index(), self.fit)

    def _review_gain(self, quality_sd: FloatArray) -> FloatArray:
        if not self.has_probabilities:
            return np.full(len(quality_sd), np.nan)
        draws, count = self.fit.draws, self.reviews.n_papers
        # The next review carries noise, and whatever is still unknown of its reviewer's bias.
        unknown_bias = draws["bias"][0, :200].var(axis=0, dtype=float).mean()
        noise_sd = float(np.sqrt(draws["noise_sd"].mean() ** 2 + unknown_bias))
        gain = ranks.gain_from_a_review(self.p_accept[:count], quality_sd[:count], noise_sd)
        return np.pad(gain, (0, len(quality_sd) - count), constant_values=np.nan)

    @cached_property
    def _lotteries(self) -> list[tuple[Pool, Lottery]]:
        return [
            (
                pool,
                Lottery.of(
                    self._merit_draws(pool.members), self._twins[pool.members], pool.rule.places
                ),
            )
            for pool in self.cut.pools
            if len(pool.members)
        ]

    def _lottery_columns(self) -> dict[str, np.ndarray]:
        chance = self._fixed()
        funded = chance == 1
        low, high = np.full((2, len(chance)), np.nan)
        for pool, lottery in self._lotteries:
            low[pool.members], high[pool.members] = lottery.rank_low, lottery.rank_high
            chance[pool.members] = lottery.chance
            funded[pool.members] = lottery.winners(self.lottery_seed, pool.track)
        known = ~np.isnan(chance)
        return {
            "lottery_rank_low": low,
            "lottery_rank_high": high,
            "lottery_group": np.select(
                [chance == 1, chance == 0, known], ["funded", "not funded", "lottery"], ""
            ),
            "lottery_chance": chance,
            "lottery_result": np.select([funded, known], ["funded", "not funded"], ""),
        }

    def _expected_wrong(self, merit: FloatArray) -> float | None:
        """If the open places go by this order of merit."""
        if not self.has_probabilities:
            return None
        return sum(
            expected_wrong(pool.rule.choose(merit[pool.members]), self.p_accept[pool.members])
            for pool in self.cut.pools
        )

    def _stakes(self) -> Stakes | None:
        fit, pools = self.fit, self.cut.pools
        if not pools:
            return None
        merit, split = merit_of(fit), self.reviews.scale.sign * parts(fit)
        raw, quality = split["raw_mean"].to_numpy(), split["quality"].to_numpy()
        changes = swaps(quality, without_bias(fit), pools), swaps(merit, raw, pools)
        return Stakes(*changes, self._expected_wrong(merit), self._expected_wrong(raw))

    @cached_property
    def summary(self) -> dict[str, Any]:
        cut, fit, stakes = self.cut, self.fit, self._stakes()
        summary: dict[str, Any] = {
            "places": sum(pool.places for pool in cut.pools) if cut.pools else None,
            "places_by_track": {p.track: p.places for p in cut.pools if p.track is not None},
            "already_accepted": sum(cut.decided.values()),
            "already_rejected": len(cut.decided) - sum(cut.decided.values()),
            "discuss": list(cut.discuss),
            "groups": None,
            "expected_wrong_decisions": stakes and stakes.wrong,
            "expected_wrong_decisions_raw": stakes and stakes.wrong_raw,
            **dict(zip(("verdict", "verdict_text"), verdict(fit, stakes), strict=True)),
            "places_changed_by_bias": stakes and stakes.changed_by_bias,
            "places_changed_from_raw_mean": stakes and stakes.changed_from_raw,
            "lottery": None,
            "converged": not fit.failure,
            "notes": [*filter(None, [fit.failure]), POINT_NOTE if fit.is_point else MEANING],
        }
        if self.has_probabilities:
            group = self.papers["group"]
            summary["groups"] = {
                n: int((group == n).sum()) for n in ("accept", "discuss", "reject")
            }
        if self.has_lottery:
            draws = [
                {
                    "track": pool.track,
                    "funding_line": each.line,
                    "entrants": len(each.entrants),
                    "places": each.places,
                }
                for pool, each in self._lotteries
            ]
            summary["lottery"] = {"seed": int(self.lottery_seed), "draws": draws}
        return summary
