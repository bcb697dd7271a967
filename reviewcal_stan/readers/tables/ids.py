"""Ids stay text. Only e-mail addresses are merged; other near misses are pointed out."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...support import BoolArray, InputError, IntArray, from_cell, quoted
from .grid import TextArray, key, trim

_ADDRESS = re.compile(r"[^@<>,;]+@[^@<>,;.]+\.[^@<>,;]+")
_DESTROYED = re.compile(
    r"[0-9]([.,][0-9]+)?E\+[0-9]{2}|#(N/A|NV|DIV/0!|[A-Z]{3,7}[!?])|.*\0.*", re.DOTALL
)
_WHOLE_WITH_POINT = re.compile(r"[0-9]+\.0")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_TITLES = {"dr", "prof", "professor", "mr", "ms", "mrs", "phd"}
_NUMBERED = re.compile(r"(?P<stem>\D*?)[\W_]*(?P<slot>[0-9]{1,2}|(?<![^\W_])[a-h])\W*")
PLACEHOLDERS = frozenset(
    {"NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "-", "?", "Anonymous", "unknown"}
)


@dataclass(frozen=True, eq=False)
class Ids:
    """A column of text as codes into its distinct values."""

    codes: IntArray
    labels: TextArray

    @classmethod
    def of(cls, cells: TextArray, tidy: Callable[[str], str] = trim) -> Ids:
        codes, raw = pd.factorize(cells)
        labels = np.fromiter(map(tidy, raw), dtype=object, count=len(raw))
        if (labels == raw).all():
            return cls(codes, labels)
        merged, labels = pd.factorize(labels)
        return cls(merged[codes], labels)

    def __getitem__(self, rows: BoolArray | IntArray) -> Ids:
        return Ids(self.codes[rows], self.labels)

    def text(self, row: int) -> str:
        return self.labels[self.codes[row]]

    @property
    def empty(self) -> BoolArray:
        return (self.labels == "")[self.codes]

    @property
    def used(self) -> TextArray:
        return self.labels[np.bincount(self.codes, minlength=len(self.labels)) > 0]

    def categorical(self) -> pd.Categorical:
        """With sorted categories, so that it sorts as its text does."""
        labels = self.labels.tolist()
        order = np.array(sorted(range(len(labels)), key=labels.__getitem__))
        categories = pd.Index(self.labels[order], dtype=object)
        return pd.Categorical.from_codes(np.argsort(order)[self.codes], categories)


def tidy_id(text: str) -> str:
    text = text.strip() if text.isascii() else unicodedata.normalize("NFC", trim(text))
    return from_cell(text).strip() if "'" in text else text


def one_line(text: str) -> str:
    return " ".join(tidy_id(text).split())


def id_pattern(label: str) -> str:
    """What numbered ids have in common: `Grant 3` and `Grant 12` are both `Grant 0`."""
    return re.sub("[0-9]+", "0", label)


def tidy_reviewer(text: str) -> str:
    text = tidy_id(text)
    return "".join(text.lower().split()) if "@" in text and _ADDRESS.fullmatch(text) else text


def read_ids(cells: TextArray, role: str, place: Callable[[int], str]) -> Ids:
    """The ids of papers or reviewers, unless a spreadsheet has destroyed some."""
    ids = Ids.of(cells, tidy_reviewer if role == "reviewer" else tidy_id)
    joined = "".join(ids.labels)
    suspects = enumerate(ids.labels) if "E+" in joined or "#" in joined or "\0" in joined else ()
    for code, label in suspects:
        if _DESTROYED.fullmatch(label):
            raise InputError(
                f"{place(int((ids.codes == code).argmax()))}: {role} {quoted(label)} is an id that "
                "has been rounded, damaged or replaced by a formula's error. Go back to the "
                "original export, or type the id again as text."
            )
    # pandas writes a column of whole numbers as 12.0 as soon as one cell is empty.
    if all(_WHOLE_WITH_POINT.fullmatch(label) for label in ids.labels if label):
        return Ids(ids.codes, np.array([label[:-2] for label in ids.labels], dtype=object))
    return ids


def look_alikes(ids: Ids) -> list[tuple[str, str]]:
    """Pairs that differ only in case, spaces, leading zeros or a trailing `.0`."""
    labels = ids.used
    joined = "\0".join(labels) + "\0"  # as one text, since there may be a million
    plain = "".join(unicodedata.normalize("NFKC", joined).casefold().split()).replace(".0\0", "\0")
    plain = re.sub(r"(?<![^\0])0+(?=[0-9])", "", plain)
    if plain == joined:
        return []
    first: dict[str, str] = {}
    twins = zip(map(first.setdefault, plain.split("\0"), labels), labels, strict=True)
    return [(twin, label) for twin, label in twins if twin != label]


def may_be_one(one: str, other: str) -> bool:
    """As `Dr T. Beck`, `Beck, Tom` and `tom.beck@example.org` may."""
    short, long = sorted(map(_name_parts, (one, other)), key=len)
    rest = long - short
    initials = {part[0] for part in rest if part.isalpha()} | rest
    are_alike = all(p in initials or (p.isalpha() and p[0] in rest) for p in short - long)
    return are_alike and any(len(part) > 1 and part.isalpha() for part in short & long)


def _name_parts(name: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", name.partition("@")[0].casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return set(re.findall(r"[^\W\d_]+|\d+", bare)) - _TITLES


def slot(label: str) -> tuple[str, int] | None:
    """`Review 2`, `Review B` and `second review` are all ("review", 2)."""
    text = label.casefold()
    if len(text) > 40:
        return None
    for number, ordinal in enumerate(_ORDINALS, start=1):
        text = re.sub(rf"^(?:{ordinal}|{number}(?:st|nd|rd|th))\b(.*)", rf"\1 {number}", text)
    if not (match := _NUMBERED.fullmatch(text)):
        return None
    place = match["slot"]
    return key(match["stem"]), int(place) if place.isdigit() else ord(place) - ord("a") + 1
