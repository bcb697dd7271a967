"""Columns of a wide table that stand for other people than they were taken for, or for none."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ...support import FloatArray
from .. import notices
from ..extract import Extract
from ..shape.summaries import figures, is_summary
from ..tables import Table
from ..tables.headers import SUMMARY_WORDS, suggests, unnumbered, words
from ..tables.values import MARKERS, bare_numbers, holds_numbers

_SERIAL = re.compile(r"[0-9]+|(?<=[a-z _])[A-Z]$")  # of Judge 1, or JudgeA


def of_assessors(extract: Extract, names: list[str], values: FloatArray) -> None:
    """The (assessor, paper) numbers of a matrix."""
    table = pd.DataFrame(values.T)
    kinds, counts, sums = table.nunique().to_numpy(), table.count(axis=1), table.sum(axis=1)
    are_places = (table.min() == 1) & (table.max() <= len(table)) & (kinds > 0.6 * table.count())
    for at, name in enumerate(names if len(names) > 2 else ()):
        own, usual = table[at], np.median(np.delete(kinds, at))
        if kinds[at] == 2 and own.count() >= 6 and usual > (2 if own.max() <= 2 else 3):
            doubt = "has two values, where the others have many"
        elif are_places[at] and not are_places.all() and kinds[at] > 3:
            means = ((sums - own) / (counts - 1)).rank()
            is_reversed = means.nunique() > 1 and own.rank().corr(means) < -0.85
            if not is_reversed and not kinds[at] >= max(8, 0.8 * len(table), 1.2 * usual):
                continue
            doubt = "ranks or numbers the rows"
        else:
            continue
        extract.notice(notices.ODD_ASSESSOR, doubt=doubt, column=name)


def of_odd_names(extract: Extract, names: list[str]) -> None:
    """JudgeA, JudgeB, JudgeC and Quiz."""
    patterns = [_SERIAL.sub("0", name) for name in names]
    usual, count = Counter(patterns).most_common(1)[0]
    odd = [name for name, own in zip(names, patterns, strict=True) if own != usual]
    if 0 < len(odd) < count and count > 2:
        extract.notice(notices.ODD_NAMES, alike=count, count=len(names), columns=odd)


def of_slots(extract: Extract, table: Table, assessors: list[int]) -> None:
    """Beside a matrix's columns, a few labels that never come twice in a row: who gave each."""
    beside: dict[str, list[int]] = {}
    for column, name in enumerate(unnumbered(table.header)):
        if column not in assessors and {column - 1, column + 1}.intersection(assessors):
            beside.setdefault(name, []).append(column)
    for name, columns in beside.items():
        cells = table.cells[:, columns]
        could_be_chance = len(table) < 20 and holds_numbers(cells.ravel())
        if len(columns) < 2 or (could_be_chance and not suggests(name, "reviewer")):
            continue
        rows = [[cell for cell in row if cell.lower() not in ("", *MARKERS)] for row in cells]
        labels = [cell for row in rows for cell in row]
        if len(set(labels)) < 0.75 * len(labels) and all(len({*r}) == len(r) for r in rows):
            extract.notice(notices.NAMES_BESIDE_SCORES, column=name)


def of_further_scores(extract: Extract) -> None:
    """Beside pairs of reviewer and score, a column of scores that has no reviewer."""
    reviews = pd.DataFrame(
        {"paper": extract.cells["paper"], "score": bare_numbers(extract.scores[0])}
    ).dropna()
    papers, scores = reviews["paper"], reviews["score"]
    reviews["slot"] = reviews.groupby("paper").cumcount()
    others = reviews.pivot(index="slot", columns="paper", values="score")
    means, found = others.mean(), []
    for name, cells in extract.others.items():
        values = pd.Series(bare_numbers(cells)[reviews.index], reviews.index).groupby(papers)
        own = values.first()
        is_alike = own.dropna().between(scores.min() - 1, scores.max() + 1).all()
        is_alike &= (scores % 1).any() or not (own % 1).any()
        if not is_alike or own.nunique() < 2 or values.nunique().max() > 1:
            continue
        is_long = own.count() >= 10  # or one reviewer may be the highest throughout
        summaries = "mean sum median min max gap count" if is_long else "mean sum"
        is_named_so = SUMMARY_WORDS.intersection(words(name)) or is_summary(name)
        if is_named_so or figures(own.to_numpy(), others.to_numpy(), summaries, 0.051):
            continue
        follows = is_long and means.nunique() > 1 and own.corr(means) > 0.6
        if follows or suggests(name, "score"):
            found.append(name)
    if found:
        extract.notice(notices.UNSIGNED_SCORES, count=len(found), columns=found)
