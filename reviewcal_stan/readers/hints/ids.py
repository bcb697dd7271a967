"""Ids that may stand for one paper or person under two spellings, or for none."""

from collections.abc import Iterator

import pandas as pd

from ...support import Notice, quoted
from .. import notices
from ..tables.ids import PLACEHOLDERS, Ids, look_alikes
from ..validate.reading import Reading


def of_ids(reading: Reading) -> Iterator[Notice]:
    paper, reviewer = reading.paper[reading.rows], reading.reviewer[reading.rows]
    yield from _of_spellings("paper", reading.paper)
    yield from _of_spellings("reviewer", reviewer)
    if withheld := sorted(set(reading.extract.withheld).difference(reading.papers.index)):
        yield notices.WITHHELD(papers=withheld)
    if reading.extract.is_plain:
        yield from _of_self_ratings(paper, reviewer)


def _of_spellings(role: str, ids: Ids) -> Iterator[Notice]:
    """`007` and `7` are often two ids. `Ann` and `ann` seldom are."""
    if placeholders := sorted(PLACEHOLDERS.intersection(ids.used)):
        yield notices.PLACEHOLDERS(role=role, ids=placeholders)
    if pairs := look_alikes(ids):
        shown = "; ".join(f"{quoted(one)} and {quoted(other)}" for one, other in pairs[:10])
        are_padded = all(one.lstrip("0") == other.lstrip("0") for one, other in pairs)
        kind = notices.PADDED_IDS if are_padded else notices.LOOK_ALIKES
        yield kind(count=len(pairs), role=role, pairs=shown)


def _of_self_ratings(paper: Ids, reviewer: Ids) -> Iterator[Notice]:
    """Two numbers may be equal by chance, unless the same people are on both sides."""
    if set(reviewer.labels).isdisjoint(paper.labels):
        return
    same = pd.Index(paper.labels).get_indexer(reviewer.labels)
    if not (rows := same[reviewer.codes] == paper.codes).any():
        return
    is_numbered = all(map(str.isdigit, paper[rows].used))
    if not is_numbered or (set(paper.used) == set(reviewer.used) and rows.sum() > len(same) / 2):
        yield notices.SELF_RATINGS(count=int(rows.sum()))
