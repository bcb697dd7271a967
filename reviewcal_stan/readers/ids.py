"""Ids stay text. Only e-mail addresses are merged; other near misses are pointed out."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import BoolArray, IntArray
from ..errors import InputError
from .tables import TextArray, quoted, trim

_ADDRESS = re.compile(r"[^@<>,;]+@[^@<>,;.]+\.[^@<>,;]+")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]{2}")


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
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", trim(text))


def tidy_reviewer(text: str) -> str:
    text = tidy_id(text)
    return "".join(text.lower().split()) if "@" in text and _ADDRESS.fullmatch(text) else text


def check_not_rounded(ids: Ids, role: str, place: Callable[[int], str]) -> None:
    for code, label in enumerate(ids.labels):
        if "E+" in label and _ROUNDED.fullmatch(label):
            raise InputError(
                f"{place(int((ids.codes == code).argmax()))}: {role} {quoted(label)} is an id that "
                "a spreadsheet has rounded. Go back to the original export, or keep ids as text."
            )


def look_alikes(ids: Ids) -> list[tuple[str, str]]:
    """Pairs that differ only in case, spaces or a trailing `.0`."""
    first: dict[str, str] = {}
    pairs = []
    for label in ids.used:
        twin = first.setdefault("".join(label.casefold().split()).removesuffix(".0"), label)
        if twin != label:
            pairs.append((twin, label))
    return pairs
