"""pretalx: the export of reviews, as CSV or JSON, from an English or German interface."""

import re

import numpy as np

from ...support import InputError
from ..layouts.columns import choose_all
from ..layouts.extract import Extract
from ..options import Options
from ..tables import Document, key

_KEYS = {
    "paper": ("proposalid", "einreichungsid"),
    "reviewer": ("revieweremail", "reviewername"),
    "score": ("score", "wertung"),
    "title": ("proposaltitle", "einreichungstitel"),
}
_CATEGORY = re.compile(r"(?:Score|Wertung) in [“„\"](.+)[”“\"]")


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

    # The total adds up the categories of the proposal's track, which the export does not name.
    if chosen["score"] == known["score"] and categories:
        filled = np.array([table.named(key(name)) != "" for name in categories]).T
        forms = [" + ".join(np.compress(row, categories)) for row in filled]
        extract.forms = np.array(forms, dtype=object)
    return extract
