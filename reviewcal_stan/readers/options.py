"""The caller's choices, checked before any file is opened."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..support import STOP, InputError, Kind, Words, ends, stop
from . import notices
from .tables import Table, as_text, grade_key

FORMATS = ("hotcrp", "openreview", "indico", "easychair", "cmt", "pretalx", "table", "matrix")
CHOICES = {"format": FORMATS, "repeats": ("latest", "mean"), "reviewer_from": ("sheet", "file")}
DOUBTS = {k.word for k in vars(notices).values() if isinstance(k, Kind) and k.level is STOP}
MEANINGS = {"withdrawn": "withdrawn", "competing": "active"}  # as statuses that we know
REQUIRED = ("paper", "reviewer", "score")
ROLES = (*REQUIRED, "confidence", "title", "track")


class Unclear(InputError):
    """A doubt that these keywords of `read_reviews` would settle, none of them a guess."""

    def __init__(self, message: Words, **mend: object) -> None:
        super().__init__(message)
        self.mend = mend
        self.so_far: tuple[Table, dict[str, list[int]]] | None = None  # the roles that are clear


@dataclass(frozen=True)
class Options:
    """See `read_reviews`. `columns` has the headers given for each role; none means "have none"."""

    columns: Mapping[str, list[str]]
    scale: tuple[float, float] | None
    grades: tuple[str, ...]
    missing: tuple[str, ...]
    where: list[str]
    ignore: list[str]
    lower_is_better: bool
    format: str | None
    sheet: str | None
    groups: str | os.PathLike[str] | None
    subreviewers: bool
    confirm_reviewers: bool
    repeats: str | None
    transpose: bool
    encoding: str | None
    reviewer_from: str | None
    status: Mapping[str, str]
    confirm: list[str]
    author: str = ""  # the reviewer of a whole sheet or file

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        given = dict(keywords)
        if given.pop("no_confidence"):
            if given["confidence"]:
                raise stop("{--confidence} and {--no-confidence} contradict each other. Drop one.")
            given["confidence"] = ""
        flags = {role: several(given.pop(role)) for role in (*ROLES, "criterion", "covariate")}
        missing = given["missing"]
        codes = missing.split(",") if isinstance(missing, str) else several(missing)
        tidied = {
            "columns": {
                r: list(filter(None, map(as_text, own))) for r, own in flags.items() if own
            },
            "scale": parse_scale(given["scale"]),
            "grades": parse_grades(given["grades"]),
            "missing": tuple(grade_key(as_text(code)) for code in codes),
            "where": list(map(as_text, several(given["where"]))),
            "ignore": list(map(as_text, several(given["ignore"]))),
            "lower_is_better": bool(given["lower_is_better"]),
            "format": given["format"] and given["format"].lower(),
            "status": parse_statuses(given["status"]),
            "confirm": several(given["confirm"]),
        }
        given |= tidied
        for name, allowed in CHOICES.items():
            if given[name] not in (None, *allowed):
                raise InputError(
                    f'There is no {name} "{given[name]}". Choose from {", ".join(allowed)}.'
                )
        for word in (word for word in given["confirm"] if word not in DOUBTS):
            raise stop(
                "{--confirm:{word}} names no doubt. Give the word that the stop gave.", word=word
            )
        return cls(**given)


def several(given: object) -> list[Any]:
    """The values of a keyword that may be repeated."""
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def as_pairs(given: object) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{name}={value}" for name, value in given.items()]
    return several(given)


def parse_statuses(given: object) -> dict[str, str]:
    """The user's statuses by their `grade_key`, each with the known one that it stands for."""
    statuses = {}
    for pair in map(str, as_pairs(given)):
        status, _, meaning = map(grade_key, pair.rpartition("="))
        if not status or meaning not in MEANINGS:
            raise stop("{--status:{pair}} must be VALUE=withdrawn or VALUE=competing.", pair=pair)
        statuses[status] = MEANINGS[meaning]
    return statuses


def parse_scale(scale: str | Sequence[float] | None) -> tuple[float, float] | None:
    if scale is None:
        return None
    low, high = ends(scale)
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise stop(
            "{--scale:{scale}} is not a scale. Give its two ends, the smaller first, such as 1:10 "
            "or -3:3. If small scores are the good ones, add {--lower-is-better}.",
            scale=scale,
        )
    return low, high


def parse_grades(grades: str | Sequence[str] | None) -> tuple[str, ...]:
    if grades is None:
        return ()
    listed = grades.split(",") if isinstance(grades, str) else grades
    order = tuple(str(grade).strip() for grade in listed)
    if len(order) < 2 or "" in order or len(set(map(grade_key, order))) < len(order):
        raise stop(
            "{--grades:{order}} is not an order. List each grade once, from worst to best, such as "
            '"C,B,A".',
            order=",".join(order),
        )
    return order
