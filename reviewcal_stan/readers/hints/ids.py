"""Ids that may stand for several papers or people, or for none."""

import re

import numpy as np
import pandas as pd

from ...support import InputError, IntArray, joined, quoted
from .. import notices
from ..extract import Extract
from ..tables import TextArray
from ..tables.headers import vocabulary, words
from ..tables.ids import PLACEHOLDERS, Ids, id_pattern, look_alikes
from ..tables.values import SAMPLE, holds_numbers
from ..validate.checks import slot

_PANELS = vocabulary("panel room committee jury group table section site session heat")
_FIRST = re.compile(r"^[^0-9@]+1\W*$")  # Evaluator 1
_MOST_GROUPS, _LARGEST_PANEL = 30, 15


def of_spellings(extract: Extract, role: str, ids: Ids) -> None:
    if placeholders := sorted(PLACEHOLDERS.intersection(ids.used)):
        extract.notice(notices.PLACEHOLDERS, role=role, ids=placeholders)
    if pairs := look_alikes(ids):
        shown = "; ".join(f"{quoted(one)} and {quoted(other)}" for one, other in pairs[:10])
        extract.notice(notices.LOOK_ALIKES, count=len(pairs), role=role, pairs=shown)


def of_self_ratings(extract: Extract, paper: Ids, reviewer: Ids) -> None:
    """Two numbers may be equal by chance, unless the same people are on both sides."""
    same = pd.Index(paper.labels).get_indexer(reviewer.labels)
    if not (rows := same[reviewer.codes] == paper.codes).any():
        return
    is_numbered = all(map(str.isdigit, paper[rows].used))
    if not is_numbered or (set(paper.used) == set(reviewer.used) and rows.sum() > len(same) / 2):
        extract.notice(notices.SELF_RATINGS, count=int(rows.sum()))


def of_reviewers(extract: Extract, paper: Ids, reviewer: Ids) -> None:
    labels = reviewer.used
    if len(labels) >= max(10, 1.5 * len(paper.used), 0.95 * len(paper.codes)):
        extract.notice(notices.FRESH_REVIEWERS)
    if len(labels) > SAMPLE:  # a placeholder would be among the busiest
        labels = reviewer.labels[np.argsort(-np.bincount(reviewer.codes))[:SAMPLE]]
    for pattern in map(id_pattern, filter(_FIRST.search, labels)):
        numbered = sorted(label for label in labels if id_pattern(label) == pattern)
        named = sum("@" in label or "0" not in id_pattern(label) for label in labels)
        if 1 < (count := len(numbered)) <= _LARGEST_PANEL and named > 1:
            extract.notice(notices.SOME_NUMBERED, count=count, ids=numbered)


def of_restarts(
    extract: Extract, paper: Ids, reviewer: Ids, rows: IntArray, confirmed: bool
) -> None:
    """Ids that start afresh within the groups of another column."""
    labels, columns = reviewer[rows].used, dict(extract.others)
    are_numbered = not confirmed and len(labels) <= _MOST_GROUPS and all(map(slot, labels))
    if are_numbered and "track" in extract.cells:
        columns[extract.headers["track"][0]] = extract.cells["track"]
    for header, cells in columns.items():
        if len(set(cells[:SAMPLE])) > _MOST_GROUPS:
            continue
        group = Ids.of(cells[rows])
        if np.mean(group.empty) > 0.1:  # a tick box, which could be no part of an id
            continue
        table = pd.DataFrame({"group": group.codes, "paper": paper.codes[rows]})
        sizes = table.value_counts()
        split = sizes[sizes.index.get_level_values("paper").duplicated(keep=False)]
        is_common = len(split) >= max(4, 0.4 * len(paper[rows].used))
        if (
            is_common
            and _are_counted(paper[rows].used)
            and np.mean(split > 1) > 0.8
            and split.median() <= _LARGEST_PANEL
        ):
            own = [header, *extract.headers["paper"]]
            extract.notice(notices.PAPERS_RESTART, column=header, columns=own)
        elif are_numbered and split.empty and 1 < len(group.labels) <= len(sizes) / 2:
            if table["group"].groupby(reviewer.codes[rows]).nunique().median() < len(group.labels):
                continue
            is_matrix = extract.format == "matrix"
            kind = notices.ASSESSORS_RESTART if is_matrix else notices.REVIEWERS_RESTART
            doubt = kind(column=header, columns=[header, *extract.headers["reviewer"]])
            if _PANELS.intersection(words(header)):
                raise InputError(joined([f"{extract.place(int(rows[0]))}:", doubt.text()]))
            if header not in extract.others or not holds_numbers(cells):
                extract.notices.append(doubt)


def _are_counted(labels: TextArray) -> bool:
    """As 1, 2, 3 are, or Table A, Table B."""
    return len({re.sub(r"([0-9]+|\b\w)$", "", label) for label in labels}) == 1
