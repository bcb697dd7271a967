"""The settings of a run: how to read, what to fit, the rule, and what to export."""

import inspect
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeAlias, TypedDict

import pandas as pd

from ..posterior.posterior import Posterior
from ..posterior.upgrades import UNKNOWN
from ..readers import read_reviews
from ..readers.options import as_pairs, several
from ..readers.side_tables import SideTable, read_conflicts, read_details
from ..support import InputError, Setting, as_plain, require_whole, stop
from .amounts import PerTrack

Accept = int | str | Mapping[str, int | str] | None
Decided: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Mapping[str, str | bool] | None


class RuleOptions(TypedDict, total=False):
    """The keywords that go with `accept`. `support/docstrings.py` describes them."""

    decided: Decided
    discuss: str | tuple[float, float] | None
    lottery: bool | None
    lottery_seed: int | None
    threshold: float | None
    budget: PerTrack
    cost: str | None
    details: SideTable | None
    status: str | Iterable[str] | Mapping[str, str] | None


class ExportOptions(RuleOptions, total=False):
    hotcrp_tags: bool | None
    conflicts: SideTable | None
    for_: str | Iterable[str] | None
    forget: str | Iterable[str] | None
    redraw: bool


READING = tuple(inspect.signature(read_reviews).parameters)[1:]
MODEL = ("model", "method", "seed", "draws", "chains", "prior")
RULE = ("accept", *(name for name in RuleOptions.__annotations__ if name != "decided"))
OF_A_FIT = (*(name for name in READING if name not in RULE), *MODEL, "without_reviewer", "history")
ANSWERS = ("status", "confirm")  # to stops, which come one run after another, and so add up
NAMES = (*OF_A_FIT, *RULE, "hotcrp_tags", "conflicts", "for_")
TABLES = {"details": read_details, "conflicts": read_conflicts}

# What a setting takes the place of, and what goes when it is off.
REPLACES = {
    "accept": ("budget", "cost"),
    "budget": ("accept",),
    "confidence": ("no_confidence",),
    "no_confidence": ("confidence",),
    "grades": ("lower_is_better",),
    "lower_is_better": ("grades",),
    "model": ("method", "prior"),
}
NEEDED_BY = {"budget": ("cost",), "lottery": ("lottery_seed",), "conflicts": ("for_",)}


@dataclass(frozen=True)
class Settings:
    """Plain data, side tables and all. One that is absent was not given, and None is off."""

    values: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name)

    @classmethod
    def of(cls, forget: str | Iterable[str] | None = None, **keywords: Any) -> Self:
        """A keyword that is None was not given. False, or a name in `forget`, is off."""
        values: dict[str, Any] = {}
        for name, value in keywords.items():
            if name not in NAMES:
                raise TypeError(f"There is no keyword {name!r}.")
            if value is not None and name in TABLES:
                file = Path(value).name if isinstance(value, str | os.PathLike) else "FILE"
                values[name] = {"name": file} | TABLES[name](value)
            elif value and name in ANSWERS:
                values[name] = as_pairs(as_plain(value))
            elif value is not None:
                values[name] = None if value is False else as_plain(value)
        for name in map(_named, several(as_plain(forget))):
            if values.setdefault(name, None) is not None:
                raise stop(
                    "{setting} is both given and forgotten. Choose one.", setting=Setting(name)
                )
        return cls(values)

    def only(self, names: Collection[str]) -> Self:
        return type(self)({name: value for name, value in self.values.items() if name in names})

    def less(self, names: Collection[str]) -> Self:
        return self.only(self.values.keys() - set(names))

    def amended(self, given: "Settings") -> Self:
        """Each that is given replaces its own, and those that it excludes."""
        dropped = {
            other
            for name, value in given.values.items()
            if value != self[name]
            for other in (NEEDED_BY if value is None else REPLACES).get(name, ())
        }
        values = {**self.less(dropped).values, **given.values}
        for name in (name for name in ANSWERS if given[name] and self[name]):
            values[name] = [*(each for each in self[name] if each not in given[name]), *given[name]]
        return type(self)({name: values[name] for name in NAMES if values.get(name) is not None})

    @property
    def has_rule(self) -> bool:
        return any(self[name] is not None for name in ("accept", "budget", "threshold"))

    def require_known(self) -> None:
        for name in (name for name, value in self.values.items() if value == UNKNOWN):
            raise stop(
                "The folder's last run had {setting}, and did not keep its value. Give it once "
                "more, or drop it with {--forget:{name}}.",
                setting=Setting(name),
                name=Setting(name).flag[2:],
            )

    def require_consistent(self) -> None:
        self.less(OF_A_FIT).require_known()
        for name in ("discuss", "hotcrp_tags"):
            if self[name] is not None:
                self.require_rule(name)
        if self["lottery"] and self["accept"] is None and self["budget"] is None:
            raise stop("{--lottery} needs a limit: give {--accept} or {--budget} too.")
        if self["lottery_seed"] is not None and not self["lottery"]:
            raise stop("{--lottery-seed} does nothing without {--lottery}. Add that too.")
        if self["accept"] is not None and self["budget"] is not None:
            raise stop("Give {--accept} or {--budget}, not both.")
        if (self["budget"] is None) != (self["cost"] is None):
            raise stop("{--budget:AMOUNT} and {--cost:COLUMN} go together.")
        if self["for_"] and not self["conflicts"]:
            raise stop("{--for} needs to know who has which: give {--conflicts:FILE} too.")
        if self["lottery_seed"] is not None:
            require_whole("lottery_seed", self["lottery_seed"], 0)

    def require_rule(self, needed_by: str) -> None:
        if not self.has_rule:
            raise stop(
                "{setting} needs a cut: give {--accept}, {--threshold} or {--budget} too.",
                setting=Setting(needed_by),
            )

    def typed(self, name: str) -> Setting:
        """As one would give it. Of a table, only its file's name is known."""
        value = self[name]
        if value == UNKNOWN or name == "history":
            return Setting(name)
        if name in TABLES:
            value = value["name"]
        elif name in ("scale", "discuss") and isinstance(value, list):
            value = ":".join(Setting(name, end).typed for end in value)
        elif name in ("grades", "missing") and isinstance(value, list):
            value = ",".join(map(str, value))
        return Setting(name, value)

    def flags(self) -> dict[str, str]:
        """The rule, for decision.json."""
        return {each.flag: each.typed for each in map(self.typed, self.only(RULE).values)}


def of_fit(fit: Posterior) -> Settings:
    """Those that it was read and fitted with. Its history is in the fit itself."""
    history = {"history": True} if len(fit.reviews.history) else {}
    return Settings(fit.reviews.source.settings | fit.provenance.settings | history)


def _named(given: str) -> str:
    """The keyword for a flag, with or without its hyphens."""
    name = str(given).strip().lstrip("-").replace("-", "_")
    if (name := "for_" if name == "for" else name) in NAMES:
        return name
    if name == "decided":
        raise InputError("Decisions are no setting. To take one back, record it as reopen.")
    raise stop("{--forget:{given}} names no setting. Name one, such as threshold.", given=given)
