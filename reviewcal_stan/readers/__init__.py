"""A file or a DataFrame becomes `Reviews`.

The steps are `tables` (open), `shape`, `roles`, `validate` and `hints`, which `pipeline` calls.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from ..reviews.table import Reviews
from ..support import as_path, warn, with_values
from .options import FORMATS, as_pairs, several
from .pipeline import read

__all__ = ["FORMATS", "read_reviews"]


def read_reviews(
    source: str | os.PathLike[str] | pd.DataFrame | Sequence[str | os.PathLike[str]],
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
    paper: str | Sequence[str] | None = None,
    reviewer: str | Sequence[str] | None = None,
    score: str | Sequence[str] | None = None,
    confidence: str | None = None,
    track: str | None = None,
    title: str | None = None,
    criterion: str | None = None,
    repeats: str | None = None,
    transpose: bool = False,
    ignore: str | Sequence[str] | None = None,
    where: str | Sequence[str] | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    encoding: str | None = None,
    reviewer_from: str | None = None,
    covariate: str | Sequence[str] | None = None,
    status: str | Sequence[str] | Mapping[str, str] | None = None,
    confirm: str | Sequence[str] | None = None,
) -> Reviews:
    """Read a review system's export, a plain table or a matrix. Print the result to check it.

    Parameters
    ----------
    source
        A path, a list of paths, or a DataFrame, which is left unchanged.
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
        The column or review question for each role, or a part of its name that fits only it.
        ``""`` ignores an optional one. Several scores are added up, and several columns for the
        paper or the reviewer are joined with ``/``.
    criterion
        The column that says which criterion a row scores. A review's rows are added up.
    repeats
        "latest" or "mean", where one reviewer scored one paper several times.
    transpose
        The rows are assessors, and the columns papers.
    ignore
        Columns to leave out, or a reviewer's sheet or file; ``*`` stands for any text.
    where
        ``"COLUMN=VALUE"``: read only those rows.
    missing
        Codes that stand for no score, as ``"0,-1"`` or a list.
    encoding
        Of a text file that is not UTF-8, UTF-16 or Windows-1252.
    reviewer_from
        "sheet" or "file": each holds one reviewer's scores, and bears their name.
    covariate
        Columns of numbers to keep with each review, for a Stan program of your own.
    status
        What a status of your own means, as in ``"Retracted=withdrawn"`` or ``"On hold=competing"``.
    confirm
        The doubts, by the words that their stops give, about which the file is as you gave it.

    Raises
    ------
    InputError
        If the input is unusable, or could be read in two ways. The message names the keywords
        that would settle that, and ends with a whole call if nothing in it is a guess.

    Examples
    --------
    >>> rc.read_reviews(rc.example().to_frame(), scale="1:10").n_reviewers
    45
    """
    keywords = {name: value for name, value in locals().items() if name != "source"}
    keywords["status"] = as_pairs(status) or None
    keywords["confirm"] = several(confirm) or None
    reviews = read(several(source), keywords)
    kept = with_values(keywords | {"groups": groups and as_path(groups)})
    reviews.source = replace(reviews.source, settings=kept)
    warn(*reviews.source.notices)
    return reviews
