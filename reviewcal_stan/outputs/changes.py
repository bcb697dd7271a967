"""What a run or a decision kept and changed, in a few lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..decisions.pools import Pool
from ..decisions.recorded import in_force
from ..decisions.results import Results
from ..decisions.round import Entry, Round
from ..decisions.settings import Settings
from ..reviews.decision import Decision
from ..reviews.table import Reviews
from ..support import Edge, Notice, Setting, Text, Words, count_of, joined
from . import notices
from .sentences import FINAL, named, sums, waitlist

MOST_POOLS = 5  # to tell of one by one
FAR = 0.1  # of the papers: a move in rank that is no mere luck of the sampler
REPEATED = ("without_reviewer", "where", "ignore", "for_")
IN_WORDS = ("for_", "conflicts", "details", "history")


def _in_a_row(heading: str, parts: list[Words]) -> Text:
    return joined([f"{heading}: ", joined(parts, ", "), "."], "") if parts else Text()


def of_settings(old: Settings, given: Settings, round: Round, redraw: bool) -> list[Text]:
    """What this run takes over from the folder, and what it drops unasked."""
    new = old.amended(given)
    kept: list[Words] = [
        Setting(name).worded(Edge.PAGE) if name in IN_WORDS else new.typed(name)
        for name in new.values
        if name not in given.values and not (name == "lottery" and round.draw)
    ]
    kept += [count_of(count, "decision")] if (count := len(in_force(round.entries))) else []
    kept += ["the draw"] if round.draw and not redraw else []
    dropped: list[Words] = [
        old.typed(name) for name in old.less([*new.values, *given.values]).values
    ]
    for name, value in given.values.items():
        if name in REPEATED and isinstance(old[name], list) and isinstance(value, list):
            dropped += [Setting(name, each) for each in old[name] if each not in value]
    return [_in_a_row("Kept", kept), _in_a_row("Dropped", dropped)]


def foreseen(results: Results, entries: Sequence[Entry]) -> list[str]:
    """What these decisions would do."""
    if not entries:
        return ["There is nothing to settle."]
    lines, undecided = [], set(results.table.index[np.isnan(results.competition.fixed)])
    for decision in Decision:
        if papers := [entry.paper for entry in entries if entry.decision is decision]:
            lines.append(f"This will {decision} {count_of(len(papers), 'paper')}: {named(papers)}.")
    left = len(undecided.difference(entry.paper for entry in entries))
    if "track" in results.competition.papers:
        lines.insert(0, "This is for all tracks, whichever is in view.")
    return [*lines, f"That leaves {left or 'none'} undecided. One undo takes it all back."]


def _differing(earlier: Reviews, later: Reviews) -> pd.DataFrame:
    """The old and the new score of each review that is not the same in both."""
    old, new = (
        each.to_frame().set_index(["paper", "reviewer"])["score"] for each in (earlier, later)
    )
    both = pd.concat({"old": old, "new": new}, axis=1)
    return both[both["old"] != both["new"]]


@dataclass(frozen=True, eq=False)
class Changes:
    before: Results | None
    after: Results

    @cached_property
    def _reviews(self) -> pd.DataFrame | None:
        if not self.before or self.before.fit is self.after.fit:
            return None
        return _differing(self.before.reviews, self.after.reviews)

    @cached_property
    def _lists(self) -> tuple[pd.Index, pd.Index] | None:
        if not (self.before and self.before.competition.pools and self.after.competition.pools):
            return None
        return self.before.listed, self.after.listed

    def lines(self) -> list[str]:
        lines, after = [], self.after
        if self._reviews is not None and len(self._reviews):
            new, gone = self._reviews.isna().sum()
            counts = {"new": new, "changed": len(self._reviews) - new - gone, "gone": gone}
            told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
            lines.append(f"Reviews since the last fit: {told}.")
        entries = after.round.entries[len(self.before.round.entries) :] if self.before else []
        standing = in_force(after.round.entries)
        if undone := list(dict.fromkeys(entry.paper for entry in entries if entry.undoes)):
            lines.append(f"Back one step: {named(undone)}.")
        for decision in Decision:
            own = dict.fromkeys(entry.paper for entry in entries if entry.decision is decision)
            holding = (p for p in own if standing.get(p, Decision.REOPEN) is decision)
            if papers := list(own if decision is Decision.NOTE else holding):
                lines.append(f"{decision.done.capitalize()}: {named(papers)}.")
        if entries and all(entry.decision is Decision.NOTE for entry in entries):
            return lines
        if self._lists:
            old, new = self._lists
            moves = {"Onto the list": new.difference(old), "Off the list": old.difference(new)}
            moved = [f"{label}: {named(list(own))}." for label, own in moves.items() if len(own)]
            lines += moved or ["The list is as it was."]
            lines += waitlist(after) if entries else []
        if self._reviews is not None and (other := after.other_entrants()):
            lines.append(other.worded(Edge.PAGE))
        return lines

    def left(self) -> list[str]:
        """In each pool in which something was just decided."""
        after, start = self.after, len(self.before.round.entries) if self.before else -1
        touched = after.competition.papers.index.isin(
            [e.paper for e in after.round.entries[start:] if e.decision is not Decision.NOTE]
        )
        pools = [pool for pool in after.competition.pools if touched[pool.listed].any()]
        lines = [_left(after, pool) for pool in pools]
        if len(pools) > MOST_POOLS:
            lines = [f"Undecided: {count_of(np.isnan(after.competition.fixed).sum(), 'paper')}."]
        return [*lines, FINAL] if after.is_final else lines

    @cached_property
    def notices(self) -> list[Notice]:
        if not (self.before and self._lists):
            return []
        before, after, (old, new) = self.before, self.after, self._lists
        noticed = self._against_decisions(before) if self._reviews is not None else []
        unnamed = (after.competition.decided == "") & ~after.selection.displaced
        lost = old.difference(new).intersection(unnamed.index[unnamed])
        if before.round.draw and len(lost := lost[before.competition.decided[lost] == ""]):
            noticed.append(notices.LOST_AWARDS(papers=list(lost)))
        return noticed

    def _against_decisions(self, before: Results) -> list[Notice]:
        """Decided papers that the new fit has carried across the cut."""
        assert self._reviews is not None
        after, noticed = self.after, []
        decided, touched = (
            after.competition.decided,
            set(self._reviews.index.get_level_values("paper")),
        )
        then, now = (each.ranking.standing["rank"] for each in (before, after))
        was_in, is_in = before.by_the_reviews(), after.by_the_reviews()
        for decision, crossed, moved, sign in (
            (Decision.ACCEPT, was_in.difference(is_in), "fallen", 1),
            (Decision.REJECT, is_in.difference(was_in), "risen", -1),
        ):
            for paper in crossed.intersection(decided.index[decided == decision.state]):
                ranks = {"then": then.get(paper, np.nan), "now": now.get(paper, np.nan)}
                if sign * (ranks["now"] - ranks["then"]) > (
                    0 if paper in touched else FAR * len(now)
                ):
                    noticed.append(
                        notices.MOVED(paper=paper, done=decision.done, moved=moved, **ranks)
                    )
        return noticed

    def new_notices(self) -> list[Notice]:
        known = self.before.notices if self.before else []
        return [notice for notice in self.after.notices if notice not in known]


def _left(results: Results, pool: Pool) -> str:
    whose = "" if pool.track is None else f"Track {pool.track}: "
    undecided = count_of(len(pool.members), "undecided paper")
    if pool.budget is not None:
        return f"{whose}{sums(results, [pool])}."
    if pool.places is None:
        return f"{whose}{len(pool.accepted):,} accepted, and {undecided}."
    left = pool.places - len(pool.accepted)
    return f"{whose}{left:,} of {count_of(pool.places, 'place')} left, for {undecided}."
