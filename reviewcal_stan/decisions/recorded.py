"""What a round's decisions come to."""

from collections.abc import Sequence
from typing import NamedTuple

from ..reviews.decision import Decision
from .round import Entry


class Step(NamedTuple):
    at: int  # how many entries came before its action
    paper: str
    decision: Decision


def steps_of(entries: Sequence[Entry]) -> list[Step]:
    """Those that count, in the order in which they were added.

    An entry from another copy does not if its paper had a later one already. After a reopening, it
    is as if that paper had never been decided.
    """
    latest: dict[str, str] = {}
    steps: dict[str, dict[int, Step]] = {}
    start = 0
    for at, (time, paper, decision, *_) in enumerate(entries):
        if time != entries[start].time:
            start = at
        if time >= latest.get(paper, ""):
            latest[paper] = time
            steps.setdefault(paper, {})[start] = Step(start, paper, decision)
            if decision is Decision.REOPEN:
                del steps[paper]
    return sorted(step for own in steps.values() for step in own.values())


def in_force(entries: Sequence[Entry]) -> dict[str, Decision]:
    return {step.paper: step.decision for step in steps_of(entries)}
