"""Scores that can be read, but deserve a second look."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...support import BoolArray, FloatArray, Notice, quoted
from .. import notices
from ..tables.headers import words
from ..tables.ids import Ids, one_line
from ..tables.values import SAMPLE
from ..validate.direction import is_rank, shows_direction
from ..validate.reading import Reading

_MOST_TRACKS = 200
_USUAL_TOPS = (4, 5, 6, 7, 9, 10)  # of scales that start at 1


def of_scores(reading: Reading) -> Iterator[Notice]:
    extract, options, scale = reading.extract, reading.options, reading.scale
    yield from _of_strays(reading, "confidence", reading.confidence)
    if extract.is_plain:
        yield from _of_copies(reading)
    if reading.grades:
        return
    yield from _of_labels(reading)
    if any(map(is_rank, extract.headers["score"])):
        yield notices.PLACES()
    if extract.is_plain and not options.scale:
        yield from _of_zeros(reading)
    if scale.origin != "assumed":
        return
    scores, rows = reading.score.values, reading.rows
    if others := list(_of_other_scales(scores, reading.reviewer)):
        yield from others
    else:
        yield from _of_strays(reading, "score", scores)
    if not scale.lower_is_better:
        yield from _of_ranks(reading)
    if (
        forms := extract.cells.get("track") if extract.forms is None else extract.forms
    ) is not None:
        yield from _of_tracks(Ids.of(forms, one_line)[rows], reading.paper[rows], scores[rows])


def _of_copies(reading: Reading) -> Iterator[Notice]:
    """A paper's total or mean, repeated beside each of its reviewers."""
    rows = reading.rows[: 10 * SAMPLE]
    own = pd.Series(reading.score.values[rows]).groupby(reading.paper.codes[rows])
    is_copied = (own.nunique() == 1).all() and own.first()[own.size() > 1].nunique() > 3
    if is_copied and (own.size() - 1).sum() >= 10:
        yield notices.COPIED_SCORES(columns=reading.extract.headers["score"])


def _of_labels(reading: Reading) -> Iterator[Notice]:
    """Labels in words that we do not know may run the other way."""
    labels = reading.score.labels
    if len(set(labels)) > 1 and not shows_direction(labels) and not reading.scale.lower_is_better:
        (low, first), (high, last) = min(labels), max(labels)
        yield notices.UNKNOWN_LABELS(low=low, first=first, high=high, last=last)


def strays(values: FloatArray) -> BoolArray:
    """The few values that a wide gap parts from the rest, such as 77 and 88 out of 10."""
    given = np.sort(values[~np.isnan(values)])
    distinct, few = pd.unique(given), max(len(given) // 50, min(3, len(given) // 5), 1)
    if len(distinct) < 4 or (len(given) < 20 and np.abs(distinct).max() <= 10):
        return np.zeros(len(values), bool)
    low, high = given[few], given[-1 - few]
    for value in sorted(distinct, key=lambda value: max(low - value, value - high)):
        if max(low - value, value - high) <= max((high - low) / 2, 3 * np.diff(distinct).min()):
            low, high = min(low, value), max(high, value)
    return (values < low) | (values > high)


def _of_strays(reading: Reading, role: str, values: FloatArray) -> Iterator[Notice]:
    if len(rows := np.flatnonzero(strays(values))):
        shown, place = (
            [f"{value:g}" for value in np.unique(values[rows])[:10]],
            reading.extract.place,
        )
        yield (notices.STRAY_SCORES if role == "score" else notices.STRAY_CONFIDENCES)(
            values=", ".join(shown),
            codes=",".join(shown),
            papers=sorted(reading.paper[rows].used)[:11],
            places=" ".join(f"{place(row)}: {role} {values[row]:g}." for row in rows[:10]),
        )


def _of_zeros(reading: Reading) -> Iterator[Notice]:
    """A 0 or -1 that is outside a usual scale, or stands apart, and does not go to weak papers."""
    scores, scale = reading.parts, reading.scale
    if reading.is_sum and not (scores < 0).any():  # a 0 for one criterion is a score
        scores = reading.score.values[None]
    values, counts = np.unique(scores[~np.isnan(scores)], return_counts=True)
    if len(values) < 2 or values[0] not in (0, -1) or values[1] < 0 or values[-1] < 4:
        return
    least, following, top = values[[0, 1, -1]]
    is_outside = top in _USUAL_TOPS and following >= least + 1
    is_apart = following - least > top / 4 or counts[0] > max(2, counts[1])
    # Less evidence will do where scores pile up towards the bottom, or fill the usual 0 to 4.
    piles_up = following == least + 1 and (np.diff(counts) < 0).all() and counts[1] > 20
    errors = 2 if values.tolist() == [0, 1, 2, 3, 4] else 3
    if piles_up and not scale.lower_is_better:
        errors = 1
    if (is_outside or is_apart) and not _go_with_low_scores(scores, least, reading.paper, errors):
        count, ends = int((scores == least).any(axis=0).sum()), f"{scale.low:g}:{scale.high:g}"
        yield notices.ZEROS(code=int(least), count=count, scale=ends)


def _go_with_low_scores(scores: FloatArray, least: float, paper: Ids, errors: int) -> bool:
    """A true lowest score goes to papers that others find weak. A code goes to any paper."""
    others = pd.DataFrame(np.where(scores == least, np.nan, scores).T).mean(axis=1)
    means = others.groupby(paper.codes).mean().dropna()
    counts = np.bincount(paper.codes, (scores == least).any(axis=0))[means.index]
    error = means.std() * np.sqrt((counts**2).sum() - counts.sum() ** 2 / len(counts))
    low, high = others.min(), others.max()
    are_weakest = (means[counts > 0] <= low + 0.15 * (high - low)).all() and counts.any()
    return bool(are_weakest or counts @ (means - means.mean()) < -errors * error)


def _of_ranks(reading: Reading) -> Iterator[Notice]:
    named = {"standing", "order", "preference"} & {
        *words(" ".join(reading.extract.headers["score"]))
    }
    if named or _are_places(reading.score.values[reading.rows], reading.reviewer[reading.rows]):
        yield notices.RANKS()


def _are_places(scores: FloatArray, reviewer: Ids) -> bool:
    if np.sum(scores == 1) != len(reviewer.used) or not 1 < scores.max() < len(scores) > 5:
        return False
    return bool((pd.Series(scores).groupby(reviewer.codes).rank(method="first") == scores).all())


def _of_other_scales(scores: FloatArray, reviewer: Ids) -> Iterator[Notice]:
    groups = pd.Series(scores).groupby(reviewer.codes)
    usual = groups.max().median()
    if usual <= 20 and np.nanmax(scores) <= 3 * usual:
        return
    own = groups.agg(["median", "max", "count"]).dropna()
    is_odd = (own["median"] > 3 * usual) | ((own["max"] < usual / 7) & (usual > 20))
    if usual > 0 and len(own) > 2 and len(odd := own[is_odd & (own["count"] > 1)]):
        yield notices.OTHER_SCALE(count=len(odd), ids=sorted(reviewer.labels[odd.index]))


def _of_tracks(track: Ids, paper: Ids, scores: FloatArray) -> Iterator[Notice]:
    """One track's scores may go far beyond a scale that another track fills."""
    order = np.argsort(track.codes, kind="stable")
    groups = np.split(scores[order], np.cumsum(np.bincount(track.codes))[:-1])
    by_size = sorted(range(len(groups)), key=lambda code: -len(groups[code]))[:_MOST_TRACKS]
    codes = [code for code in by_size if len(groups[code]) >= 6]
    # Reviews of one paper agree, so the evidence lies between the counts of papers and of reviews.
    track_of = np.full(len(paper.labels), len(groups))
    track_of[paper.codes] = track.codes
    papers = np.bincount(track_of, minlength=len(groups))
    size = np.sqrt([len(groups[code]) * papers[code] for code in codes])
    low = np.array([groups[code].min() for code in codes])
    high = np.array([groups[code].max() for code in codes])
    for wide, code in enumerate(codes):
        own = np.sort(groups[code])
        inside = (np.searchsorted(own, high, "right") - np.searchsorted(own, low)) / len(own)
        beyond = np.maximum(high[wide] - high, low - low[wide])
        fills_a_scale = (low <= 1) & (high > low) & (beyond >= 0.4 * (high - low))
        far_apart = (high > 0) & (high[wide] > 4 * high)
        unlikely = (inside <= 0.75) & (inside**size < 1e-3)
        if (differs := (fills_a_scale | far_apart) & unlikely).any():
            narrow = int(differs.argmax())
            yield notices.DIFFERENT_SCALES(
                evidence=f"{quoted(track.labels[codes[narrow]])} has scores from {low[narrow]:g} "
                f"to {high[narrow]:g}, and {quoted(track.labels[code])} from {low[wide]:g} to "
                f"{high[wide]:g}"
            )
            return
