"""When the headers do not say what the columns are, show them, and name the flags to fill in."""

import re
from collections import Counter
from itertools import chain, islice, permutations

from ...support import InputError, Setting, Words, joined, listing, text
from ..extract import Roles
from ..options import REQUIRED, Unclear
from ..shape.blocks import LABELS
from ..shape.columns import MOST_SHOWN, columns_of, varies
from ..tables import Document, Table, trim
from ..tables.headers import (
    PROSE_WORDS,
    QUESTION_WORDS,
    ROUND_WORDS,
    roles_in,
    unnumbered,
    vocabulary,
    words,
)
from ..tables.values import SAMPLE, SEVERAL, holds_numbers, holds_times

_PAIRWISE = vocabulary("winner loser won lost better worse preferred chosen choice")
_LISTED = re.compile(r"[0-9]\s*([;|\n]|,\s).{0,500}\b[0-9]{1,3}\s*$", re.DOTALL)  # Ann: 3; Bo: 4
_MOST_GRADES = 20
_LAYOUTS = {
    "paper": text("If each paper has a column, use {--transpose}."),
    "reviewer": text(
        "If each assessor has a column, use {--format:matrix}, with {--ignore} or {--where} for "
        "columns and rows that do not count. If each has a sheet or a file, use {--reviewer-from}."
    ),
}


def what_is_missing(table: Table, roles: Roles) -> InputError:
    missing = [role for role in REQUIRED if not roles[role]]
    doubt = f"{table.where} has no column that is clearly the {' or the '.join(missing)}."
    values = [set(map(trim, cells)) - {""} for cells in table.cells[:SAMPLE, :MOST_SHOWN].T]
    named = any(_PAIRWISE & {*own} for own in map(words, table.header) if len(own) < 3)
    shared = any(len(a & b) >= len(a) / 2 > 0 for a, b in permutations(values, 2))
    if named and shared and "score" in missing:
        return InputError(
            f"{table.where} holds pairwise choices, which cannot be calibrated here. We need "
            "scores."
        )
    flags = joined(Setting(role, "COLUMN") for role in missing)
    advice: list[Words] = [
        text("Add {flags}. Name several columns to join ids, or to add criteria up.", flags=flags),
        *(way for role, way in _LAYOUTS.items() if role in missing),
    ]
    if "score" in missing and LABELS in table.header:
        advice.insert(0, _other_row(table))
    if "paper" not in missing and _are_numbered_alike(table, roles):
        advice.append(text("If each numbered column is a paper, use {--transpose}."))
    if any(cell.startswith(("{'", "[{'")) for cell in table.cells[:1].ravel()):
        advice = ["Its objects are nested. Flatten them into a list, with one object a review."]
    if table.other_sheets:
        advice.append(text("If another sheet holds the scores, name it with {--sheet}."))
    if "reviewer" in missing and any(map(_LISTED.search, table.cells[:1].ravel())):
        advice.append(SEVERAL)
    if sum(count > 1 for name, count in Counter(unnumbered(table.header)).items() if name) > 1:
        advice.append(
            "If a row holds several papers, those flags would read only one of them: reshape it "
            "with the pandas recipe in the project's docs/inputs.md."
        )
    message = joined([doubt, columns_of(table, roles), *advice], "\n")
    error = Unclear(message, **_only_choice(table, roles, *missing) if len(missing) == 1 else {})
    error.so_far = table, roles
    return error


def _other_row(table: Table) -> Words:
    """Nothing says which row of a header names what is scored, and which who scored it."""
    labels = list(filter(None, dict.fromkeys(table.column(table.header.index(LABELS)))))
    return text(
        "The header has two rows. If {labels:6} are criteria, and no people or papers, add "
        "{--score:{labels}}. If they are rounds, name only the one that counts.",
        labels=labels[:MOST_SHOWN],
    )


def _are_numbered_alike(table: Table, roles: Roles) -> bool:
    """Whether the reviewer is known, and several other columns differ only in their numbers."""
    return bool(roles["reviewer"]) and max(Counter(unnumbered(table.header)).values()) > 2


def _only_choice(table: Table, roles: Roles, role: str) -> dict[str, str]:
    """Only a column that cannot play the role is ruled out, and the one left must suit it."""
    taken = set(chain(*(roles[each] for each in roles if each != "title")))
    possible = []
    for column, cells in enumerate(table.cells[:SAMPLE].T):
        values = set(map(trim, cells)) - {""}
        is_prose = len(values) > _MOST_GRADES and not holds_numbers(cells)
        if column in taken or len(values) < 2 or holds_times(cells):
            continue
        if role != "score" or (not is_prose and varies(table, roles["paper"], column)):
            possible.append(column)
    if len(possible) != 1:
        return {}
    name, cells = table.header[possible[0]], table.cells[:SAMPLE, possible[0]]
    suits = holds_numbers(cells) if role == "score" else len(set(cells)) < 0.75 * len(cells)
    suits &= role != "reviewer" or not holds_numbers(cells)
    is_other = (ROUND_WORDS | QUESTION_WORDS | PROSE_WORDS) & {*words(name)}
    return {role: name} if suits and not is_other else {}


def require_header(document: Document) -> None:
    """For a file that could not be read: is its first row just like the others?"""
    for sheet in document.sheets[:1] if document.json is None else ():
        for position, row in islice(sheet.top_rows(), 1):
            below = sheet.cells[position + 1 : position + SAMPLE].T
            like = [c and (c.isdigit() or c in own) for c, own in zip(row, below, strict=True)]
            is_named = any(len(roles_in(own)) > 1 for _, own in sheet.top_rows())
            if like[0] and any(like[1:]) and not is_named:
                raise InputError(
                    f"{sheet.where} seems to have no header: its first row is {listing(row)}. Add "
                    "a header, such as paper,reviewer,score."
                )
