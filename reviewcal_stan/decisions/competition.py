"""A round's rule and decisions, checked against the reviews: who competes, and for what."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from ..readers.tables.money import is_amount, parse_amounts
from ..reviews import Scale
from ..reviews.decision import Decision
from ..reviews.table import Reviews
from ..support import (
    BoolArray,
    FloatArray,
    InputError,
    IntArray,
    Notice,
    Setting,
    ends,
    listing,
    stop,
)
from . import notices
from .amounts import PerTrack, by_track, column_of, places_in
from .details import Details
from .funding import total
from .pools import Pool
from .recorded import Step, steps_of
from .round import Round
from .settings import Settings

DISCUSS = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class Competition:
    """It needs no fit. `Ranking` adds what a fit says, and `Selection` who is on the list."""

    settings: Settings
    details: Details
    papers: pd.DataFrame  # `Reviews.papers` with the details; `cost` too, under a budget
    steps: list[Step]
    decided: pd.Series  # each paper's `Decision.state`
    pools: list[Pool]  # empty when there is no rule
    discuss: tuple[float, float]
    notices: list[Notice]

    @cached_property
    def fixed(self) -> FloatArray:
        """1 or 0 for the papers already decided, NaN for the rest."""
        return np.where(self.decided == "", np.nan, self.decided == Decision.ACCEPT.state)

    @cached_property
    def decided_as(self) -> pd.Series:
        """The name of each paper's decision, as it was given."""
        names = {step.paper: step.name for step in self.steps}
        names |= dict.fromkeys(self.details.gone, "")
        return pd.Series(names, dtype=str).reindex(self.papers.index, fill_value="")

    def without(self, hidden: BoolArray) -> Self:
        """As if these papers had not been submitted."""
        gone = set(self.papers.index[hidden])
        steps = [step for step in self.steps if step.paper not in gone]
        rest = replace(self, steps=steps, decided=self.decided.mask(hidden, ""))
        pools, accept = [], Setting("accept")
        for pool in self.pools:
            listed, field = (own[~hidden[own]] for own in (pool.listed, pool.field))
            fewer = replace(pool, listed=listed, field=field, fixed=rest.fixed)
            if pool.places is not None and len(listed) < len(pool.listed):
                given = by_track(
                    accept, self.settings["accept"], self.papers, np.zeros_like(hidden)
                )
                places = places_in(given[pool.track], len(field), accept)
                fewer = replace(fewer, places=max(places, len(fewer.accepted)))
            pools.append(fewer)
        return replace(rest, pools=pools)

    @classmethod
    def of(cls, reviews: Reviews, round: Round, earlier: Self | None = None) -> Self:
        """`earlier` is of the same reviews and settings, and lends its costs."""
        settings, papers = round.settings, reviews.papers.copy()
        details = Details.of(settings["details"], papers.index, settings["status"])
        for name, cells in details.known.items():
            given = pd.Series(cells, dtype=object).reindex(papers.index)
            papers[name] = given.fillna(papers.get(name, "")).astype(str)
        columns = dict(reviews.source.amounts)
        columns |= {name: columns.get(name, {}) | own for name, own in details.columns.items()}
        steps = steps_of(round.entries)
        decided, noticed = _decided(steps, papers.index, details.gone)
        discuss = _discuss_range(settings["discuss"])
        competition = cls(
            settings, details, papers, steps, decided, [], discuss, details.notices + noticed
        )
        listed = np.arange(len(papers))
        field = listed[(listed < reviews.n_papers) & ~papers.index.isin(details.gone)]
        everyone = Pool(None, listed, field, competition.fixed)
        if settings["threshold"] is not None:
            everyone = replace(everyone, least=_least(settings["threshold"], reviews.scale))
        if settings["cost"] is not None:
            if earlier:
                papers["cost"] = earlier.papers["cost"]
            else:
                papers["cost"] = _costs(competition, everyone, settings["cost"], columns)
            pools = _budgeted(
                competition, replace(everyone, cost=papers["cost"].to_numpy()), columns
            )
        elif settings["accept"] is not None:
            pools = _with_places(competition, everyone, round)
        else:
            pools = [] if settings["threshold"] is None else [everyone]
        return replace(competition, pools=pools)._checked()

    def _checked(self) -> Self:
        """That the rule has room for the papers that are already accepted."""
        ids, outside = self.papers.index, self.fixed == 1
        for pool in self.pools:
            outside[pool.listed] = False
            whose = "" if pool.track is None else f" in track {pool.track}"
            if pool.places is not None and len(pool.accepted) > pool.places:
                raise stop(
                    "The decisions accept {count:#paper}{whose}, for {places:#place}. Raise "
                    "{--accept}, which counts those papers too, or take an acceptance back.",
                    count=len(pool.accepted),
                    whose=whose,
                    places=pool.places,
                )
            needed = _needing_costs(self, pool)
            if pool.cost is not None and len(missing := ids[needed[np.isnan(pool.cost[needed])]]):
                raise stop(
                    "There is no amount for {count:#paper} in {--cost}: {papers:8}. Fill them in.",
                    count=len(missing),
                    papers=sorted(missing),
                )
            spent = 0 if pool.cost is None else total(pool.cost[pool.accepted])
            if (short := total([spent, -(pool.budget or 0)])) > 0:
                raise stop(
                    "The budget{whose} is {short:,.2f} short of what the decisions accept. Raise "
                    "{--budget}, which pays for those papers too, or take an acceptance back.",
                    whose=whose,
                    short=short,
                )
        if self.pools and outside.any():
            raise InputError(
                f'The paper "{ids[outside][0]}" cannot be accepted, since it is in none of the '
                "tracks that have places or money. Give its track some."
            )
        return self


def _decided(
    steps: list[Step], papers: pd.Index, gone: list[str]
) -> tuple[pd.Series, list[Notice]]:
    said = {step.paper: step.decision for step in steps}
    if both := [paper for paper in gone if said.get(paper) is Decision.ACCEPT]:
        raise InputError(
            f'The paper "{both[0]}" cannot be accepted, since the details have it as withdrawn. '
            "Mend the one or the other."
        )
    states = {
        paper: each.state for paper, each in (said | dict.fromkeys(gone, Decision.WITHDRAW)).items()
    }
    lost = [p for p in sorted(said) if p not in papers and said[p] is not Decision.WITHDRAW]
    decided = pd.Series(states, dtype=str).reindex(papers, fill_value="")
    return decided, [notices.NO_LONGER_LISTED(papers=lost)] if lost else []


def _needing_costs(competition: Competition, pool: Pool) -> IntArray:
    waiting = (competition.decided == Decision.WAITLIST.state).to_numpy()
    open = pool.field if competition.settings["lottery"] else pool.reopened(waiting).members
    return np.union1d(open, pool.accepted)


def _least(threshold: float, scale: Scale) -> float:
    margin = (
        scale.span / 2 * (scale.origin == "assumed")
    )  # the scores may not have filled the scale
    with contextlib.suppress(TypeError, ValueError):
        if scale.low - margin <= float(threshold) <= scale.high + margin:
            return scale.sign * float(threshold)
    raise stop(
        "{--threshold} must be a score, not {given}. The scale is {scale}.",
        given=str(threshold),
        scale=scale,
    )


def _tracks(
    name: str, given: PerTrack, competition: Competition, everyone: Pool
) -> Iterator[tuple[Pool, object, Setting]]:
    """Each pool, with its figure as given and a label for messages."""
    competing = np.isin(everyone.listed, everyone.field)
    for track, amount in by_track(Setting(name), given, competition.papers, competing).items():
        if track is None:
            yield everyone, amount, Setting(name, amount)
        else:
            listed = np.flatnonzero(competition.papers["track"] == track)
            pool = replace(everyone, track=track, listed=listed, field=listed[competing[listed]])
            yield pool, amount, Setting(name, {track: amount})


def _with_places(competition: Competition, everyone: Pool, round: Round) -> list[Pool]:
    """Once lots are drawn, a share stays the count that it was, however many papers come or go."""
    pools, accept = [], competition.settings["accept"]
    terms = round.terms[-1][1] if round.terms else []
    drawn = {own["track"]: own["quota"] for own in terms if own["accept"] == accept}
    for pool, amount, label in _tracks("accept", accept, competition, everyone):
        places = drawn.get(pool.track, places_in(amount, len(pool.field), label))
        eligible = len(np.union1d(pool.field, pool.accepted))
        if places > eligible and pool.least is None and pool.track not in drawn:
            raise stop(
                "{label} gives {places:#place}, but only {count:#paper} can take one. Lower "
                "{--accept}.",
                label=label,
                places=places,
                count=eligible,
            )
        if isinstance(amount, str) and "." in amount and "%" not in amount:
            competition.notices.append(
                notices.SCORE_AS_PLACES(given=amount, places=places, score=float(amount))
            )
        pools.append(replace(pool, places=places))
    if not any(pool.places for pool in pools):
        raise stop(
            "{--accept:{accept}} gives no place at all. Accept at least one paper.", accept=accept
        )
    return pools


def _costs(
    competition: Competition, everyone: Pool, name: str, columns: dict[str, dict[str, str]]
) -> pd.Series:
    ids = set(competition.papers.index[_needing_costs(competition, everyone)])
    relevant = {
        h: {p: t for p, t in texts.items() if p in ids or is_amount(t)}
        for h, texts in columns.items()
    }
    if (costs := column_of(str(name), relevant)) is None:
        raise stop(
            "{--cost}: there is no column {name!q} with one amount for each paper. {add} it with "
            "{--details:FILE}.",
            name=str(name),
            add=f"Choose from {listing(columns)}, or add" if columns else "Add",
        )
    return pd.Series(costs, dtype=float).reindex(competition.papers.index)


def _budgeted(
    competition: Competition, everyone: Pool, columns: dict[str, dict[str, str]]
) -> list[Pool]:
    given = competition.settings["budget"]
    if isinstance(given, str) and given in columns:
        given = _budgets_in(competition.papers, given, columns)
    pools = []
    for pool, amount, _ in _tracks("budget", given, competition, everyone):
        text = (
            amount
            if isinstance(amount, str)
            else f"{amount:.4f}"
            if isinstance(amount, Real)
            else ""
        )
        label = "The budget" if pool.track is None else f"The budget of track {pool.track}"
        pools.append(replace(pool, budget=parse_amounts({label: text}, str)[label]))
    return pools


def _budgets_in(papers: pd.DataFrame, name: str, columns: dict[str, dict[str, str]]) -> PerTrack:
    """From a column that repeats each track's budget beside its papers."""
    amounts = pd.Series(column_of(name, columns)).reindex(papers.index).dropna()
    own = amounts.groupby(papers["track"] if "track" in papers else np.zeros(len(amounts)))
    if (own.nunique() > 1).any():
        raise stop(
            "{--budget}: the column {name!q} must have one amount for each track. Name the tracks' "
            "column with {--track}, or give the amounts.",
            name=name,
        )
    return own.first().to_dict() if "track" in papers else float(amounts.iloc[0])


def _discuss_range(discuss: str | list[float] | None) -> tuple[float, float]:
    low, high = DISCUSS if discuss is None else ends(discuss)
    if 0 <= low <= high <= 1:
        return low, high
    raise stop(
        "{--discuss:{given}} must be two probabilities, low first, as in 0.1:0.9.", given=discuss
    )
