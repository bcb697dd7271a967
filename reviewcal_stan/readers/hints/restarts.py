"""Ids that start afresh within the groups of another column."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ...support import Notice
from .. import notices
from ..tables.headers import vocabulary, words
from ..tables.ids import Ids, slot
from ..tables.values import SAMPLE
from ..validate.reading import MOST_GROUPS, Reading

_PANELS = vocabulary("panel room committee jury group table section site session heat")
_LARGEST_PANEL, _CHANCE = 15, 0.001


def of_restarts(reading: Reading) -> Iterator[Notice]:
    extract, rows, columns = reading.extract, reading.rows, dict(reading.extract.others)
    paper, reviewer = reading.paper[rows], reading.reviewer[rows]
    numbers = _numbers(reviewer) if not reading.options.confirm_reviewers else None
    if numbers is not None and "track" in extract.cells:
        columns[extract.headers["track"][0]] = extract.cells["track"]
    for header, cells in columns.items():
        if len(set(cells[:SAMPLE])) > MOST_GROUPS:
            continue
        group = Ids.of(cells[rows])
        if np.mean(group.empty) > 0.1:  # a tick box, which could be no part of an id
            continue
        table = pd.DataFrame({"group": group.codes, "paper": paper.codes})
        sizes, table["score"] = table.value_counts(), reading.score.values[rows]
        split = sizes[sizes.index.get_level_values("paper").duplicated(keep=False)]
        if len(split) >= max(4, 0.4 * len(paper.used)):
            are_panels = np.mean(split > 1) > 0.8 and split.median() <= _LARGEST_PANEL
            if are_panels and _are_counted(paper) and _are_other_papers(table):
                own = [header, *extract.headers["paper"]]
                yield notices.PAPERS_RESTART(column=header, columns=own)
        elif numbers is not None and split.empty and 1 < len(group.labels) <= len(sizes) / 2:
            table["number"], is_panel = numbers, _PANELS.intersection(words(header))
            if _start_at_one(table) and (is_panel or not _are_the_same_people(table)):
                is_matrix = extract.format == "matrix"
                kind = notices.ASSESSORS_RESTART if is_matrix else notices.REVIEWERS_RESTART
                yield kind(column=header, columns=[header, *extract.headers["reviewer"]])


def _numbers(reviewer: Ids) -> np.ndarray | None:
    """Each review's, if the reviewers are a few who differ only in their number."""
    if len(reviewer.used) > MOST_GROUPS:
        return None
    slots = {label: own for label in reviewer.used if (own := slot(label))}
    if len(slots) < len(reviewer.used) or len({stem for stem, _ in slots.values()}) > 1:
        return None
    return np.array([slots.get(label, ("", 0))[1] for label in reviewer.labels])[reviewer.codes]


def _are_counted(paper: Ids) -> bool:
    """As 1, 2, 3 are, or Table A, Table B."""
    return len({re.sub(r"([0-9]+|\b\w)$", "", label) for label in paper.used}) == 1


def _are_other_papers(table: pd.DataFrame) -> bool:
    """Scores of one paper agree as well across the groups as within them. Those of two do not."""
    score = table["score"] - table.groupby("group")["score"].transform("mean")
    within, overall = (
        score.groupby([table[n] for n in by]) for by in (["paper", "group"], ["paper"])
    )
    products = [(own.sum() ** 2).sum() - (score**2).sum() for own in (within, overall)]
    pairs = [(own.size() * (own.size() - 1)).sum() for own in (within, overall)]
    across = (products[1] - products[0]) / (pairs[1] - pairs[0])
    return bool(across < products[0] / pairs[0] / 2)


def _start_at_one(table: pd.DataFrame) -> bool:
    """A gap in a group's numbers shows that they were given out once, for all groups."""
    own = table.groupby("group")["number"]
    return bool(((own.min() == 1) & (own.max() == own.nunique())).all())


def _are_the_same_people(table: pd.DataFrame) -> bool:
    """Whether each number is as harsh in one group as in another, by an analysis of variance."""
    lean = table["score"] - table.groupby("paper")["score"].transform("mean")
    means = lean.groupby([table["group"], table["number"]]).mean().unstack().dropna(axis=1)
    groups, people = means.shape
    between, rest = groups * means.mean().var(), means.var().sum() / max(people - 1, 1)
    return bool(rest and fdtrc(people - 1, (people - 1) * (groups - 1), between / rest) < _CHANCE)
