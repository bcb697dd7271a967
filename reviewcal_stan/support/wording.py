"""Text that names settings, and is worded only where it is shown.

A template is a literal, so users' text enters as a fact and is never interpreted.

| Field | Gives |
|---|---|
| `{name}`, `{share:.0%}` | The fact, as `format` does. A `Text` or a `Setting` stays what it is |
| `{name!q}` | The fact in quotes, shortened |
| `{ids}`, `{ids:8}` | A list in quotes, or its first 8 |
| `{count:#paper}` | "1 paper", "1,200 papers" |
| `{--scale}`, `{--repeats:latest}`, `{--missing:{code}}` | A setting: bare, or with a value |
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from string import Formatter
from typing import Any, LiteralString

from .strings import as_word, count_of, listing, printable, quoted

SWITCHES = (
    "lower_is_better",
    "no_confidence",
    "transpose",
    "confirm_reviewers",
    "subreviewers",
    "lottery",
    "hotcrp_tags",
    "redraw",
)
IN_WORDS = {"accept": "the number of places", "cost": "the costs", "for_": "the personal pages"}
_FACT = re.compile(r"\{(\w+)\}")


class Edge(Enum):
    TERMINAL = auto()  # and the JSON files
    PYTHON = auto()
    PAGE = auto()  # whose reader types nothing


@dataclass(frozen=True)
class Setting:
    """A keyword and its flag. A list stands for a flag that is repeated."""

    name: str
    value: Any = None

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def flag(self) -> str:
        return "--" + self.name.strip("_").replace("_", "-")

    @property
    def typed(self) -> str:
        """Its value as the command line takes it."""
        return "" if self.value is True else _typed(self.value)

    def worded(self, edge: Edge) -> str:
        value = True if self.value is None and self.name in SWITCHES else self.value
        if edge is Edge.PAGE:
            return IN_WORDS.get(self.name, f"the {self.name.replace('_', ' ')}")
        if edge is Edge.PYTHON:
            return f"`{self.name}`" if value is None else f"{self.name}={_literal(value)}"
        if value is None or value is True:
            return self.flag
        if self.name == "prior" and isinstance(value, Mapping):
            value = [f"{name}={_typed(numbers)}" for name, numbers in value.items()]
        words = map(_typed, value if isinstance(value, list) else [value])
        return " ".join(
            self.flag + (" " if word and word[0] != "-" else "=") + (word and as_word(word))
            for word in words
        )


def _typed(value: Any) -> str:
    """As the command line takes it."""
    if isinstance(value, Mapping):
        return ",".join(f"{name}={_typed(each)}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(_typed, value))
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _literal(value: Any) -> str:
    """As Python takes it."""
    if isinstance(value, str):
        return f'"{value}"' if value.isprintable() and not {*value} & {*'"\\'} else repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return _typed(value)


class Text(tuple[str | Setting, ...]):
    """Words, with settings among them."""

    def worded(self, edge: Edge) -> str:
        return printable("".join(p if isinstance(p, str) else p.worded(edge) for p in self))


Words = str | Setting | Text


def text(template: LiteralString, /, **facts: Any) -> Text:
    return joined(_fill(template, facts), "")


def joined(pieces: Iterable[Words], separator: str = " ") -> Text:
    """Those that are not empty."""
    parts: list[str | Setting] = []
    for piece in filter(None, pieces):
        if parts and separator:
            parts.append(separator)
        parts += piece if isinstance(piece, Text) else [piece]
    return Text(parts)


def _fill(template: str, facts: Mapping[str, Any]) -> Iterator[Words]:
    for words, field, form, conversion in Formatter().parse(template):
        yield words
        if field and field.startswith("--"):
            name = "for_" if field == "--for" else field[2:].replace("-", "_")
            fact = _FACT.fullmatch(form or "")
            yield Setting(name, facts[fact[1]] if fact else form or None)
        elif field:
            yield quoted(facts[field]) if conversion else _shown(facts[field], form or "")


def _shown(fact: Any, form: str) -> Words:
    if isinstance(fact, Text | Setting):
        return fact
    if isinstance(fact, list):
        return listing(fact, int(form or len(fact)))
    return count_of(fact, form[1:]) if form.startswith("#") else format(fact, form)
