"""Several rows for one review: exact repeats, later versions, rounds, or one for each criterion."""

import re
import warnings

import numpy as np
import pandas as pd

from ...support import (
    FloatArray,
    InputError,
    IntArray,
    Setting,
    Words,
    joined,
    listing,
    quoted,
    stop,
    text,
)
from .. import notices
from ..extract import Extract
from ..options import Unclear
from ..shape.blocks import LABELS
from ..tables import TextArray, each, key
from ..tables.headers import QUESTION_WORDS, names_a_sum, suggests, vocabulary, words
from ..tables.ids import Ids
from ..tables.values import ROUNDING, Numbers, holds_times

_WHEN = vocabulary("timestamp time date submitted modified updated completion")
_MOST_CRITERIA = 50
_NO_CRITERIA = "row{s} of a total or a confidence among the criteria"


def one_row_each(
    extract: Extract,
    how: str | None,
    paper: Ids,
    reviewer: Ids,
    numbers: Numbers,
    further: dict[str, FloatArray],
) -> IntArray:
    """A row for each review. Where it stands for several, their values are merged into it.

    `further` has the confidence and the covariates, under what a message should call them.
    """
    score = numbers.values  # a later form that declares a conflict takes the score back
    rows: IntArray = np.flatnonzero(~np.isnan(score) | (numbers.marked & (how == "latest")))
    review = paper.codes.astype(np.int64) * len(reviewer.labels) + reviewer.codes
    criterion = Ids.of(extract.cells["criterion"]) if "criterion" in extract.cells else None
    entry = review if criterion is None else review * len(criterion.labels) + criterion.codes
    if criterion is not None:
        others = each(criterion.labels, _is_no_criterion, bool)[criterion.codes[rows]]
        extract.skipped[_NO_CRITERIA] += int(others.sum())
        rows = rows[~others]
    if how == "latest":
        rows = _by_time(extract, rows, entry)
    rows = rows[np.argsort(entry[rows], kind="stable")]
    again = np.flatnonzero(np.diff(entry[rows]) == 0)
    earlier, later = rows[again], rows[again + 1]
    for noun, values in (("scores", score), *further.items()):
        same = np.isclose(values[earlier], values[later], rtol=0, atol=0, equal_nan=True)
        if how == "mean":
            values[rows] = pd.Series(values[rows]).groupby(entry[rows]).transform("mean")
        elif not how and not same.all():
            first, second = int(earlier[same.argmin()]), int(later[same.argmin()])
            both = " and ".join(f"{values[row]:g}" for row in (first, second))
            advice, mend = _what_repeats_are(extract, rows, entry)
            doubt = (
                f"{extract.place(second)}: reviewer {quoted(reviewer.text(second))} has two "
                f"different {noun} for paper {quoted(paper.text(second))}, "
                f"{both.replace('nan', 'none')}; the other is at {extract.place(first)}. "
                f"The paper was read from {listing(extract.headers['paper'])}, and the reviewer "
                f"from {listing(extract.headers['reviewer'])}."
            )
            raise Unclear(joined([doubt, extract.if_repeated or advice], "\n"), **mend)
    reason = {None: "exact repeat{s} of a review", "latest": "earlier version{s} of a review"}
    extract.skipped[reason.get(how, "repeat{s} averaged into a review")] += len(later)
    rows = np.delete(rows, again)
    rows = rows[~np.isnan(score[rows])]
    if criterion is None:
        return rows
    totals = np.isin(criterion.codes[rows], _totals(review[rows], criterion[rows], score[rows]))
    extract.skipped[_NO_CRITERIA] += int(totals.sum())
    rows = rows[~totals]
    own = pd.Series(score[rows]).groupby(review[rows])
    if (short := (own.transform("size") < len(criterion[rows].used)).to_numpy()).any():
        raise InputError(
            f"{extract.place(int(rows[short.argmax()]))}: this review lacks a score for one of the "
            f"criteria {listing(criterion[rows].used)}, so its total would be too low. Fill it in."
        )
    score[rows] = own.transform("sum")
    for values in further.values():
        values[rows] = pd.Series(values[rows]).groupby(review[rows]).transform("mean")
    return rows[np.unique(review[rows], return_index=True)[1]]


def _is_no_criterion(label: str) -> bool:
    return names_a_sum(label) or suggests(label, "confidence")


def _totals(review: IntArray, criterion: Ids, score: FloatArray) -> list[int]:
    """The criteria that are a sum or a mean of others in every review, whatever their name."""
    from scipy.optimize import nnls

    if not 2 < len(criterion.used) <= _MOST_CRITERIA:
        return []
    table = pd.Series(score, [review, criterion.codes]).unstack().dropna().drop_duplicates()
    totals = []
    for code, own in table.items() if len(table) >= 2 * table.shape[1] else ():
        parts = table.drop(columns=code).to_numpy()
        weights = nnls(parts, own.to_numpy())[0]
        is_exact = np.abs(parts @ weights - own).max() < ROUNDING and (weights > 0.01).sum() > 1
        if is_exact and (weights.sum() > 1.5 or (own % 1).any()):
            totals.append(code)
    return totals


def _is_time(header: str, cells: TextArray) -> bool:
    return bool(_WHEN.intersection(words(header)) or holds_times(cells))


def _by_time(extract: Extract, rows: IntArray, entry: IntArray) -> IntArray:
    """In the order of a column of times, if there is one, and else of the file."""
    headers = [header for header, cells in extract.others.items() if _is_time(header, cells)]
    extract.notice(notices.LATEST, basis=quoted(headers[-1]) if headers else "its row")
    if not headers:
        return rows
    orders = []
    for day_first in (False, True):
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(
                extract.others[headers[-1]][rows], errors="coerce", dayfirst=day_first, utc=True
            )
        iso = all(re.match(r"[0-9]{4}", text) for text in extract.others[headers[-1]][rows[:10]])
        if times.notna().all() and not (iso and day_first):
            orders.append(rows[np.lexsort((times.argsort(kind="stable").argsort(), entry[rows]))])
    if not orders or (orders[0] != orders[-1]).any():
        raise stop(
            "The times under {column!q} do not say which review is the latest. Write them as "
            "2026-03-14 09:00, or sort the file and add {--ignore:{column}}.",
            column=headers[-1],
        )
    return orders[0]


def _what_repeats_are(
    extract: Extract, rows: IntArray, entry: IntArray
) -> tuple[Words, dict[str, str]]:
    """The columns that tell such rows apart, and the flag for each thing that they can be."""
    entries = len(np.unique(entry[rows]))
    telling = {
        header: len(pd.DataFrame({"entry": entry[rows], "own": cells[rows]}).drop_duplicates())
        for header, cells in extract.others.items()
    }
    differing = [
        name for name in sorted(telling, key=lambda n: -telling[n]) if telling[name] > entries
    ]
    times = [name for name in differing if _is_time(name, extract.others[name])]
    names = [name for name in differing if name not in times]
    groups = [name for name in names if len(set(extract.others[name][rows])) < 0.8 * len(rows)]
    are_few = len(rows) - entries <= max(1, entries / 3)
    again = text("{--repeats:latest}, or {--repeats:mean}")
    if not groups:
        if not are_few and not times:
            doubt = "No column that is read tells them apart. Check the paper's and the reviewer's."
            return text(
                "{doubt} If reviews were repeated, give {again}.", doubt=doubt, again=again
            ), {}
        mend = {"repeats": "latest"} if times and are_few and not names else {}
        advice = "If those are right, delete the wrong score or, if it was sent again, give"
        return joined([advice, text("{again}.", again=again)]), mend
    name = groups[0] if len(groups) == 1 else "COLUMN"
    lines = [text("Such rows differ in {columns:6}. Such a column may be", columns=groups)]
    for role in ("paper", "reviewer"):
        own = [header for header in extract.headers[role] if header != LABELS]
        if role == "paper" and own:
            lines.append(text("  the paper: {--paper:{name}}", name=name))
        lines.append(joined([f"  part of the {role}:", Setting(role, [*own, name])]))
    lines += [
        text("  a criterion: {--criterion:{name}}", name=name),
        text("  a stage: {--where:{condition}}", condition=f"{name}=VALUE"),
        text("  a resubmission, a further round or a repeated rating: {again}", again=again),
    ]
    criteria = [name for name in groups if key(name) in QUESTION_WORDS]
    return joined(lines, "\n"), {"criterion": criteria[0]} if len(criteria) == 1 else {}
