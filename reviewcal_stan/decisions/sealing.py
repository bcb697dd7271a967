"""A draw as a round keeps it: by the papers' ids, so that no refit can move it.

A pool's terms are its `quota` or `budget` and `costs`; who is `clearly_below` the cut; the papers
that came `later`, and go last; those of its order that are `absent` now; and `others` outside it.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..support import IntArray, Text, text
from .competition import Competition
from .funding import NEVER
from .lottery import FundingLine, Lottery
from .pools import Pool
from .ranking import Ranking
from .round import Act, Round
from .settings import Settings

Record = dict[str, Any]
SEED_DIGITS = 12  # of the reviews' hash, in hexadecimal
ORDER = ("above", "drawn", "below")


def against_the_draw(round: Round, settings: Settings, tracks: Iterable[str | None]) -> Text | None:
    """Why the round's draw cannot serve these settings, which give pools for these tracks."""
    if not (draw := round.draw):
        return None
    if not settings["lottery"]:
        return text("doing without it")
    if settings["lottery_seed"] not in (None, draw["seed"]):
        return text("another seed")
    if (None in tracks) != any(own["track"] is None for own in draw["draws"]):
        return text("a change between one pool and a pool for each track")
    return None


def sealed(round: Round, competition: Competition, ranking: Ranking) -> Round:
    """With a draw, if it needs one, and with today's terms."""
    if not round.draw:
        return round.plus(Act.DRAW, _drawn(round, competition, ranking)) if ranking.lines else round
    first, last = ({own["track"]: own for own in round.terms[at][1]} for at in (0, -1))
    terms = [
        _terms(pool, competition, ranking, _order(first.get(pool.track)), last.get(pool.track))
        for pool in competition.pools
    ]
    if all(own.items() <= last.get(own["track"], {}).items() for own in terms) and len(
        terms
    ) == len(last):
        return round
    return round.plus(Act.TERMS, terms)


def _order(draw: Record | None) -> list[str]:
    return [paper for part in ORDER for paper in (draw or {}).get(part, ())]


def _drawn(round: Round, competition: Competition, ranking: Ranking) -> Record:
    fit, seed = ranking.fit, round.settings["lottery_seed"]
    seed = int(fit.reviews.fingerprint[:SEED_DIGITS], 16) if seed is None else seed
    draws = []
    for line in ranking.lines:
        pool = next(pool for pool in competition.pools if pool.track == line.pool.track)
        draw = _record(line, line.draw(seed), competition.papers.index)
        draws.append(draw | _terms(pool, competition, ranking, _order(draw), None))
    return {
        "seed": seed,
        "fit_seed": fit.provenance.seed,
        "numpy": np.__version__,
        "draws": draws,
        "time": round.now() if round.is_kept else None,
        "reviews_sha256": fit.reviews.fingerprint,
    }


def _record(line: FundingLine, lottery: Lottery, ids: pd.Index) -> Record:
    return {
        "track": line.pool.track,
        "funding_line": line.rank,
        "entrants": len(lottery.contestants),
        "places": int(lottery.winners[lottery.contestants].sum()),
        "above": ids[line.above].tolist(),
        "entrant_ids": ids[line.entrants].tolist(),
        "drawn": ids[lottery.order[lottery.lots]].tolist(),
        "below": ids[line.below].tolist(),
        "awards": ids[lottery.winners].tolist(),
    }


def _terms(
    pool: Pool, competition: Competition, ranking: Ranking, order: list[str], last: Record | None
) -> Record:
    """Who may gain an award is settled as papers join the order, and again if the rule changes."""
    ids, settings = competition.papers.index, competition.settings
    known = {*order, *(later := last["later"] if last else [])}
    passing = ids[ranking.by_rank(ranking.passing(pool, pool.field))].tolist()
    newcomers = [paper for paper in passing if paper not in known]
    competing = known.union(newcomers).intersection(ids[pool.field])
    rule = {
        "quota": pool.places,
        "budget": pool.budget,
        "threshold": settings["threshold"],
        "accept": settings["accept"],
    }
    if pool.least is None:
        weak, median = set() if pool.weak is None else set(ids[pool.weak]), pool.median_cost
    else:
        weak, median = competing.difference(passing), None
    if last and rule.items() <= last.items():
        weak, median = (
            weak.intersection(newcomers).union(last["clearly_below"]),
            last["median_cost"],
        )
    terms = {"track": pool.track} | rule | {"clearly_below": sorted(weak), "median_cost": median}
    terms |= {"later": later + newcomers, "absent": sorted(known - competing)}
    terms["others"] = sorted(set(ids[pool.listed]) - competing)
    if pool.cost is not None:
        terms["costs"] = pd.Series(pool.cost, ids).iloc[pool.listed].dropna().to_dict()
    return terms


def lotteries_of(round: Round, papers: pd.Index) -> tuple[pd.Index, list[Lottery]]:
    """One for each of today's pools. They number the papers, and then any that have since gone."""
    if not round.draw:
        return papers, []
    (since, draws), *changes = round.terms
    named = (
        paper
        for _, terms in round.terms
        for own in terms
        for paper in (*_order(own), *own["later"], *own["others"])
    )
    ids = papers.append(pd.Index(sorted(set(named).difference(papers)), dtype=str))
    lotteries = []
    for today in round.terms[-1][1]:
        track = today["track"]
        draw = next((own for own in draws if own["track"] == track), {})
        later = [(at, own) for at, terms in changes for own in terms if own["track"] == track]
        order = _order(draw)
        lotteries.append(
            Lottery(
                _pool(track, draw, order, ids),
                _numbers(order + today["later"], ids),
                len(draw.get("above", ())),
                len(draw.get("drawn", ())),
                len(order),
                ids.isin(draw.get("awards", ())),
                since,
                tuple((at, _pool(track, own, order, ids)) for at, own in later),
            )
        )
    return ids, lotteries


def _numbers(papers: Iterable[str], ids: pd.Index) -> IntArray:
    return ids.get_indexer(list(papers))


def _pool(track: str | None, terms: Record, order: list[str], ids: pd.Index) -> Pool:
    """With no terms, a track that had no paper at the draw."""
    undecided = np.full(len(ids), np.nan)
    if not terms:
        return Pool(track, _numbers((), ids), _numbers((), ids), undecided, places=0)
    field = np.setdiff1d(_numbers(order + terms["later"], ids), _numbers(terms["absent"], ids))
    return Pool(
        track,
        np.union1d(field, _numbers(terms["others"], ids)),
        field,
        undecided,
        terms["quota"],
        terms["budget"],
        pd.Series(terms["costs"], dtype=float).reindex(ids).to_numpy()
        if "costs" in terms
        else None,
        weak=ids.isin(terms["clearly_below"]),
        median_cost=NEVER if terms["median_cost"] is None else terms["median_cost"],
    )
