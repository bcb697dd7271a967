"""A file or a DataFrame becomes `Reviews`.

`tables` opens the container, a module in `systems` or `layouts` finds the cells of each role, and
`assemble` validates them in the same way for every format.
"""

import os
from collections.abc import Sequence

import pandas as pd

from ..reviews import Reviews
from ..support import InputError
from .assemble import assemble
from .decisions import read_decisions
from .formats import FORMATS, extract
from .options import Options, parse_grades, parse_scale
from .tables import as_text, open_document

__all__ = ["FORMATS", "read_decisions", "read_reviews"]


def read_reviews(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    scale: str | Sequence[float] | None = None,
    lower_is_better: bool = False,
    no_confidence: bool = False,
    format: str | None = None,
    sheet: str | None = None,
    grades: str | Sequence[str] | None = None,
    groups: str | os.PathLike[str] | None = None,
    subreviewers: bool = False,
    confirm_reviewers: bool = False,
    paper: str | None = None,
    reviewer: str | None = None,
    score: str | None = None,
    confidence: str | None = None,
    track: str | None = None,
    title: str | None = None,
) -> Reviews:
    """Read a review system's export, a plain table or a matrix. Print the result to check it.

    Parameters
    ----------
    source
        A path, or a DataFrame, which is left unchanged.
    scale
        The ends of the scale, as ``"1:10"`` or ``(1, 10)``. By default, what the file states,
        or else a usual scale that holds the scores.
    lower_is_better
        Small scores are the good ones.
    no_confidence
        Ignore reviewers' confidence.
    format
        One of hotcrp, openreview, indico, easychair, cmt, pretalx, table and matrix. By default
        it is recognised from the content.
    sheet
        The one sheet of a workbook to read.
    grades
        Word or letter grades from worst to best, as ``"C,B,A"`` or a list.
    groups
        OpenReview's file of reviewer groups. By default, ``groups.json`` beside the notes.
    subreviewers
        In EasyChair, credit a review to its subreviewer and not to the committee member.
    confirm_reviewers
        Labels such as ``Reviewer 1`` do stand for the same person on every paper.
    paper, reviewer, score, confidence, track, title
        The column or review question for each role. ``""`` ignores an optional one.

    Raises
    ------
    InputError
        If the input is unusable, or could be read in two ways.

    Examples
    --------
    >>> rc.read_reviews(rc.example().to_frame(), scale="1:10").n_reviewers
    45
    """
    if format is not None and format.lower() not in FORMATS:
        raise InputError(f'There is no format "{format}". Choose from {", ".join(FORMATS)}.')
    if no_confidence and confidence:
        raise InputError("--confidence and --no-confidence contradict each other. Drop one.")
    named = {
        "paper": paper,
        "reviewer": reviewer,
        "score": score,
        "confidence": "" if no_confidence else confidence,
        "track": track,
        "title": title,
    }
    options = Options(
        columns={role: as_text(name) for role, name in named.items() if name is not None},
        scale=parse_scale(scale),
        lower_is_better=bool(lower_is_better),
        format=format and format.lower(),
        grades=parse_grades(grades),
        groups=groups,
        subreviewers=subreviewers,
        confirm_reviewers=confirm_reviewers,
    )
    document = open_document(source)
    if sheet is not None:
        document = document.only_sheet(as_text(sheet))
    name = as_text(document.path.name) if document.path else ""
    return assemble(extract(document, options), options, name, document.sha256)
