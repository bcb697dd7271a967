"""The one way in for decisions: typed, in a table, or in another copy's log."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd

from ..readers.decisions import read_decisions
from ..readers.tables import Document, as_text, key, open_document
from ..readers.tables.ids import tidy_id
from ..reviews.decision import Decision, decision_named
from ..reviews.table import Reviews
from ..support import InputError, Notice, from_cell, listing, printable, quoted, stop
from . import notices
from .ids import as_listed, doubts_of
from .recorded import in_force
from .round import Entry, Round, as_time
from .settings import Decided

LONGEST_NOTE = 2_000
Given = tuple[list[Entry], list[Notice]]


def typed(decisions: Mapping[object, str], note: str, papers: pd.Index) -> Given:
    if not isinstance(decisions, Mapping) or not decisions:
        raise InputError('Give at least one paper and its decision, as in {"P017": "accept"}.')
    if len(note := printable(" ".join(as_text(note).split()))) > LONGEST_NOTE:
        raise InputError(f"The note is over the limit of {LONGEST_NOTE:,} characters.")
    entries = []
    for given, word in decisions.items():
        if (paper := as_listed(papers, tidy_id(as_text(given)))) not in papers:
            raise InputError(
                f'There is no paper "{paper}", so nothing was recorded. The ids are like '
                f"{listing(papers, 3)}."
            )
        entries.append(Entry("", paper, _decision(str(word), f'Paper "{paper}"'), note))
    untyped = [as_text(given) for given in decisions if not isinstance(given, str)]
    return entries, doubts_of("The mapping", untyped, papers, once_each=False)


def _decision(word: str, where: str) -> Decision:
    if not (decision := decision_named(word)):
        raise InputError(f"{where}: {quoted(word)} is not accept, reject, withdraw or reopen.")
    return decision


def from_table(source: Decided, reviews: Reviews) -> Given:
    """A log's rows keep their times. Any other table's have none."""
    if source is None:
        return [], []
    document = source if isinstance(source, Mapping) else open_document(source)
    if isinstance(document, Document) and (log := log_in(document)) is not None:
        return from_log(log, reviews)
    papers, noticed = reviews.papers.index, []
    given = read_decisions(
        document, lambda ids: noticed.extend(doubts_of("The table of decisions", ids, papers, True))
    )
    said = {as_listed(papers, paper): decision for paper, decision in given.items()}
    strangers = sorted(said.keys() - set(papers))
    if unknown := [paper for paper in strangers if said[paper] is not Decision.WITHDRAW]:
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
        noticed.append(notices.UNKNOWN_WITHDRAWALS(papers=strangers))
    return [Entry("", *each) for each in said.items()], noticed


def from_log(log: Sequence[Entry], reviews: Reviews) -> Given:
    """It may have papers that these reviews have lost, or do not have yet."""
    papers = reviews.papers.index
    entries = [entry._replace(paper=as_listed(papers, entry.paper)) for entry in log]
    named = {entry.paper for entry in entries}
    strangers = sorted(named.difference(papers))
    if len(strangers) > max(len(named) / 2, 1):
        raise InputError(
            f"That log seems to be of another call, since it has {listing(strangers, 8)}, which "
            "are not among the reviews."
        )
    return entries, doubts_of("The log", strangers, papers, once_each=False)


def log_in(document: Document) -> list[Entry] | None:
    """None unless it has the columns of a meeting-log.csv."""
    if not (found := document.with_keys("time", "paper", "decision", "note")):
        return None
    table, log = document.table(found), []
    rows = zip(*(table.named(key(name)) for name in Entry._fields), strict=True)
    for row, (time, paper, word, note, login) in enumerate(rows):
        if not paper:
            raise InputError(f"{table.place(row)}: there is no paper. Fill it in.")
        decision = _decision(word, table.place(row))
        log.append(Entry(_time(time), tidy_id(paper), decision, from_cell(note), from_cell(login)))
    return log


def _time(text: str) -> str:
    """Empty for a row that someone has typed."""
    try:
        moment = datetime.fromisoformat(text)
        return as_time(moment) if moment.tzinfo and 2000 < moment.year < 3000 else ""
    except ValueError:
        return ""


def lacking(round: Round, entries: Sequence[Entry]) -> list[Entry]:
    """In the order of their times. One with no time is lacking if it was never decided so."""
    known = {(time, *entry[1:3]) for entry in round.entries for time in (entry.time, "")}
    new = {entry[:3]: entry for entry in entries if entry[:3] not in known}
    return sorted(new.values(), key=lambda entry: (not entry.time, entry.time))


def merged(round: Round, entries: Sequence[Entry]) -> tuple[Round, list[Notice]]:
    """A table that is given again does not undo what was decided since."""
    new, before = lacking(round, entries), in_force(round.entries)
    said = in_force(sorted(entries, key=lambda entry: (not entry.time, entry.time)))
    # A log that had our row, and went on from there, is no disagreement.
    unseen = in_force(lacking(Round().deciding(entries), round.entries)) if new else {}
    round = round.deciding(new)
    after = in_force(round.entries)
    changed = [p for p in unseen if p in before and after.get(p) != before[p]]
    meant = {entry.paper for entry in (*new, *(each for each in entries if not each.time))}
    overruled = [p for p in meant & said.keys() if after.get(p) != said[p]]
    kinds = (notices.DECISIONS_CHANGED, changed), (notices.DECISIONS_STAND, overruled)
    return round, [kind(papers=sorted(papers)) for kind, papers in kinds if papers]
