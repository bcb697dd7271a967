"""Means, counts and totals that stand where a paper or a reviewer should."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ...support import BoolArray, FloatArray, InputError
from ..options import grade_key
from ..tables import Table, each, key, quoted
from ..tables.headers import PEOPLE_WORDS, SUMMARY_WORDS, vocabulary, words
from ..tables.ids import id_pattern
from .advice import per_review

REASON = "row{s} of totals or means"
# A header made of these words alone is no person.
TALLIES = vocabulary(
    "sum count n num number no of reviews votes score scores grade rating points final overall "
    "min max minimum maximum range spread weighted result consensus position place"
)
FOREIGN = vocabulary(
    "mittelwert durchschnitt summe gesamt anzahl moyenne promedio gemiddelde totaal totale "
    "平均 平均分 "
    "总分 合计 排名 平均点 合計 順位"
)
_NEVER_NAMES = vocabulary("mean average averages avg median total totals stdev stddev") | FOREIGN
_TELLING = SUMMARY_WORDS | _NEVER_NAMES | vocabulary("sum count min max minimum maximum")
_COUNTED = vocabulary("reviews votes scores ratings")
_FILLER = PEOPLE_WORDS | vocabulary(
    "per by for the all each grand standard dev column panel reviewers assessors judges given "
    "completed done submitted received cast assigned awarded ratings marks"
)
_KNOWN = _TELLING | TALLIES | _FILLER
_JOINT = vocabulary("sum summary overall consensus final combined aggregate minimum maximum")
_MAYBE_NAMES = vocabulary("min max sd std count")
_MOST_FOOTERS = 4
_USUAL_TOPS = (5, 10, 100)


def is_summary(label: str) -> bool:
    """Whether a row of this label cannot be a paper."""
    own = set(words(label))
    return own <= _KNOWN and bool(own & _TELLING or (own & _COUNTED and len(own) > 1))


def bare_numbers(table: Table, columns: list[int]) -> FloatArray:
    """(row, column), NaN for anything but a bare number; only for telling summaries apart."""

    def number(text: str) -> float:
        plain = grade_key(text).replace(",", ".")
        return float(plain) if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", plain) else np.nan

    return np.column_stack([each(table.column(column), number, float) for column in columns])


def passes_for_votes(own: FloatArray, others: FloatArray) -> bool:
    """Whether a line named like a summary holds ordinary scores; `others` is (line, entry)."""
    given = ~np.isnan(own) & ~np.isnan(others).all(axis=0)
    if not given.any() or np.nanmax(own) > np.nanmax(others) + 1 or (own[given] % 0.5).any():
        return False
    own, others = own[given], others[:, given]
    statistics = (np.nanmean, np.nanmedian, np.nanmin, np.nanmax, np.nansum)
    expected = [*(figure(others, axis=0) for figure in statistics), (~np.isnan(others)).sum(axis=0)]
    return not (np.abs(np.array(expected) - own) <= 0.5).all(axis=1).any()


def summary_rows(table: Table, paper: int, people: list[int]) -> BoolArray:
    """A proposal may be called MEAN, if it has ordinary votes, and others follow it or all
    are acronyms.
    """
    labels = table.column(paper)
    rows = each(labels, is_summary, bool)
    if rows.any() and people:
        values, last = bare_numbers(table, people), np.flatnonzero(~rows).max(initial=0)
        acronyms = all(label.isalpha() and label.isupper() for label in labels if label)
        for row in np.flatnonzero(rows if acronyms else rows[:last]):
            rows[row] = " " in labels[row] or not passes_for_votes(values[row], values[~rows])
    return rows | each(labels, lambda label: key(label) in ("weight", "weights", "weighting"), bool)


def without_empty_totals(table: Table, chosen: Mapping[str, int]) -> Table:
    """A spreadsheet adds up empty criteria to 0, which is no score."""
    zero = each(
        table.cells[:, chosen["score"]], lambda text: not text.strip("0., ") and "0" in text, bool
    )
    free = [column for column in range(len(table.header)) if column not in chosen.values()]
    if not zero.any() or len(parts := per_review(table, chosen["paper"], free)) < 2:
        return table
    cells = table.cells.copy()
    cells[zero & np.isnan(bare_numbers(table, parts)).all(axis=1), chosen["score"]] = ""
    return replace(table, cells=cells)


def without_summary_reviewers(table: Table, reviewer: int, confirmed: bool) -> Table:
    """Leave out the rows of a reviewer called Average; stop at one called Consensus."""
    cells = table.cells[:, reviewer]
    labels = pd.unique(cells)
    joined = "\0".join(labels).casefold()  # as one text, since there may be a million
    if not any(word in joined for word in _NEVER_NAMES | _JOINT):
        return table
    known = _KNOWN | _JOINT
    named = {label: own for label in labels if (own := set(words(label))) <= known}
    certain = {label for label, own in named.items() if own & _NEVER_NAMES}
    for label, own in named.items():
        doubtful = own & _JOINT or (certain and key(label) in _MAYBE_NAMES)
        if doubtful and label not in certain and not confirmed:
            raise InputError(
                f"{table.place(int((cells == label).argmax()))}: the reviewer {quoted(label)} may "
                "be a summary of the other reviews. Delete these rows; or, if it is a person, add "
                "--confirm-reviewers."
            )
    return table.without(each(cells, certain.__contains__, bool), REASON) if certain else table


def check_footer(table: Table, paper: int, assessors: list[int]) -> None:
    """Stop at one of a matrix's last rows if it seems to sum up the rows above."""
    if not assessors:
        return
    values, labels = bare_numbers(table, assessors), table.column(paper)
    filled = np.column_stack([table.column(column) != "" for column in assessors])
    rows = np.flatnonzero(~np.isnan(values).all(axis=1))
    for end in range(len(rows) - 1, max(len(rows) - 1 - _MOST_FOOTERS, 1), -1):
        row, above = int(rows[end]), rows[:end]
        patterns = set(map(id_pattern, labels[above[-1000:]]))
        if not labels[row] or id_pattern(labels[row]) in patterns:
            return
        odd = all("0" in own for own in patterns) and "0" not in id_pattern(labels[row])
        hinted = bool((_TELLING | _COUNTED).intersection(words(labels[row])))
        if hinted and odd and len(patterns) < len(above):
            doubt = "is named like a summary"
        elif found := _statistic(values[row], values[above], filled[above], hinted, odd):
            doubt = f"holds the {found} of each column"
        else:
            continue
        raise InputError(
            f"{table.place(row)}: {quoted(labels[row])} {doubt}, so it may be no proposal. Delete "
            "the row; or, if it is a proposal, move it to the top, just below the header."
        )


def _statistic(
    own: FloatArray, above: FloatArray, filled: BoolArray, hinted: bool, odd: bool
) -> str | None:
    """What this row is of the rows above, unless ordinary votes could match by chance."""
    given = ~np.isnan(own) & ~np.isnan(above).all(axis=0)
    if given.sum() < 2 or (len(above) < 3 and not hinted):
        return None
    top = next((top for top in _USUAL_TOPS if top >= np.nanmax(above)), np.nanmax(above))
    own, above, filled = own[given], above[:, given], filled[:, given]
    fractional = bool((own % 1 != 0).any())
    unlike_votes = (own > top).any() or (fractional and (len(own) > 2 or (own % 0.5 != 0).any()))
    if not (hinted or odd or unlike_votes):
        return None
    rounding = 0.051 if fractional or not hinted else 0.501
    for name, expected, slack in (
        ("count", (~np.isnan(above)).sum(axis=0), 0),
        ("count", filled.sum(axis=0), 0),
        ("sum", np.nansum(above, axis=0), 0.051),
        ("mean", np.nanmean(above, axis=0), rounding),
    ):
        if (np.abs(own - expected) <= slack).all():
            return name
    return None
