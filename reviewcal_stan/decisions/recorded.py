"""What a round's decisions come to."""

from collections.abc import Sequence
from typing import NamedTuple

from ..reviews.decision import Decision
from .round import Entry


class Step(NamedTuple):
    at: int  # how many entries came before its action
    paper: str
    decision: Decision
    name: str
    time: str


def histories(entries: Sequence[Entry]) -> dict[str, list[Step]]:
    """Each paper's steps that have not been taken back, the latest last.

    An entry from another copy does not count if its paper had a later one already.
    """
    latest: dict[str, str] = {}
    steps: dict[str, list[Step]] = {}
    start = 0
    for at, entry in enumerate(entries):
        time, paper, decision = entry[:3]
        if time != entries[start].time:
            start = at
        if decision is Decision.NOTE or time < latest.get(paper, ""):
            continue
        latest[paper] = time
        own = [s for s in steps.get(paper, ()) if s.at != start and s.time != entry.undoes]
        if not entry.undoes or decision is not (own[-1].decision if own else Decision.REOPEN):
            own.append(Step(start, paper, decision, entry.decided_as, time))
        steps[paper] = own
    return {paper: own for paper, own in steps.items() if own}


def steps_of(entries: Sequence[Entry]) -> list[Step]:
    """Those that count, in order. After a reopening, it is as if a paper had never been decided."""
    steps = []
    for own in histories(entries).values():
        for step in reversed(own):
            if step.decision is Decision.REOPEN:
                break
            steps.append(step)
    return sorted(steps)


def in_force(entries: Sequence[Entry]) -> dict[str, Decision]:
    return {step.paper: step.decision for step in steps_of(entries)}


def last_action(entries: Sequence[Entry]) -> list[Step]:
    """What one undo would take back."""
    steps = [own[-1] for own in histories(entries).values()]
    latest = max((step.time for step in steps), default="")
    return [step for step in steps if step.time == latest]
