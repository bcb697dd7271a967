"""What a status says: that the paper is gone, or that one review does not count."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from ...support import BoolArray, InputError, Notice, quoted
from .. import notices
from ..extract import Roles
from ..tables import Table, TextArray, each, key
from ..tables.headers import PAPER_WORDS, PEOPLE_WORDS, vocabulary, words

_EITHER = vocabulary("status state currentstatus")
_OF_PAPER = vocabulary("decision finaldecision finalstatus") | {
    noun + ending for noun in PAPER_WORDS | {"abstract"} for ending in (*_EITHER, "decision")
}
_OF_REVIEW = {
    noun + ending
    for noun in PEOPLE_WORDS | vocabulary("review assignment evaluation assessment score")
    for ending in _EITHER
}
_TICK_BOXES = vocabulary("withdrawn iswithdrawn deskreject deskrejected")
_TICKS = dict.fromkeys(vocabulary("yes y true 1 x ✓ ✔"), "withdrawn")
_TICKS |= dict.fromkeys(vocabulary("no n false 0 -"), "active")
_GONE = re.compile(
    r"\b(withdrawn|withdrew|desk ?reject(ed|ion)?|reject(ed)? desk)\b"
    r"|^(\w+ )?deleted\b|^duplicate( of .*| submission| entry)?$|^merged( into .*)?$"
)
_UNDONE = vocabulary("not no non never reinstated restored reversed requested pending")
_NO_REVIEW = re.compile(r"(review )?(draft|unstarted|not (yet )?started|abstain(ed)?|recused)\b")
# Under a bare `status`, these may as well be the paper's progress or outcome.
_MAYBE_NO_REVIEW = re.compile(
    r"(review(er)? )?(declined|in ?progress|started|incomplete|unfinished|unsubmitted|pending"
    r"|invited|assigned|cancell?ed|superseded|conflict|coi"
    r"|not (yet )?(submitted|completed?|finished|reviewed))\b"
)


# These leave a paper in the running, so they need no remark.
_COMPETING = re.compile(
    r"(accept|approved|funded|active|eligible|valid|ok|open|new|received|(re)?submitted|complete"
    r"|done|scored|graded|assessed|evaluated|confirmed|present|success|reinstated|not withdrawn"
    r"|short ?list|final|finished|(under |in )?review|undecided|unspecified|no decision|none|$)"
)


# These are outcomes, which only `--decided` fixes.
_OUTCOME = re.compile(
    r"\b(reject\w*|declined|not (funded|accepted|selected)|unfunded|unsuccessful|revis\w+|oral"
    r"|poster|spotlight|talk|short ?list\w*|wait\w*|reserve|finalist|winner|award\w*|selected"
    r"|yes|no)\b"
)


def still_competing(statuses: Mapping[str, str], may_ask: bool) -> list[Notice]:
    """Of the papers that are called rejected or something unknown. A system's are outcomes."""
    said = {status: " ".join(words(status)) for status in set(statuses.values())}
    odd = {status for status in said if not is_gone(status) and not _COMPETING.match(said[status])}
    unknown = {status for status in odd if may_ask and not _OUTCOME.search(said[status])}
    noticed = []
    for kind, own in ((notices.UNKNOWN_STATUS, unknown), (notices.STILL_COMPETING, odd - unknown)):
        if papers := sorted(paper for paper, status in statuses.items() if status in own):
            facts = {"count": len(papers), "papers": papers, "statuses": sorted(own)}
            noticed.append(kind(**facts, out=f"{min(own)}=withdrawn", kept=f"{min(own)}=competing"))
    return noticed


def is_gone(status: str) -> bool:
    own = words(status)
    return bool(_GONE.search(" ".join(own))) and not _UNDONE.intersection(own)


def _names_the_review(status: str) -> bool:
    said = " ".join(words(status))
    return bool(re.search(r"^review(er)?\b|\bby (the )?(reviewer|referee)", said))


def _names_the_paper(status: str) -> bool:
    return bool((PAPER_WORDS | {"desk", "author", "authors"}).intersection(words(status)))


def _saying(status: TextArray, pattern: re.Pattern[str]) -> BoolArray:
    return each(status, lambda text: bool(pattern.match(" ".join(words(text)))), bool)


def _same_paper(papers: TextArray, rows: BoolArray) -> BoolArray:
    """Every row of the papers that these rows belong to."""
    codes, labels = pd.factorize(papers)
    return (np.bincount(codes[rows], minlength=len(labels)) > 0)[codes]


def is_status(header: str) -> bool:
    return key(header) in _EITHER | _OF_PAPER | _TICK_BOXES


def statuses_in(table: Table, column: int) -> TextArray:
    """A column's cells. Under `Withdrawn?`, a tick becomes a status."""
    ticks = _TICKS if key(table.header[column]) in _TICK_BOXES else {}
    return each(table.column(column), lambda cell: ticks.get(cell.casefold(), cell))


def without_gone(
    table: Table, roles: Roles, status: TextArray, either: bool = False, may_ask: bool = False
) -> Table:
    """Leave out the papers whose statuses all say withdrawn, desk-rejected or the like.

    With `either`, the column may describe reviews, so one paper's statuses may differ.
    """
    gone = each(status, lambda text: is_gone(text) and not _names_the_review(text), bool)
    papers = table.joined(roles["paper"])
    of_reviews = _saying(status, _NO_REVIEW) | _saying(status, _MAYBE_NO_REVIEW)
    said = (status != "") & ~(either & of_reviews)
    pairs = set(zip(papers[said], status[said], strict=True))
    is_papers = len(dict(pairs)) == len(pairs) and len(set(status)) > 1  # or it says something else
    if is_papers:
        table = table.noting(*still_competing(dict(pairs), may_ask))
    if not gone.any():
        return table
    disputed = _same_paper(papers, ~gone & (status != ""))
    unclear = gone & disputed
    if either:
        unclear &= each(status, _names_the_paper, bool)
    if unclear.any():
        row = int(unclear.argmax())
        raise InputError(
            f"{table.place(row)}: paper {quoted(papers[row])} is {quoted(status[row])} here, but "
            "not on its other rows. Give all its rows the same status, or delete this row."
        )
    rows = _same_paper(papers, gone) & ~disputed
    reviews = int(np.sum(rows & (table.cells[:, roles.get("reviewer", [])] != "").any(axis=1)))
    count = len(set(papers[rows]))
    table = table.without(rows, "withdrawn, deleted or desk-rejected paper{s}", count)
    if reviews:
        table.skipped["review{s} of such papers"] += reviews
    return table


def with_statuses_applied(table: Table, roles: Roles) -> Table:
    """A plain table less its gone papers. A review that does not count only lists its paper."""
    taken = set(chain(*roles.values()))
    names = {column: key(name) for column, name in enumerate(table.header) if column not in taken}
    for column, name in names.items():
        if is_status(name):
            table = without_gone(table, roles, statuses_in(table, column), name in _EITHER, True)
    for column, name in names.items():
        if name in _EITHER or name in _OF_REVIEW:
            status = table.column(column)
            unsure = _saying(status, _MAYBE_NO_REVIEW)
            if name in _EITHER and unsure.any() and not _of_reviews(table, roles, column, unsure):
                unsure[:] = False
            drafts = each(status, lambda text: key(text) == "draft", bool)
            others = unsure | _saying(status, _NO_REVIEW) | each(status, is_gone, bool)
            table = _emptied(table, roles, drafts, "draft{s}")
            table = _emptied(
                table, roles, others & ~drafts, "unfinished, declined or deleted review{s}"
            )
    return table


def _of_reviews(table: Table, roles: Roles, column: int, unsure: BoolArray) -> bool:
    """Whether a bare `status` describes reviews, which shows in its differing within a paper."""
    papers, status = table.joined(roles["paper"]), table.column(column)
    said = pd.DataFrame({"paper": papers, "status": each(status, key)})[status != ""]
    if said.drop_duplicates()["paper"].duplicated().any():
        return True
    scored = table.column(roles["score"][0]) != ""
    if (unclear := unsure & scored & _same_paper(papers, status == "")).any():
        row = int(unclear.argmax())
        raise InputError(
            f"{table.place(row)}: {quoted(status[row])} could describe this review or its paper. "
            f'Rename the column {quoted(table.header[column])} to "review status" or '
            '"paper status".'
        )
    return False


def _emptied(table: Table, roles: Roles, rows: BoolArray, reason: str) -> Table:
    if not rows.any():
        return table
    count = int(np.sum(table.cells[rows, roles["reviewer"][-1]] != ""))
    cells = table.cells.copy()
    cells[np.flatnonzero(rows)[:, None], [roles["reviewer"][-1], *roles["score"]]] = ""
    return replace(table, cells=cells, skipped=table.skipped + Counter({reason: count}))
