"""What can be decided of a paper."""

import re
from enum import StrEnum
from typing import Self

_VERB = re.compile(r"(accept|reject)(ed)?\b(\W+(as|for)( an?)?\b)?", re.IGNORECASE)


class Decision(StrEnum):
    """Its value is what one types. `state` is for the column `decided`, and `done` for prose."""

    state: str
    done: str

    ACCEPT = "accept", "accept", "accepted"
    REJECT = "reject", "reject", "rejected"
    WAITLIST = "waitlist", "waitlisted", "waitlisted"
    WITHDRAW = "withdraw", "withdrawn", "withdrawn"
    REOPEN = "reopen", "", "reopened"
    NOTE = "note", "", "noted"  # which leaves the paper as it is

    def __new__(cls, value: str, state: str = "", done: str = "") -> Self:
        decision = str.__new__(cls, value)
        decision._value_, decision.state, decision.done = value, state, done
        return decision


_WORDS = {word: each for each in Decision for word in (each.value, each.state, each.done) if word}


def decision_named(word: str) -> Decision | None:
    return _WORDS.get(word.strip().casefold())


def kind_in(name: str) -> str:
    """`Oral`, in `Accept (Oral)`, `Accepted as Oral` or `Oral`."""
    if not (verb := _VERB.match(name)):
        return name
    kind = name[verb.end() :].lstrip(" -–—:,")
    return kind[1:-1] if re.fullmatch(r"\([^()]*\)", kind) else kind
