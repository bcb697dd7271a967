"""Who gets what is freed: first those on the waitlist, and then the others, each in their order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..reviews.decision import Decision
from ..support import BoolArray, IntArray
from .funding import total
from .pools import Pool

Steps = Sequence[tuple[int, int, Decision]]  # the action, the paper's number, and the decision


def in_turn(order: IntArray, waiting: BoolArray) -> IntArray:
    return order[np.argsort(~waiting[order], kind="stable")]


def listed(pool: Pool, order: IntArray, held: BoolArray, waiting: BoolArray) -> BoolArray:
    """Over all papers: those accepted, those who hold an award, and then the reserves who fit."""
    queue = np.concatenate([order[held[order]], in_turn(order[~held[order]], waiting)])
    chosen = np.zeros(len(pool.fixed), bool)
    chosen[queue] = pool.reopened(waiting).down(queue, held[queue])
    chosen[pool.accepted] = True
    return chosen


def freed(pool: Pool, steps: Steps) -> float:
    """The places or money that accepted papers gave up while others waited, and still unclaimed."""
    states: dict[int, Decision] = {}
    own, waiting, gave_up, amount = set(pool.listed.tolist()), set[int](), set[int](), 0.0
    for _, paper, decision in (step for step in steps if step[1] in own):
        price = 1 if pool.cost is None else np.nan_to_num(pool.cost[paper])
        if decision is Decision.ACCEPT and (paper in waiting or paper in gave_up):
            amount = max(total([amount, -price]), 0)
            gave_up.discard(paper)
        elif decision is not Decision.ACCEPT and states.get(paper) is Decision.ACCEPT and waiting:
            amount = total([amount, price])
            gave_up.add(paper)
        states[paper] = decision
        (waiting.add if decision is Decision.WAITLIST else waiting.discard)(paper)
    return amount


def offered(pool: Pool, order: IntArray, steps: Steps, waiting: BoolArray) -> BoolArray:
    """Those waiting whom the rule proposes where nothing is drawn, and so nothing held.

    They get what was freed, and whatever the undecided papers leave.
    """
    held = np.zeros(len(pool.fixed), bool)
    if not (pool.is_limited and waiting[order].any()):
        return held
    if pool.places is None:
        rest = replace(pool, budget=(pool.budget or 0) - freed(pool, steps))
    else:
        rest = replace(pool, places=pool.places - int(freed(pool, steps)))
    held[order] = rest.down(order)
    return listed(pool, order, held, waiting) & waiting
