"""What can be decided of a paper."""

from enum import StrEnum
from typing import Self


class Decision(StrEnum):
    """Its value is what one types. `state` is for the column `decided`, and `done` for prose."""

    state: str
    done: str

    ACCEPT = "accept", "accept", "accepted"
    REJECT = "reject", "reject", "rejected"
    WITHDRAW = "withdraw", "withdrawn", "withdrawn"
    REOPEN = "reopen", "", "reopened"

    def __new__(cls, value: str, state: str = "", done: str = "") -> Self:
        decision = str.__new__(cls, value)
        decision._value_, decision.state, decision.done = value, state, done
        return decision

    @property
    def label(self) -> str:
        """On a button, whose key is its first letter."""
        return "Undo" if self is Decision.REOPEN else self.capitalize()


_WORDS = {word: each for each in Decision for word in (each.value, each.state, each.done) if word}


def decision_named(word: str) -> Decision | None:
    return _WORDS.get(word.strip().casefold())
