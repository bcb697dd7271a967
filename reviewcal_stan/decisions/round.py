"""A round of reviewing as a record of events: its settings, its decisions and its draws."""

import contextlib
import getpass
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from ..reviews.decision import Decision
from .settings import Settings


class Act(StrEnum):
    SETTINGS = "settings"  # all of them, and the fingerprint of the reviews that they went with
    DECISION = "decision"
    DRAW = "draw"  # as in decision.json, or None where a draw was given up
    TERMS = "terms"  # the places, money and papers of each pool, where they changed after the draw


class Event(NamedTuple):
    time: str
    login: str
    act: Act
    content: Any


class Entry(NamedTuple):
    """A decision, as a row of the log. Those that were made together have one time."""

    time: str
    paper: str
    decision: Decision
    note: str = ""
    login: str = ""
    decided_as: str = ""  # its name, as it was given
    undoes: str = ""  # the time of the step that it takes back


def as_time(moment: datetime) -> str:
    """In a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def login() -> str:
    with contextlib.suppress(KeyError, OSError, ImportError):  # a container's user may have none
        return getpass.getuser()
    return ""


@dataclass(frozen=True, eq=False)
class Round:
    """Events are only added."""

    events: tuple[Event, ...] = ()
    is_kept: bool = False  # whether what is added will be saved, or is only a what-if

    @cached_property
    def settings(self) -> Settings:
        return Settings(next((each["values"] for each in self._all(Act.SETTINGS)[::-1]), {}))

    @cached_property
    def fingerprints(self) -> list[str]:
        """Of all the reviews that were fitted in it, the latest last."""
        return [each["reviews"] for each in self._all(Act.SETTINGS)]

    @cached_property
    def entries(self) -> list[Entry]:
        return [
            Entry(time, login=who, **own | {"decision": Decision(own["decision"])})
            for time, who, act, own in self.events
            if act is Act.DECISION
        ]

    @cached_property
    def draws(self) -> list[dict[str, Any]]:
        """All that were ever made."""
        return list(filter(None, self._all(Act.DRAW)))

    @cached_property
    def draw(self) -> dict[str, Any] | None:
        """The one in force."""
        return next(iter(self._all(Act.DRAW)[::-1]), None)

    @cached_property
    def terms(self) -> list[tuple[int, list[dict[str, Any]]]]:
        """Of its pools, at the draw and at each change, with how many decisions came before."""
        terms, decisions = [], 0
        for _, _, act, content in self.events:
            if act is Act.DECISION:
                decisions += 1
            elif act is Act.DRAW:
                terms = [(decisions, content["draws"])] if content else []
            elif act is Act.TERMS:
                terms.append((decisions, content))
        return terms

    @property
    def has_begun(self) -> bool:
        """Whether it holds anything that could not simply be made again."""
        return bool(self.entries or self.draws)

    def _all(self, act: Act) -> list[Any]:
        return [event.content for event in self.events if event.act is act]

    def now(self) -> str:
        """Later than any event, even if another copy's clock was ahead."""
        times = [datetime.now(UTC)]
        if self.events:
            last = max(event.time for event in self.events)
            times.append(datetime.fromisoformat(last) + timedelta(milliseconds=1))
        return as_time(max(times))

    def plus(self, act: Act, content: Any) -> Self:
        return replace(self, events=(*self.events, Event(self.now(), login(), act, content)))

    def under(self, settings: Settings, fingerprint: str) -> Self:
        if settings == self.settings and self.fingerprints[-1:] == [fingerprint]:
            return self
        return self.plus(Act.SETTINGS, {"values": settings.values, "reviews": fingerprint})

    def deciding(self, entries: Iterable[Entry]) -> Self:
        """An entry with no time is made now, by this user."""
        now, user, events = self.now(), login(), list(self.events)
        for entry in entries:
            content = {name: str(value) for name, value in entry._asdict().items() if value}
            time, who = content.pop("time", now), content.pop("login", "")
            events.append(Event(time, who if entry.time else user, Act.DECISION, content))
        return replace(self, events=tuple(events))
