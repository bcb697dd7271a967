"""Who has a conflict with which papers, and whose pages must leave them out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from ..readers.options import several
from ..readers.tables import key
from ..readers.tables.ids import may_be_one, tidy_id
from ..reviews.table import Reviews
from ..support import BoolArray, InputError, Notice, quoted, stop
from . import notices
from .ids import as_listed, doubts_of
from .settings import Settings

_BETWEEN_NAMES = re.compile(r"[,;/&|\n]| and ")


@dataclass
class Conflicts:
    papers: dict[str, list[str]] = field(default_factory=dict)  # by person, as the table has them
    names: dict[str, str] = field(default_factory=dict)  # what to call each person
    pages: list[str] = field(default_factory=list)  # the people who get one
    notices: list[Notice] = field(default_factory=list)  # they may name people

    @classmethod
    def of(cls, settings: Settings, reviews: Reviews) -> Self:
        conflicts, papers, asked = (
            cls(),
            reviews.papers.index,
            list(map(str, several(settings["for_"]))),
        )
        if (source := settings["conflicts"]) is None:
            return conflicts
        table = pd.DataFrame(source["rows"], columns=["paper", "person", "name"])
        conflicts.notices = [notices.FURTHER_PEOPLE(column=name) for name in source["unread"]]
        table["paper"] = [as_listed(papers, paper) for paper in table["paper"]]
        conflicts.notices += _doubts_of_papers(table["paper"], papers)
        conflicts.notices += _doubts_of_people(table["person"].unique(), reviews.reviewer_ids)
        spellings: dict[str, str] = {}
        for paper, given, name in table.itertuples(index=False):
            person = spellings.setdefault(_plain_name(given), given)
            conflicts.papers.setdefault(person, []).append(paper)
            conflicts.names.setdefault(person, name or person)
        called: dict[str, set[str]] = {}
        for person, name in conflicts.names.items():
            for each in (person, name):
                called.setdefault(_plain_name(each), set()).add(person)
        pages = set(conflicts.papers) if "all" in asked else set()
        for given in (each for each in asked if each != "all"):
            if len(found := called.get(_plain_name(given), set())) != 1:
                problem = "is the name of several people" if found else "has no row"
                raise stop(
                    "{--for:{given}} {problem} in the conflicts. Choose from {people:12}.",
                    given=given,
                    problem=problem,
                    people=sorted(conflicts.papers),
                )
            pages |= found
        conflicts.pages = sorted(pages)
        return conflicts

    def scored(self, reviews: Reviews) -> BoolArray:
        """Which reviews are by someone who has a conflict with their paper."""
        pairs = {
            (paper, _plain_name(name))
            for person, own in self.papers.items()
            for name in (person, self.names[person])
            for paper in own
        }
        design = reviews.design
        people = reviews.reviewer_ids.map(_plain_name)[design.reviewer]
        given = zip(reviews.paper_ids[design.paper], people, strict=True)
        return np.fromiter(map(pairs.__contains__, given), bool)

    def leaving_for(self, paper: str) -> list[str]:
        return sorted(self.names[person] for person, own in self.papers.items() if paper in own)


def without_conflicts(reviews: Reviews, settings: Settings) -> Reviews:
    if settings["conflicts"] is None:
        return reviews
    conflicts = Conflicts.of(settings.only(["conflicts"]), reviews)
    _require_one_spelling(conflicts, reviews)
    rows = conflicts.scored(reviews)
    return reviews.less(rows, "by someone with a conflict on that paper") if rows.any() else reviews


def _require_one_spelling(conflicts: Conflicts, reviews: Reviews) -> None:
    """Under another spelling of their name, someone's score of their own conflict would count."""
    by_paper = reviews.to_frame().groupby("paper", observed=True)["reviewer"].agg(list).to_dict()
    reviewing = set(map(_plain_name, reviews.reviewer_ids))
    for person, papers in conflicts.papers.items():
        names = person, conflicts.names[person]
        if reviewing.intersection(map(_plain_name, names)):
            continue
        for paper, reviewer in ((p, each) for p in papers for each in by_paper.get(p, ())):
            are_addresses = "@" in person and "@" in reviewer
            if not are_addresses and any(may_be_one(name, reviewer) for name in names):
                raise InputError(
                    f"The conflicts list {quoted(person)} for paper {quoted(paper)}, which "
                    f"{quoted(reviewer)} scored. If that is one person, spell them as the "
                    "reviews do. If not, call the listed one something else."
                )


def require_none_scored(reviews: Reviews, settings: Settings) -> None:
    if (fewer := without_conflicts(reviews, settings)) is not reviews:
        raise stop(
            "The fit has {count:#review} by someone whom the conflicts list for that paper. Fit "
            "again with {--conflicts:FILE}, which leaves those out.",
            count=reviews.n_reviews - fewer.n_reviews,
        )


def _doubts_of_papers(ids: pd.Series, papers: pd.Index) -> list[Notice]:
    """An id in another spelling would leave its paper on the page."""
    doubts = doubts_of("The table of conflicts", ids, papers, once_each=False)
    strangers, spellings = sorted(set(ids) - set(papers)), {_plain(p): p for p in papers}
    for paper in strangers:
        if _plain(paper) in spellings:
            raise InputError(
                f'The conflicts have the paper "{paper}", and the reviews '
                f'"{spellings[_plain(paper)]}". Spell them alike.'
            )
    if len(strangers) == ids.nunique():
        raise InputError("The conflicts name none of the reviewed papers. Check their ids.")
    if strangers:
        doubts.append(notices.UNKNOWN_CONFLICTS(papers=strangers))
    return doubts


def _doubts_of_people(cells: Iterable[str], reviewers: pd.Index) -> list[Notice]:
    """`Ann, Bob` is two people, and `Lee, Ann` is one. Only other rows or reviewers can tell."""
    reviewing, unsure = set(map(_plain_name, reviewers)), []
    known = reviewing | set(map(_plain_name, cells))
    for cell in cells:
        parts = set(map(_plain_name, _BETWEEN_NAMES.split(cell))) - {""}
        if _plain_name(cell) in reviewing:
            continue
        if ";" in cell or cell.count("@") > 1 or (len(parts) > 1 and parts & known):
            raise InputError(
                f"In the conflicts, {quoted(cell)} is several people. Give each a row."
            )
        if len(parts) > 1 and "@" not in cell:
            unsure.append(cell)
    return [notices.SEVERAL_PEOPLE(names=unsure)] if unsure else []


def _plain(paper: str) -> str:
    return key(paper).lstrip("#0")


def _plain_name(person: str) -> str:
    return " ".join(tidy_id(person).lower().split())
