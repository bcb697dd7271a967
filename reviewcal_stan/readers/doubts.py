"""Scores and reviewers that can be read, but deserve a second look."""

import numpy as np
import pandas as pd

from ..support import BoolArray, FloatArray, IntArray, as_word, count_of
from .layouts.checks import slot
from .layouts.extract import Extract
from .options import Unclear
from .tables import listing, quoted
from .tables.headers import vocabulary, words
from .tables.ids import Ids

_ORDERS = vocabulary("standing order preference")
_GROUPS = vocabulary("panel room committee jury group table section site session heat")


def strays(values: FloatArray) -> BoolArray:
    """The few values that a wide gap parts from the rest, such as 77 and 88 out of 10."""
    given = np.sort(values[~np.isnan(values)])
    distinct, few = np.unique(given), max(len(given) // 50, min(3, len(given) // 5), 1)
    if len(distinct) < 4:
        return np.zeros(len(values), bool)
    low, high = given[few], given[-1 - few]
    for value in sorted(distinct, key=lambda value: max(low - value, value - high)):
        if max(low - value, value - high) <= max((high - low) / 2, 3 * np.diff(distinct).min()):
            low, high = min(low, value), max(high, value)
    return (values < low) | (values > high)


def of_values(extract: Extract, role: str, values: FloatArray) -> None:
    if len(rows := np.flatnonzero(strays(values))):
        shown = ", ".join(f"{value:g}" for value in np.unique(values[rows])[:10])
        extract.notes.append(
            f"Warning: the {role} {shown} is far from all others. Correct a slip, or name a code "
            "for no score with --missing."
        )
        extract.private_notes += [
            f"{extract.place(row)}: {role} {values[row]:g}." for row in rows[:10].tolist()
        ]


def of_zeros(extract: Extract, scores: FloatArray) -> None:
    """For scores as they were written, before any are added up; (criterion, row)."""
    given = scores[~np.isnan(scores)]
    if (least := given.min(initial=1)) in (0, -1) and not given[given > least].min(initial=1) < 0:
        extract.notes.append(
            f"Warning: {least:g} is taken as the lowest score in "
            f"{count_of(int((scores == least).any(axis=0).sum()), 'review')}. If it stands for no "
            f"score, add --missing={least:g}; if not, state the --scale."
        )


def of_ranks(extract: Extract, scores: FloatArray, reviewer: Ids) -> None:
    """For scores of which the higher is taken as the better."""
    own = pd.Series(scores).groupby(reviewer.codes)
    places = own.rank(method="first").dropna()
    named = any(_ORDERS.intersection(words(header)) for header in extract.score_headers)
    if named or (len(places) > 5 and places.max() > 1 and (places == scores[places.index]).all()):
        extract.notes.append(
            "Warning: the scores look like places in each reviewer's order, yet the higher is "
            "taken as the better. If 1 is the best, add --lower-is-better."
        )


def of_scores(extract: Extract, scores: FloatArray, reviewer: Ids) -> None:
    """For scores whose scale nobody has stated."""
    of_values(extract, "score", scores)
    own = pd.Series(scores).groupby(reviewer.codes).agg(["median", "max", "count"]).dropna()
    usual = own["max"].median()
    odd = own[
        (own["count"] > 1)
        & ((own["median"] > 3 * usual) | ((own["max"] < usual / 7) & (usual > 20)))
    ]
    if usual > 0 and len(own) > 2 and len(odd):
        extract.notes.append(
            f"Warning: the scores of {count_of(len(odd), 'reviewer')} seem to be on another scale "
            "than the rest. Rescale them, or use --without-reviewer."
        )
        extract.private_notes.append(f"On another scale: {listing(reviewer.labels[odd.index])}.")


def of_reviewers(extract: Extract, paper: Ids, reviewer: Ids, rows: IntArray, where: str) -> None:
    paper, reviewer = paper[rows], reviewer[rows]
    labels = reviewer.used
    if len(labels) >= max(10, 1.5 * len(paper.used), 0.95 * len(rows)):
        extract.notes.append(
            "Warning: hardly any reviewer appears twice. If these ids are made afresh for each "
            "paper, nobody can be calibrated: get an export that says who wrote each review."
        )
    if len(labels) > 30 or "reviewer 2" in extract.cells or not all(map(slot, labels)):
        return
    track = {extract.columns["track"]: extract.cells["track"]} if "track" in extract.cells else {}
    for header, cells in (track | extract.others).items():
        group = Ids.of(cells[rows])
        table = pd.DataFrame({"group": group.codes, "paper": paper.codes, "who": reviewer.codes})
        apart = (
            table.groupby("paper")["group"].nunique().max()
            == 1
            < len(group.used)
            <= len(paper.used) / 2
        )
        if apart and table.groupby("who")["group"].nunique().median() == len(group.used):
            is_matrix = extract.format == "matrix"
            names = [header] if is_matrix else [header, extract.columns["reviewer"]]
            flags = " ".join(f"--reviewer {as_word(name)}" for name in names)
            flags += " --format matrix" * is_matrix
            doubt = (
                f"the same numbered reviewers recur under every {quoted(header)}. If each has its "
                f"own people, add {flags}; if not, --confirm-reviewers."
            )
            if _GROUPS.intersection(words(header)):
                raise Unclear(
                    f"{where}: {doubt}", reviewer=names, **{"format": "matrix"} if is_matrix else {}
                )
            if header in track:
                extract.notes.append(f"Warning: {doubt}")
