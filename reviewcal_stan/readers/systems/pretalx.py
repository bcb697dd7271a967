"""pretalx: the export of reviews, as CSV or JSON, from an English or German interface."""

import re

import numpy as np
import pandas as pd

from ...support import FloatArray, InputError, count_of
from ..layouts.advice import per_review
from ..layouts.columns import choose_all
from ..layouts.extract import Extract
from ..layouts.statuses import UNMARKED
from ..layouts.summaries import bare_numbers
from ..options import Options
from ..tables import Document, TextArray, key

_KEYS = {
    "paper": ("proposalid", "einreichungsid"),
    "reviewer": ("revieweremail", "reviewername"),
    "score": ("score", "wertung"),
    "title": ("proposaltitle", "einreichungstitel", "titel"),
}
_CATEGORY = re.compile(r"(?:Score|Wertung) in [“„‚‘\"](.+)[”“‘’\"]")


def read(document: Document, options: Options) -> Extract | None:
    def fits(row: list[str]) -> bool:
        keys = set(map(key, row))
        own = "einreichungsid" in keys or "text" in keys or any(map(_CATEGORY.fullmatch, row))
        named = all(keys.intersection(_KEYS[role]) for role in ("paper", "reviewer"))
        return named and (own or options.format is not None)

    if not (found := document.with_header(fits)):
        return None
    table = document.table(found)
    categories = [match[1] for name in table.header if (match := _CATEGORY.fullmatch(name))]
    clashes = any(key(name) in _KEYS["score"] for name in categories)
    if clashes and len(categories) > 1 and "score" not in options.columns:
        raise InputError(
            f'{table.where}: a score category is itself named "Score", and pretalx writes it over '
            "the total. Rename the category and export again, or choose a column with --score."
        )
    known = {role: table.find(*keys) for role, keys in _KEYS.items()}
    present = {role: column for role, column in known.items() if column is not None}
    chosen = choose_all(table, options, present)
    extract = Extract.of("pretalx", table, chosen)
    extract.unscored = "abstention{s}"

    extract.notes.append(UNMARKED)
    parts = per_review(
        table, None, (c for c in range(len(table.header)) if c not in chosen.values())
    )
    if parts and chosen["score"] == known["score"]:
        extract.notes += _doubts(
            table.column(chosen["paper"]), bare_numbers(table, [chosen["score"], *parts])
        )
    # The total adds up the categories of the proposal's track, which the export does not name.
    if chosen["score"] == known["score"] and categories:
        filled = np.array([table.named(key(name)) != "" for name in categories]).T
        forms = [" + ".join(np.compress(row, categories)) for row in filled]
        extract.forms = np.array(forms, dtype=object)
    return extract


def _doubts(papers: TextArray, values: FloatArray) -> list[str]:
    """`values` has the total, and then each category."""
    scored = ~np.isnan(values[:, 0])
    total, parts, doubts = values[scored, 0], values[scored, 1:], []
    asked = pd.DataFrame(~np.isnan(parts)).groupby(papers[scored]).transform("any").to_numpy()
    if short := int((asked & np.isnan(parts)).any(axis=1).sum()):
        doubts.append(
            f"Warning: {count_of(short, 'review')} left a category empty that another review of "
            "the proposal filled, so the total counts it as 0. Have it filled in, or pick one with "
            "--score."
        )
    parts = np.nan_to_num(parts)
    if np.abs(parts @ np.linalg.lstsq(parts, total)[0] - total).max(initial=0) > 0.06:
        doubts.append(
            "Warning: the score is no weighted sum of the categories, so a category called Score "
            "may have overwritten the total. If so, rename it and export again."
        )
    return doubts
