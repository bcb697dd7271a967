"""Scores that can be read, but deserve a second look."""

import numpy as np
import pandas as pd

from ...reviews.scale import Scale
from ...support import BoolArray, FloatArray
from .. import notices
from ..extract import Extract
from ..tables.headers import words
from ..tables.ids import Ids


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


def of_values(extract: Extract, role: str, values: FloatArray, paper: Ids) -> None:
    if len(rows := np.flatnonzero(strays(values))):
        shown = [f"{value:g}" for value in np.unique(values[rows])[:10]]
        extract.notice(
            notices.STRAY_SCORES if role == "score" else notices.STRAY_CONFIDENCES,
            values=", ".join(shown),
            codes=",".join(shown),
            papers=sorted(paper[rows].used)[:11],
            places=" ".join(f"{extract.place(row)}: {role} {values[row]:g}." for row in rows[:10]),
        )


def of_zeros(extract: Extract, scores: FloatArray, paper: Ids, scale: Scale) -> None:
    """For scores as they were written, before any are added up; (criterion, row)."""
    given = scores[~np.isnan(scores)]
    least = given.min(initial=1)
    may_be_a_code = least in (0, -1) and given.max() > 1 and given[given > least].min() >= 0
    if may_be_a_code and not _go_with_low_scores(scores, least, paper):
        count, ends = int((scores == least).any(axis=0).sum()), f"{scale.low:g}:{scale.high:g}"
        extract.notice(notices.ZEROS, code=int(least), count=count, scale=ends)


def _go_with_low_scores(scores: FloatArray, least: float, paper: Ids) -> bool:
    """A true lowest score goes to papers that others find weak. A code goes to any paper."""
    others = pd.DataFrame(np.where(scores == least, np.nan, scores).T).mean(axis=1)
    means = others.groupby(paper.codes).mean().dropna()
    counts = np.bincount(paper.codes, (scores == least).any(axis=0))[means.index]
    error = means.std() * np.sqrt((counts**2).sum() - counts.sum() ** 2 / len(counts))
    return bool(counts @ (means - means.mean()) < -3 * error)


def of_ranks(extract: Extract, scores: FloatArray, reviewer: Ids) -> None:
    """For scores of which the higher is taken as the better."""
    places = pd.Series(scores).groupby(reviewer.codes).rank(method="first").dropna()
    named = {"standing", "order", "preference"} & {*words(" ".join(extract.headers["score"]))}
    if named or (len(places) > 5 and places.max() > 1 and (places == scores[places.index]).all()):
        extract.notice(notices.RANKS)


def of_scores(extract: Extract, scores: FloatArray, reviewer: Ids) -> None:
    """For scores whose scale nobody has stated."""
    own = pd.Series(scores).groupby(reviewer.codes).agg(["median", "max", "count"]).dropna()
    usual = own["max"].median()
    is_odd = (own["median"] > 3 * usual) | ((own["max"] < usual / 7) & (usual > 20))
    if usual > 0 and len(own) > 2 and len(odd := own[is_odd & (own["count"] > 1)]):
        extract.notice(notices.OTHER_SCALE, count=len(odd), ids=sorted(reviewer.labels[odd.index]))
