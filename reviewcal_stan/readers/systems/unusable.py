"""Exports that look like reviews but cannot be calibrated, and what to get instead."""

import re

from ...support import InputError
from ..tables import Document, key
from ..tables.headers import roles_in
from ..tables.records import first_object

_HOTCRP = 'As a chair, search for all papers and download "Scores (CSV)" or "Reviews (CSV)".'
_OPENREVIEW = (
    "Save notes.json and groups.json with the script in the project's docs/inputs.md, "
    "and read the first."
)
_EASYCHAIR = "Read review.csv from the same download, or the whole zip or workbook."

# Headers that give an export away, what is wrong with it, and the way out. `?` marks a layout
# that is unusable only while it has no column for the reviewer.
_TABLES = (
    (
        "rating #paperid metarevieweremail",
        "holds CMT meta-reviewers' ratings of reviews, not scores of papers",
        "In the Chair Console choose Actions, Export to Excel, Reviews, and read Reviews.xls.",
    ),
    (
        "? number forum title",
        "is OpenReview's console export, which has one row a paper and no reviewer's own score",
        _OPENREVIEW,
    ),
    ("? forum rating", "holds OpenReview reviews without their reviewers", _OPENREVIEW),
    (
        "? paper title review",
        "is a HotCRP export without reviewers, as authors see it: 12A names a review, not a person",
        _HOTCRP,
    ),
    (
        "? id title numberofreviews",
        "is Indico's list of abstracts, which has one row an abstract and no reviewer's own score",
        "Export the abstracts as JSON, and read abstracts.json.",
    ),
    (
        "review# field# score",
        "is EasyChair's review_score.csv, which names neither papers nor reviewers",
        _EASYCHAIR,
    ),
    (
        "# title authors submitted",
        "is EasyChair's list of submissions, with no reviews",
        _EASYCHAIR,
    ),
    (
        "? proposalid text score",
        "holds pretalx reviews without their reviewers",
        'Export them again with "Reviewer email" ticked.',
    ),
)


def refuse(document: Document) -> None:
    """Raise if the document is one of them."""
    paper = first_object(document.json, "papers")
    if paper.get("object") == "paper" or {"pid", "title", "authors"} <= paper.keys():
        raise InputError(f"{document.where} is HotCRP's JSON of papers, with no reviews. {_HOTCRP}")
    if "contribution" in paper:
        raise InputError(
            f"{document.where} is Indico's export of paper peer reviewing, which is not read here. "
            "Make a table of paper,reviewer,score from it; only the abstracts' export reads as it "
            "is."
        )
    if {"id", "members"} <= first_object(document.json, "groups").keys():
        raise InputError(
            f"{document.where} holds OpenReview's groups, with no reviews. Read notes.json, with "
            "this file beside it."
        )
    verdicts = []
    for sheet in document.sheets:
        rows = [(row, set(map(key, row))) for _, row in sheet.top_rows()]
        found = (
            f"{sheet.where} {problem}. {way_out}"
            for headers, problem, way_out in _TABLES
            if any(_matches(*row, headers) for row in rows)
        )
        verdicts.append(next(found, ""))
    if verdicts and all(verdicts):
        raise InputError(verdicts[0])


def _matches(row: list[str], keys: set[str], headers: str) -> bool:
    wanted = set(re.findall(r"[\w#]+", headers))
    return wanted <= keys and not ("?" in headers and "reviewer" in roles_in(row))
