"""What --details and --decided say, matched to the papers."""

from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from ..readers.decisions import read_decisions
from ..readers.side_tables import SideTable, read_details
from ..readers.validate.statuses import is_gone, is_status, still_competing
from ..reviews.table import Reviews
from ..support import InputError, Notice, listing, stop
from . import notices
from .ids import as_listed, doubts_of
from .options import CutOptions, Decided

DECISIONS = {True: "accept", False: "reject", None: "withdrawn"}


@dataclass
class Sides:
    """Plain data, of which a results folder keeps a copy."""

    details: dict[str, dict[str, str]] = field(default_factory=dict)  # title or track, by paper
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # header -> paper -> text
    gone: list[str] = field(default_factory=list)  # withdrawn before any draw
    decided: dict[str, str] = field(default_factory=dict)  # accept, reject or withdrawn
    notices: list[Notice] = field(default_factory=list)

    @classmethod
    def of(cls, reviews: Reviews, options: CutOptions) -> Self:
        sides = cls()
        if options.details is not None:
            sides._read_details(options.details, reviews.papers.index)
        if options.decided is not None:
            sides._read_decided(options.decided, reviews)
        return sides

    def _read_details(self, source: SideTable, papers: pd.Index) -> None:
        details = read_details(
            source,
            lambda ids: self.notices.extend(doubts_of("The table of details", ids, papers, True)),
        )
        listed = {paper: as_listed(papers, paper) for paper in details.papers}
        named = set(listed.values())
        strangers, missing = sorted(named.difference(papers)), sorted(set(papers) - named)
        if len(missing) == len(papers):
            raise InputError(
                f"The details have the papers {listing(strangers, 8)}, and the reviews "
                f"{listing(missing, 8)}. None match: check its column of ids."
            )
        for ids, what in (
            (strangers, "not among the reviews"),
            (missing, "reviewed but not in the file"),
        ):
            if ids:
                self.notices.append(
                    notices.UNMATCHED_DETAILS(count=len(ids), what=what, papers=ids)
                )
        for own, given in ((self.details, details.known), (self.columns, details.columns)):
            for name, texts in given.items():
                own[name] = {listed[paper]: text for paper, text in texts.items()}
        statuses = [texts for header, texts in self.columns.items() if is_status(header)]
        gone = {paper for texts in statuses for paper in texts if is_gone(texts[paper])}
        self.gone = sorted(gone.intersection(papers))
        for texts in statuses:
            self.notices += still_competing(
                {p: texts[p] for p in texts if p in papers and p not in gone}
            )

    def _read_decided(self, source: Decided, reviews: Reviews) -> None:
        papers = reviews.papers.index
        given = read_decisions(
            source,
            lambda ids: self.notices.extend(doubts_of("The table of decisions", ids, papers, True)),
        )
        said = {as_listed(papers, paper): DECISIONS[decision] for paper, decision in given.items()}
        strangers = sorted(said.keys() - set(papers))
        if unknown := [paper for paper in strangers if said[paper] != "withdrawn"]:
            raise stop(
                "{--decided} names the paper {paper!q}, which is not among the reviews "
                "({count:#such paper} in all). Correct its id, or remove its row and, if it was "
                "accepted, lower {--accept}.",
                paper=unknown[0],
                count=len(unknown),
            )
        # Readers leave withdrawn papers out, so that many may well be unknown.
        skipped = reviews.source.skipped
        if len(strangers) > sum(skipped[why] for why in skipped if why.startswith("withdrawn")):
            self.notices.append(notices.UNKNOWN_WITHDRAWALS(papers=strangers))
        self.decided = {paper: said[paper] for paper in said if paper in papers}
