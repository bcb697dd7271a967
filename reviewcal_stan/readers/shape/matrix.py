"""A panel's matrix: a row for each proposal and a column for each assessor."""

import re
from itertools import chain

import numpy as np

from ...support import InputError, stop
from .. import notices
from ..extract import Matrix, Shaped
from ..options import Options
from ..tables import Document, Sheet, Table, each, grade_key, key
from ..tables.grid import LEVELS
from ..tables.headers import (
    PEOPLE_WORDS,
    PROSE_WORDS,
    SUMMARY_WORDS,
    named_by,
    roles_in,
    suggests,
    vocabulary,
    words,
)
from ..tables.ids import slot
from ..tables.values import MARKERS, are_scores, bare_numbers
from .blocks import CELLS, blocks_of, melted
from .columns import flagged, one_of
from .select import filled_down
from .statuses import is_status, statuses_in, without_gone
from .summaries import (
    TALLIES,
    figures,
    is_summary,
    passes_for_votes,
    without_footers,
)

# A header made of these words and of `TALLIES` alone is no person.
_DETAILS = vocabulary(
    "title track name author authors applicant applicants pi email institution affiliation budget "
    "amount requested cost year date comment comments note notes remarks decision status funded "
    "outcome panel section category topic keywords abstract proposal paper project id "
    "submission application duration years months resubmission resubmitted diff difference "
    "rounded in"
)


_INITIALS = ("sd", "pi", "id")


def find(document: Document, options: Options) -> list[tuple[Sheet, int]]:
    forced, flags = options.format == "matrix", options.columns.get("paper")

    def fits(row: list[str]) -> bool:
        named = named_by(flags[0], row) if flags else "paper" in roles_in(row)
        return bool(named) and sum(map(bool, row)) >= (2 if forced else 3)

    found = document.with_header(fits)
    if not found and forced:
        found = document.with_header(lambda row: sum(map(bool, row)) >= 2)
    return [(sheet, row) for sheet, row in found if _is_matrix(sheet.table(row), options)]


def _columns(table: Table, options: Options, role: str) -> list[int]:
    return flagged(table, options, role) if role in options.columns else one_of(table, role)


def _is_matrix(table: Table, options: Options) -> bool:
    """A long table that lacks a column must not pass for a matrix."""
    if options.format == "matrix":
        return not any(LEVELS in name for name in table.header)
    papers = list(filter(None, table.joined(_columns(table, options, "paper"))))
    others = [name for name in table.header if name and _is_assessor(name)]
    return (
        (len(set(papers)) > 0.8 * len(papers) or "criterion" in options.columns)
        and not blocks_of(table, options)
        and sum(not suggests(name, "paper") for name in others) >= 2
        and not any(key(name) in PEOPLE_WORDS or suggests(name, "confidence") for name in others)
    )


def _is_assessor(header: str) -> bool:
    own = set(words(header))
    if is_status(header):
        return False
    if key(header) in ("min", "max") or (slot(header) and not own & SUMMARY_WORDS):
        return True
    named = {word for word in own if not word.isdigit()}
    return not (own & SUMMARY_WORDS or (named - {"in"} and named <= TALLIES | _DETAILS))


def shaped(table: Table, options: Options) -> Shaped:
    wanted = {"paper": 0, "title": 0, "track": 0} | dict(options.columns)
    roles = {role: _columns(table, options, role) for role in wanted if role != "score"}
    paper = roles["paper"] = roles["paper"] or [0]
    if suggests(table.header[paper[0]], "reviewer"):
        raise stop("{where} has a row for each reviewer. Add {--transpose}.", where=table.where)
    rest = [c for c in range(len(table.header)) if c not in chain(*roles.values())]
    people = [column for column in rest if _is_assessor(table.header[column])]
    table = without_footers(filled_down(table, chain(*roles.values())), paper[0], people)
    for status in (column for column in rest if is_status(table.header[column])):
        table = without_gone(table, {"paper": paper}, statuses_in(table, status), may_ask=True)
    filled = [c for c in rest if any(table.column(c)) and not _is_comment(table, c, options)]
    if flags := options.columns.get("score"):
        named = {column for flag in flags for column in named_by(flag, table.header)}
        assessors = [column for column in filled if column in named]
    else:
        named = set(people).intersection(filled)
        assessors = [column for column in filled if _is_person(table, column, named)]
    _check_assessors(table, assessors, options)
    names = [table.header[column] for column in assessors]
    blocks = [(table.header[column], {CELLS: column}) for column in assessors]
    unsure = (name for name in names if key(name) in _INITIALS and not options.confirm_reviewers)
    doubt = "could be initials or a detail of the proposal"
    table = table.noting(
        notices.ASSESSORS(names=names),
        *(notices.ODD_ASSESSOR(doubt=doubt, column=n) for n in unsure),
    )
    matrix = Matrix(table, paper[0], assessors, [table.header[column] for column in people])
    return Shaped(*melted(table, blocks, roles, "reviewer"), matrix)


def _is_comment(table: Table, column: int, options: Options) -> bool:
    is_named_so = PROSE_WORDS.intersection(words(table.header[column]))
    return bool(is_named_so) and not are_scores(table.column(column), options.grades).any()


def _is_person(table: Table, column: int, people: set[int]) -> bool:
    """Max, Cleo Mean and SD are people, if their cells look like the votes."""
    name, extremes = table.header[column], ("min", "max")
    if column in people and key(name) not in extremes:
        return True
    if key(name) in extremes:
        people = {other for other in people if key(table.header[other]) not in extremes}
    cells, votes = table.column(column), table.cells[:, list(people)]
    if key(name) in extremes:
        own = np.nan_to_num(bare_numbers(cells), nan=np.inf)  # a summary has no gaps
        return len(people) < 2 or not figures(own, bare_numbers(votes).T, key(name))
    if re.fullmatch(r"[A-Z]\w+ (Mean|Rank)", name) and not is_summary(name):
        return passes_for_votes(bare_numbers(cells), bare_numbers(votes).T)
    alike = {*each(votes, grade_key).ravel(), *MARKERS, ""} if key(name) in _INITIALS else set()
    return set(each(cells, grade_key)) <= alike


def _check_assessors(table: Table, columns: list[int], options: Options) -> None:
    names = [table.header[column] for column in columns]
    if not columns:
        raise InputError(
            f"{table.where} has no assessor's column with a score. Export it again once votes are "
            "in, with each assessor's own scores and not only their mean."
        )
    for column, name in zip(columns, names, strict=True):
        if re.fullmatch(r"(Unnamed: [0-9]+)?", name) or names.count(name) > 1:
            raise InputError(
                f"{table.where}: column {column + 1} has entries but no header, or the same as "
                "another. Give each assessor one column, with their name above it."
            )
    if options.confirm_reviewers:
        return
    cells = table.cells[:, columns]
    is_text = ~are_scores(cells, options.grades).any(axis=0)
    is_text &= ~np.isin(each(cells, grade_key), ["", *MARKERS]).all(axis=0)
    values = bare_numbers(cells).T
    if is_text.any() and not np.isnan(values).all():
        raise stop(
            "{where} has text, and no score, under {columns:12}. If it names the reviewer, use "
            "{--reviewer} and {--score}, or {--transpose} if each paper has a column. Otherwise "
            "name each such column with {--ignore}, {--paper}, {--title}, {--track}, {--criterion} "
            "or {--where}.",
            where=table.where,
            columns=np.compress(is_text, names).tolist(),
        )
