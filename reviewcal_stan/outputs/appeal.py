"""One paper's result in a few plain sentences, with which a chair can answer an appeal."""

import pandas as pd

from ..decisions.ids import as_listed
from ..decisions.pools import Pool
from ..decisions.results import Results
from ..reviews.decision import Decision, decision_named
from ..support import InputError, count_of, listing
from . import sentences


def appeal(results: Results, paper: str) -> list[str]:
    """They name no reviewer, and give no single reviewer's bias."""
    fit, reviews, papers = results.fit, results.reviews, results.table
    if (paper := as_listed(papers.index, paper)) not in papers.index:
        raise InputError(
            f'There is no paper "{paper}". The ids are like {listing(papers.index, 3)}.'
        )
    row = papers.loc[paper]
    name = f"Paper {paper}" + (f' ("{row["title"]}")' if row.get("title") else "")
    if not row["n_reviews"]:
        return [f"{name} has no review, so it was not ranked.", *_decided(row)]
    scale, digits = reviews.scale, sentences.digits_of(reviews)
    move = sentences.moves(fit).loc[paper]
    lines = [
        f"{name} had {count_of(row['n_reviews'], 'review')}: "
        f"{sentences.raw_scores(reviews)[paper]}, on a scale of {scale.low:g} to {scale.high:g} "
        f"where {'lower' if scale.lower_is_better else 'higher'} is better. The plain average is "
        f"{move['raw_mean']:.{digits}f}."
    ]
    leaning = "harsher" if scale.sign * move["bias"] > 0 else "more generous"
    reasons = {
        "bias": f"because its reviewers were {leaning} than most",
        "weighting": f"for {sentences.weighting(fit)}",
        "shrinkage": "towards the average, because a few reviews are a small sample",
    }
    steps = [f"{move[n]:+.{digits}f} {why}" for n, why in reasons.items() if abs(move[n]) > 0]
    if steps:
        lines.append(f"That was adjusted by {'; '.join(steps)}.")
    where = f"{row['rank']:,} of {reviews.n_papers:,}"
    if row.get("track"):
        peers = int(((papers["track"] == row["track"]) & (papers["n_reviews"] > 0)).sum())
        where += f", and {row['track_rank']:,} of {peers:,} in track {row['track']}"
    lines.append(
        f"Its calibrated score is {move['quality']:.{digits}f}, which ranks it {where}. "
        f"By plain averages it would rank {row['raw_rank']:,}."
    )
    if not fit.is_point:
        lines.append(
            f"Other reviewers might have seen it differently: its overall rank is probably (90%) "
            f"between {row['rank_low']:,} and {row['rank_high']:,}."
        )
    return [
        *lines,
        *_outcome(results, row),
        *_decided(row),
        *filter(None, [fit.failure]),
    ]


def _decided(row: pd.Series) -> list[str]:
    if not (decision := decision_named(row.get("decided", ""))):
        return []
    return [
        f"It was {decision.done}{'' if decision is Decision.WITHDRAW else ' by the committee'}."
    ]


def _outcome(results: Results, row: pd.Series) -> list[str]:
    at = results.table.index.get_loc(row.name)
    pool = next((pool for pool in results.competition.pools if at in pool.listed), None)
    lines = [] if pool is None else [_rule(results, pool)]
    if (draw := results.selection.draw.loc[row.name])["draw"] in ("won", "lost"):
        lines.append(
            f"It was too close to the line to call, so it entered the lottery, with a chance of "
            f"{sentences.percent(draw['odds'])} at the time. It {draw['draw']} the draw."
        )
    if pool is None or row.get("decided"):
        return lines
    lines.append(f"It is {'on' if row['selected'] else 'not on'} the list of those selected.")
    if results.selection.displaced[at]:
        lines.append("It had an award, which acceptances of others or a smaller budget have taken.")
    elif results.selection.too_weak[at]:
        lines.append(
            "Money was left over, but that goes to no paper that is clearly below the cut."
        )
    elif results.selection.from_leftovers[at]:
        lines.append(
            f"That is not for its rank. It asked for only {sentences.money(row['cost'])}, which "
            "fitted in the money that better papers were too costly to use."
        )
    elif "cost" in row and not row["selected"]:
        lines.append(
            f"It asked for {sentences.money(row['cost'])}, which had to fit in what was left at "
            "its turn."
        )
    elif draw["draw"] == "lost" and row["selected"]:
        lines.append("It came on as a reserve, after others withdrew or were rejected.")
    if pool.places == len(pool.accepted):
        lines.append("The committee has given all the places to other papers.")
    elif results.has_probabilities:
        given = "the reviews"
        if len(pool.members) < len(pool.field):
            given += " and the decisions on other papers"
        event = "the rule would select it if all qualities were known"
        lines.append(
            f"Given {given}, the chance that {event if 'cost' in row else 'it deserves to be'} "
            f"is {sentences.percent(row['p_accept'])}."
        )
    return lines


def _rule(results: Results, pool: Pool) -> str:
    """With where the cut fell, which tells of no particular paper."""
    terms = sentences.rule(results, pool.places, pool.budget)
    text = f"The rule{'' if pool.track is None else f' for track {pool.track}'} is {terms}."
    order = results.ranking.order_in(pool)
    if pool.is_limited and 0 < (reach := pool.reach(order)) < len(order):
        quality = sentences.shown(results.table["quality"].iloc[order[reach - 1]], results.reviews)
        text += f" Among undecided papers, the cut falls at a calibrated score of about {quality}."
    return text
