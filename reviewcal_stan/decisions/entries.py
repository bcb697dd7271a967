"""The one way in for decisions: typed, in a table, or in another copy's log."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd

from ..readers.decisions import is_name_for, read_decisions
from ..readers.tables import Document, as_text, key
from ..readers.tables.ids import tidy_id
from ..reviews.decision import Decision, decision_named, kind_in
from ..reviews.table import Reviews
from ..support import InputError, Notice, as_cell, from_cell, listing, printable, quoted, stop
from . import notices
from .ids import as_listed, doubts_of
from .recorded import Step, histories, in_force, last_action
from .round import Entry, Round, as_time

LONGEST_NOTE, LONGEST_NAME = 2_000, 100
UNDO = "undo"
Given = tuple[list[Entry], list[Notice]]


def typed(
    decisions: Mapping[object, str] | str, note: str, name: str, papers: pd.Index, round: Round
) -> Given:
    """`undo` takes a paper back one step. By itself, it takes back the last action."""
    note, name = _line(note, "note", LONGEST_NOTE), _line(name, "name", LONGEST_NAME)
    if as_cell(name) != name:
        raise InputError(f"A spreadsheet would run the name {quoted(name)}. Choose another.")
    steps = histories(round.entries)
    if isinstance(decisions, str) and decisions == UNDO:
        if not (last := last_action(round.entries)):
            raise InputError("There is no decision to take back.")
        return [_undoing(steps[step.paper], note) for step in last], []
    if not isinstance(decisions, Mapping) or not decisions:
        raise InputError('Give at least one paper and its decision, as in {"P017": "accept"}.')
    entries = []
    for given, word in decisions.items():
        if (paper := as_listed(papers, tidy_id(as_text(given)))) not in papers:
            raise InputError(
                f'There is no paper "{paper}", so nothing was recorded. The ids are like '
                f"{listing(papers, 3)}."
            )
        entries.append(_entry(paper, str(word), note, name, steps.get(paper, [])))
    untyped = [as_text(given) for given in decisions if not isinstance(given, str)]
    return entries, doubts_of("The mapping", untyped, papers, once_each=False)


def _line(given: str, what: str, longest: int) -> str:
    if len(line := printable(" ".join(as_text(given).split()))) > longest:
        raise InputError(f"The {what} is over the limit of {longest:,} characters.")
    return line


def _entry(paper: str, word: str, note: str, name: str, steps: list[Step]) -> Entry:
    if word.strip().casefold() == UNDO:
        if not steps:
            raise InputError(f'Paper "{paper}" has no decision to take back.')
        return _undoing(steps, note)
    decision = _decision(word, f'Paper "{paper}"')
    if name and decision not in (Decision.ACCEPT, Decision.REJECT):
        raise InputError("Only an acceptance or a rejection can have a name.")
    if name and not is_name_for(decision, name):
        raise InputError(f"{quoted(name)} names another decision than {decision}. Correct one.")
    if decision is Decision.NOTE and not note:
        raise stop("There is nothing to note. Give {--note}.")
    if steps and steps[-1].decision is decision:  # so that a repeat loses no finer decision
        name = name or steps[-1].name
    return Entry("", paper, decision, note, decided_as=name)


def _undoing(steps: list[Step], note: str) -> Entry:
    """It says what holds again, so that a paper's last row in the log is still its decision."""
    *earlier, last = steps
    decision, name = (earlier[-1].decision, earlier[-1].name) if earlier else (Decision.REOPEN, "")
    return Entry("", last.paper, decision, note, decided_as=name, undoes=last.time)


def _decision(word: str, where: str) -> Decision:
    if not (decision := decision_named(word)):
        raise InputError(
            f"{where}: {quoted(word)} is not accept, reject, waitlist, withdraw or reopen."
        )
    return decision


def from_table(document: Document | Mapping[str, str | bool], reviews: Reviews) -> Given:
    """A log's rows keep their times. Any other table's have none."""
    if isinstance(document, Document) and (log := log_in(document)) is not None:
        return from_log(log, reviews)
    papers, noticed = reviews.papers.index, []
    given = read_decisions(
        document, lambda ids: noticed.extend(doubts_of("The table of decisions", ids, papers, True))
    )
    said = {as_listed(papers, paper): own for paper, own in given.items()}
    strangers = sorted(said.keys() - set(papers))
    if unknown := [paper for paper in strangers if said[paper][0] is not Decision.WITHDRAW]:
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
    return [
        Entry("", paper, decision, decided_as=_line(name, "decision", LONGEST_NAME))
        for paper, (decision, name) in said.items()
    ], noticed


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
    for row, (time, paper, word, *texts, undoes) in enumerate(rows):
        if not paper:
            raise InputError(f"{table.place(row)}: there is no paper. Fill it in.")
        decision = _decision(word, table.place(row))
        note, login, name = map(from_cell, texts)
        log.append(Entry(_time(time), tidy_id(paper), decision, note, login, name, _time(undoes)))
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
    known = {_mark(entry) for entry in round.entries}
    if not all(entry.time for entry in entries):
        untimed = [entry._replace(time="") for entry in round.entries]
        known |= {_mark(own) for entry in untimed for own in (entry, entry._replace(decided_as=""))}
    new = {_mark(entry): entry for entry in entries if _mark(entry) not in known}
    return sorted(new.values(), key=lambda entry: (not entry.time, entry.time))


def _mark(entry: Entry) -> tuple[str, ...]:
    """What tells it from others. A spreadsheet may have changed a logged row's other cells."""
    words = entry.note if entry.decision is Decision.NOTE else kind_in(entry.decided_as)
    return *entry[:3], "" if entry.time else words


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
