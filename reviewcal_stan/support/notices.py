"""What a run has to say beside its numbers. One that stops the run becomes an `InputError`."""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, LiteralString, Self

from .errors import ConvergenceWarning
from .wording import Edge, Setting, Text, joined, text


class Level(StrEnum):
    STOP = "stop"  # the result may be wrong, and only the user knows
    CHECK = "check"  # the user should look at something
    DETAIL = "detail"


@dataclass(frozen=True)
class Kind:
    """Its sentences are templates for `wording.text`. Calling it with the facts makes a notice."""

    name: str
    level: Level = field(compare=False)
    says: LiteralString = field(compare=False)  # names no setting and no reviewer
    advice: LiteralString = field(default="", compare=False)  # names no reviewer
    private: LiteralString = field(default="", compare=False)  # in its place, where one may be
    is_general: bool = field(default=False, compare=False)  # tells of no paper and no place

    @property
    def word(self) -> str:
        """By which `--confirm` names it."""
        return self.name.replace(" ", "-")

    def __call__(self, **facts: Any) -> "Notice":
        return Notice(self, facts)


@dataclass(frozen=True)
class Notice:
    kind: Kind
    facts: dict[str, Any]

    def __hash__(self) -> int:
        return hash(self.kind)

    @property
    def is_check(self) -> bool:
        return self.kind.level is not Level.DETAIL

    def advice(self, private: bool = False) -> Text:
        return text((private and self.kind.private) or self.kind.advice, **self.facts)

    @property
    def settings(self) -> list[Setting]:
        """Those that would settle it."""
        return [part for part in self.advice(private=True) if isinstance(part, Setting)]

    def text(self, private: bool = False) -> Text:
        return joined([text(self.kind.says, **self.facts), self.advice(private)])

    def worded(self, edge: Edge, private: bool = False) -> str:
        """Only with `private` may it name a reviewer, and then not on the page."""
        if edge is Edge.PAGE:
            return text(self.kind.says, **self.facts).worded(edge)
        return self.text(private).worded(edge)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        """Of `asdict`. That has its templates, so it opens where its kind no longer exists."""
        return cls(
            Kind(**record["kind"] | {"level": Level(record["kind"]["level"])}), record["facts"]
        )


STOP, CHECK, DETAIL = Level
NOT_CONVERGED = Kind(
    "not converged",
    CHECK,
    "NOT CONVERGED: {cause}. Do not rely on these numbers.",
    "{remedy}",
    is_general=True,
)


def checks(notices: Iterable[Notice]) -> list[Notice]:
    return [notice for notice in dict.fromkeys(notices) if notice.is_check]


def details(notices: Iterable[Notice]) -> list[Notice]:
    return [notice for notice in dict.fromkeys(notices) if not notice.is_check]


def sentences(notices: Iterable[Notice], edge: Edge, private: bool = False) -> list[str]:
    """Less any that has nothing to say there."""
    return list(filter(None, (notice.worded(edge, private) for notice in notices)))


def labelled(notices: Iterable[Notice], edge: Edge, private: bool = False) -> list[str]:
    """The checks, as lines among others."""
    return [f"Check: {each}" for each in sentences(checks(notices), edge, private)]


def warn(*notices: Notice) -> None:
    """A warning for each check, at the line that called the library.

    A notebook saves its warnings, so they name no reviewer.
    """
    level, frame = 2, sys._getframe(1)
    while frame.f_back and _is_library(frame.f_globals.get("__name__", "")):
        level, frame = level + 1, frame.f_back
    for notice in checks(notices):
        more = " Print the reviews to see which." if notice.kind.private else ""
        category = ConvergenceWarning if notice.kind == NOT_CONVERGED else UserWarning
        warnings.warn(notice.worded(Edge.PYTHON) + more, category, stacklevel=level)


def _is_library(module: str) -> bool:
    return module.startswith("reviewcal_stan.") and not module.startswith("reviewcal_stan.cli")
