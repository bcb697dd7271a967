"""Each paper's one reason for being on the list or off it."""

from enum import Enum

import numpy as np

from ..reviews.decision import Decision
from ..support import BoolArray, IntArray
from .reserves import freed
from .selection import Selection, Turns


class Reason(Enum):
    """A label for a table, and a sentence. Neither tells of any other paper."""

    ACCEPTED = "accepted", "It was accepted by the committee."
    REJECTED = "rejected", "It was rejected by the committee."
    WITHDRAWN = "withdrawn", "It was withdrawn."
    WAITING = "waitlisted", "It is on the waitlist."
    OFFERED = "proposed", "It is on the waitlist, and is proposed now that there is room for it."
    PASSED_OVER = (
        "waitlisted",
        "It is on the waitlist, and was passed over since it asks for more than has come free.",
    )
    UNRANKED = "", "It is not on the list, since it has no review."

    BY_RANK = "by rank", "It is on the list by its rank."
    BY_LOT = "by lot", "It is on the list since it won the draw."
    RESERVE = "as a reserve", "It is on the list as a reserve, now that there is room for it."
    LEFTOVER = (
        "leftover money",
        "It is on the list not for its rank, but since it fitted in the money that better papers "
        "were too costly to use.",
    )
    TIED_IN = "tied", "It is tied at the cut, and is on the list only by the order of the ids."

    OUTRANKED = "by rank", "It is not on the list, since the places go to papers that rank higher."
    LOST = "by lot", "It is not on the list, since it lost the draw."
    LATE = "after the draw", "It is not on the list, since it came after the draw and so goes last."
    TIED_OUT = "tied", "It is tied at the cut, and is not on the list until the committee decides."
    BELOW_THRESHOLD = "threshold", "It is not on the list, since it does not pass the threshold."
    TOO_COSTLY = (
        "did not fit",
        "It is not on the list, since it asks for more than the money that is left for it.",
    )
    TOO_WEAK = (
        "far below the cut",
        "It is not on the list. Money was left over, but that goes to no paper that is clearly "
        "below the cut.",
    )
    OVERTAKEN = (
        "gave way",
        "It is not on the list, since the committee has given the room that it needs to others.",
    )
    DISPLACED = (
        "award lost",
        "It is not on the list. It had an award, which acceptances of others or a smaller limit "
        "have taken.",
    )

    def __init__(self, label: str, sentence: str) -> None:
        self.label, self.sentence = label, sentence


OF_DECISIONS = {
    Decision.ACCEPT: Reason.ACCEPTED,
    Decision.REJECT: Reason.REJECTED,
    Decision.WAITLIST: Reason.WAITING,
    Decision.WITHDRAW: Reason.WITHDRAWN,
}


def reasons(selection: Selection) -> np.ndarray:
    """A `Reason` for each paper. Later lines overrule earlier ones."""
    competition = selection.competition
    why = np.full(len(selection.is_in), Reason.UNRANKED)
    listed = why[: len(competition.papers)]
    for pool in competition.pools:
        why[pool.field] = Reason.BELOW_THRESHOLD
    for turns in selection.turns:
        _of_the_rule(why, turns, selection.is_in)
    listed[selection.from_leftovers] = Reason.LEFTOVER
    listed[selection.tied & selection.selected] = Reason.TIED_IN
    listed[selection.tied & ~selection.selected] = Reason.TIED_OUT
    listed[selection.displaced] = Reason.DISPLACED
    for decision, reason in OF_DECISIONS.items():
        listed[competition.decided == decision.state] = reason
    for turns in selection.turns:
        why[_passed_over(turns, selection)] = Reason.PASSED_OVER
    listed[selection.offered] = Reason.OFFERED
    return listed


def _of_the_rule(why: np.ndarray, turns: Turns, is_in: BoolArray) -> None:
    pool, lottery = turns.pool, turns.lottery
    order = turns.order[np.isin(turns.order, pool.members)]
    inside, outside = order[is_in[order]], order[~is_in[order]]
    why[inside] = Reason.BY_RANK
    why[outside] = Reason.OUTRANKED if pool.cost is None else Reason.TOO_COSTLY
    if lottery:
        why[np.intersect1d(outside, lottery.order[lottery.n_drawn :])] = Reason.LATE
        lots = lottery.contestants
        why[np.intersect1d(inside, lots)] = Reason.BY_LOT
        why[inside[~lottery.winners[inside]]] = Reason.RESERVE
        why[np.intersect1d(outside, lots[lottery.first_chance[lots] > 0])] = Reason.LOST
    elif (pool.fixed[pool.listed] == 1).any():
        competing = turns.order[pool.reopened(pool.fixed == 1).down(turns.order)]
        why[np.intersect1d(outside, competing)] = Reason.OVERTAKEN
    if pool.weak is not None:
        # Awards are held, so under a lottery only what is free now is left for a paper.
        spent = np.cumsum(pool.price[order] * is_in[order])
        fits = pool.price[order] <= pool.left - (spent[-1:] if lottery else spent)
        barred = order[fits & pool.weak[order] & ~is_in[order]]
        why[barred] = Reason.BELOW_THRESHOLD if turns.has_threshold else Reason.TOO_WEAK


def _passed_over(turns: Turns, selection: Selection) -> IntArray:
    """Those waiting who do not fit, although money has come free."""
    pool, is_in = turns.pool, selection.is_in
    queue = turns.order[selection.waiting[turns.order]]
    if pool.cost is None or not len(queue):
        return queue[:0]
    free = (pool.budget or 0) - pool.cost[pool.listed[is_in[pool.listed]]].sum()
    reached = np.cumsum(is_in[queue][::-1])[::-1] > 0
    reached |= freed(pool, selection.steps) > 0 and not is_in[queue].any()
    return queue[reached & ~is_in[queue] & (pool.cost[queue] > free)]
