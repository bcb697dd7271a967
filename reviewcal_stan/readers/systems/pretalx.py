"""pretalx: the export of reviews, as CSV or JSON, from an English or German interface."""

import re

import numpy as np
import pandas as pd

from ...support import stop
from .. import notices
from ..extract import Extract, Roles
from ..options import Options
from ..roles.columns import choose_all
from ..tables import Document, Table, key
from ..tables.values import bare_numbers, holds_numbers, weights_in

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
        raise stop(
            '{where}: a score category is itself named "Score", and pretalx writes it over the '
            "total. Rename the category and export again, or choose a column with {--score}.",
            where=table.where,
        )
    known = {role: own for role, keys in _KEYS.items() if (own := table.found(*keys))}
    roles = choose_all(table, options, known)
    extract = Extract.of("pretalx", table, roles)
    extract.unscored = "abstention{s}"
    extract.notice(notices.UNMARKED)
    if roles["score"] == known.get("score"):
        _check_total(extract, table, roles, categories)
    return extract


def _check_total(extract: Extract, table: Table, roles: Roles, categories: list[str]) -> None:
    """It is a weighted sum, in which an independent category has the weight 0."""
    parts = [
        column
        for column, name in enumerate(table.header)
        if column not in roles["score"] + roles["paper"] and holds_numbers(table.cells[:, column])
    ]
    total, values = bare_numbers(extract.scores[0]), bare_numbers(table.cells[:, parts])
    if not parts or not (scored := ~np.isnan(total)).any():
        return
    weights = weights_in(total[scored], values[scored])
    if weights is None and parts != roles.get("confidence"):  # or no category was exported
        extract.notice(notices.OVERWRITTEN_TOTAL)
    counts = np.ones(len(parts), bool) if weights is None else weights != 0
    filled = pd.DataFrame(~np.isnan(values), columns=np.take(table.header, parts)).loc[:, counts]
    asked = filled[scored].groupby(extract.cells["paper"][scored]).transform("any")
    if short := int((asked.to_numpy() & ~filled[scored].to_numpy()).any(axis=1).sum()):
        extract.notice(notices.SKIPPED_CATEGORY, count=short, column=filled.sum().idxmax())
    if categories:  # those of the proposal's track, which the export does not name
        names = filled.columns.isin(categories)
        forms = [" + ".join(filled.columns[row & names]) for row in filled.to_numpy()]
        extract.forms = np.array(forms, dtype=object)
