"""Means, counts and totals that stand where a paper or a reviewer should."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...support import FloatArray, InputError, quoted, stop
from .. import notices
from ..extract import Roles
from ..tables import Table, each, key
from ..tables.headers import PEOPLE_WORDS, SUMMARY_WORDS, WEIGHTS, vocabulary, words
from ..tables.ids import id_pattern
from ..tables.values import bare_numbers
from .columns import per_review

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
_FIGURES: dict[str, Callable[..., FloatArray]] = {
    "count": lambda lines, axis: np.sum(~np.isnan(lines), axis),
    "gap": lambda lines, axis: np.nanmax(lines, axis) - np.nanmin(lines, axis),
    "sum": np.nansum,
    "mean": np.nanmean,
    "median": np.nanmedian,
    "min": np.nanmin,
    "max": np.nanmax,
}


def is_summary(label: str) -> bool:
    """Whether a row of this label cannot be a paper."""
    own = set(words(label))
    return own <= _KNOWN and bool(own & _TELLING or (own & _COUNTED and len(own) > 1))


def figures(own: FloatArray, others: FloatArray, names: str, slack: float = 0) -> str | None:
    """Which of these figures of the other lines this line is; `others` is (line, entry)."""
    given = ~np.isnan(own) & ~np.isnan(others).all(axis=0)
    for name in names.split() if given.any() else ():
        if (np.abs(_FIGURES[name](others[:, given], axis=0) - own[given]) <= slack).all():
            return name
    return None


def passes_for_votes(own: FloatArray, others: FloatArray) -> bool:
    """Whether a line named like a summary holds ordinary scores."""
    given = ~np.isnan(own) & ~np.isnan(others).all(axis=0)
    if not given.any() or np.nanmax(own) > np.nanmax(others) + 1 or (own[given] % 0.5).any():
        return False
    return not figures(own, others, "mean median min max sum count", 0.5)


def without_summaries(table: Table, roles: Roles, confirmed: bool) -> Table:
    """A long table less its rows of totals, and less totals of nothing."""
    paper, reviewer, score = roles["paper"][0], roles["reviewer"][-1], roles["score"][0]
    zeros = {text for text in set(table.cells[:, score]) if not text.strip("0., ") and "0" in text}
    if zeros and len(parts := per_review(table, roles)) > 1:
        zero = each(table.cells[:, score], zeros.__contains__, bool)
        table = replace(table, cells=table.cells.copy())  # empty criteria add up to 0
        table.cells[zero & np.isnan(bare_numbers(table.cells[:, parts])).all(axis=1), score] = ""
    cells = table.cells[:, reviewer]
    rows = cells == ""
    rows[rows] = each(table.cells[rows][:, [0, paper]], is_summary, bool).any(axis=1)
    labels = dict.fromkeys(cells)
    joined = "\0".join(labels).casefold()  # as one text, since there may be a million
    if not any(word in joined for word in _NEVER_NAMES | _JOINT):
        return table.without(rows, REASON)
    named = {label: own for label in labels if (own := set(words(label))) <= _KNOWN | _JOINT}
    certain = {label for label, own in named.items() if own & _NEVER_NAMES}
    for label, own in named.items():
        doubtful = own & _JOINT or (certain and key(label) in _MAYBE_NAMES)
        if doubtful and label not in certain and not confirmed:
            raise stop(
                "{place}: the reviewer {label!q} may be a summary of the other reviews. Delete "
                "these rows or, if it is a sheet or a file, add {--ignore:{label}}. If it is a "
                "person, add {--confirm-reviewers}.",
                place=table.place(int((cells == label).argmax())),
                label=label,
            )
    return table.without(rows | each(cells, certain.__contains__, bool), REASON)


def without_footers(table: Table, paper: int, people: list[int]) -> Table:
    """A proposal may be called MEAN, if it has ordinary votes, and is not last or is an acronym."""
    labels, values = table.column(paper), bare_numbers(table.cells[:, people])
    rows = each(labels, is_summary, bool)
    acronyms = all(label.isalpha() and label.isupper() for label in labels if label)
    for row in np.flatnonzero(rows if acronyms else rows[: np.flatnonzero(~rows).max(initial=0)]):
        rows[row] = " " in labels[row] or not passes_for_votes(values[row], values[~rows])
    weights = np.isin(each(labels, key), list(WEIGHTS))
    if len(set(values[weights][~np.isnan(values[weights])])) > 1:
        table = table.noting(notices.UNUSED_WEIGHTS(columns=list(labels[weights])))
    table = table.without(rows | weights, REASON)
    _check_footers(table, paper, people, values[~(rows | weights)])
    return table


def _check_footers(table: Table, paper: int, people: list[int], values: FloatArray) -> None:
    """Stop at one of a matrix's last rows if it seems to sum up the rows above."""
    labels, rows = table.column(paper), np.flatnonzero(~np.isnan(values).all(axis=1))
    for end in range(len(rows) - 1, max(len(rows) - 1 - _MOST_FOOTERS, 1), -1):
        row, above = int(rows[end]), rows[:end]
        patterns, pattern = set(map(id_pattern, labels[above[-1000:]])), id_pattern(labels[row])
        if not pattern or pattern in patterns:
            return
        odd = all("0" in own for own in patterns) and "0" not in pattern
        hinted = bool((_TELLING | _COUNTED).intersection(words(labels[row])))
        own, most = values[row][~np.isnan(values[row])], np.nanmax(values[above])
        top = next((top for top in _USUAL_TOPS if top >= most), most)
        unlike_votes = (own > top).any() or (own % (1 if len(own) > 2 else 0.5)).any()
        found = "summary" if hinted and odd and len(patterns) < len(above) else None
        if not found and len(own) > 1 and (hinted or (end > 2 and (odd or unlike_votes))):
            filled = np.where(table.cells[above][:, people] == "", np.nan, 0)
            rounding = 0.501 if hinted and not (own % 1).any() else 0.051
            found = figures(values[row], filled, "count")
            found = found or figures(values[row], values[above], "count sum mean", rounding)
        if found:
            raise InputError(
                f"{table.place(row)}: {quoted(labels[row])} holds the {found} of each column, it "
                "seems. Delete the row; or, if it is a proposal, move it just below the header."
            )
