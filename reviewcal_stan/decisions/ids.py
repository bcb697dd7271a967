"""Matching the ids of a side table to the papers, even if a spreadsheet has rewritten them."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from ..support import InputError, Notice, as_cell
from . import notices

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]{1,15})?([eE][0-9])?")


def as_listed(papers: pd.Index, paper: str) -> str:
    """An id may come with or without the apostrophe that keeps it text in a spreadsheet."""
    return next((p for p in (paper, as_cell(paper)) if p in papers), paper.removeprefix("'"))


def rewritten(paper: str) -> str:
    """As a spreadsheet saves it: `3.10` becomes `3.1`, and `027` becomes `27`."""
    if not _NUMBER.fullmatch(paper):
        return paper
    number = f"{float(paper.replace(',', '.')):.15g}"
    return number.replace(".", ",") if "," in paper else number


def doubts_of(table: str, ids: Iterable[str], papers: pd.Index, once_each: bool) -> list[Notice]:
    """Warn where an id could be another paper's, rewritten. Stop where the table shows that it was.

    `once_each` says that the table should have one row for each paper.
    """
    counts = Counter(ids)
    originals = {short: paper for paper in papers if (short := rewritten(paper)) != paper}
    is_intact = any(rewritten(paper) != paper for paper in counts)
    suspects = sorted(originals.keys() & counts.keys())
    for paper in suspects:
        is_doubled = once_each and counts[paper] > 1 and originals[paper] not in counts
        if paper not in papers or is_doubled:
            raise InputError(
                f'{table} has the id "{paper}"{" twice" if paper in papers else ""}, where the '
                f'reviews have "{originals[paper]}", so a spreadsheet seems to have rewritten it. '
                "Format the column of ids as text, and enter them again."
            )
    if is_intact or not suspects:
        return []
    pairs = ", ".join(f'"{paper}" or "{originals[paper]}"' for paper in suspects[:8])
    return [notices.REWRITTEN_IDS(table=table, pairs=pairs)]
