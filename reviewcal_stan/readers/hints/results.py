"""A column or a sheet of results, which was read as one more reviewer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...support import BoolArray, FloatArray, Notice
from .. import notices
from ..tables.ids import Ids
from ..tables.values import ROUNDING
from ..validate.reading import Reading

_FEWEST_PAPERS = 4
_CHANCE, _CHANCE_IF_LAST = 0.0002, 0.005  # results mostly stand in the last column or sheet


def of_results(reading: Reading) -> Iterator[Notice]:
    """Someone who gives the same figure of the others' scores, wherever those disagree."""
    paper, reviewer = reading.paper[reading.rows], reading.reviewer[reading.rows]
    if not (is_busy := np.bincount(reviewer.codes) >= len(paper.used) / 2).any():
        return
    scores = reading.score.values[reading.rows]
    figures, disagree = _of_the_others(paper, scores)
    load = np.bincount(reviewer.codes, disagree)
    is_whole = np.bincount(reviewer.codes, scores % 1) == 0
    suspects = is_busy & (load >= _FEWEST_PAPERS)
    chances = np.full(len(load), _CHANCE)
    if reading.extract.format == "matrix" or reading.options.reviewer_from == "sheet":
        chances[reviewer.codes[reading.rows.argmax()]] = _CHANCE_IF_LAST
    for name, figure in figures.items():
        rounds = is_whole & (name != "sum")
        hits = disagree & (
            np.abs(figure - scores) <= np.where(rounds, 0.5, ROUNDING)[reviewer.codes]
        )
        for code in np.flatnonzero(suspects & (np.bincount(reviewer.codes, hits) == load)):
            is_theirs = reviewer.codes == code
            luck = (hits[~is_theirs].sum() + 1) / (disagree[~is_theirs].sum() + 2)
            is_exact = name in ("mean", "sum") and not rounds[code]
            is_rare = luck ** load[code] < chances[code]
            if is_exact or (is_rare and _is_crossed(paper, reviewer, scores, is_theirs)):
                suspects[code] = False
                yield notices.SUMMARY_REVIEWER(figure=name, name=reviewer.labels[code])


def _of_the_others(paper: Ids, scores: FloatArray) -> tuple[dict[str, FloatArray], BoolArray]:
    """For each review, figures of its paper's other scores, and whether those disagree."""
    order = np.lexsort((scores, paper.codes))
    ordered, position, counts = scores[order], np.argsort(order), np.bincount(paper.codes)
    start, others = (np.cumsum(counts) - counts)[paper.codes], counts[paper.codes] - 1

    def nth(n: np.ndarray | int) -> FloatArray:
        return ordered.take(start + n + (start + n >= position), mode="clip")

    total = np.bincount(paper.codes, scores)[paper.codes] - scores
    least, most = nth(0), nth(others - 1)
    figures = {
        "sum": total,
        "mean": total / np.maximum(others, 1),
        "median": (nth((others - 1) // 2) + nth(others // 2)) / 2,
        "trimmed mean": (total - least - most) / np.where(others > 2, others - 2, np.nan),
    }
    return figures, (others > 1) & (least < most)


def _is_crossed(paper: Ids, reviewer: Ids, scores: FloatArray, is_theirs: BoolArray) -> bool:
    """Someone between a harsh and a generous colleague is in the middle by right."""
    theirs = np.full(len(paper.labels), np.nan)
    theirs[paper.codes[is_theirs]] = scores[is_theirs]
    gaps = pd.Series(scores - theirs[paper.codes]).groupby(reviewer.codes)
    return bool(((gaps.min() < 0) & (gaps.max() > 0)).sum() > 1)
