"""Recording decisions in a results folder."""

import contextlib
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from ..api import load
from ..decisions.agenda import Agenda
from ..decisions.ids import as_listed, doubts_of
from ..decisions.ranking import Ranking
from ..decisions.recorded import LOG, Entry
from ..outputs.files import Export, describes_another
from ..outputs.folder import stamp, told
from ..outputs.log import append, decision_named, read_log
from ..outputs.terms import TERMS, Terms, how_to_keep_a_rule
from ..posterior import storage
from ..posterior.upgrades import PLAIN
from ..readers.tables import as_text
from ..readers.tables.ids import tidy_id
from ..support import InputError, Notice, as_path, fileset, interrupts, listing, warn
from .changes import changes

LONGEST_NOTE = 2_000
BEHIND = (
    f"The decisions are safe in {LOG}, but the other files are out of date until the next "
    "`reviewcal record` or `reviewcal meet`."
)


class NotRefreshed(OSError):
    """The log has the decisions, but the other files could not be replaced."""


class Meeting:
    """A folder's fit, rule and log, read again when they change. It is for one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.parent if folder.name == storage.FILE else folder
        if not (self.folder / storage.FILE).is_file():
            raise InputError(
                f"{self.folder} holds no {storage.FILE}. Give a folder from `reviewcal fit`."
            )
        self._stamps: object = None
        self._latest: tuple[list[Entry], Agenda] | None = None
        self._load()

    def _stamps_of(self, *names: str) -> list[object]:
        return [stamp(self.folder / name) for name in names]

    @property
    def version(self) -> str:
        """Changes whenever the agenda may have."""
        return str(self._stamps_of(storage.FILE, TERMS, LOG))

    def _load(self) -> None:
        if self._stamps == self._stamps_of(storage.FILE, TERMS):
            return
        with fileset.locked(self.folder):
            fit = load(self.folder / storage.FILE)
            terms = Terms.load(self.folder, fit.reviews)
            if not (terms and terms.options.has_rule) or describes_another(self.folder, fit):
                raise InputError(
                    f"{self.folder} has kept no rule for its fit. {how_to_keep_a_rule(self.folder)}"
                )
            self.fit, self.terms, self._latest = fit, terms, None
            self._stamps = self._stamps_of(storage.FILE, TERMS)

    def _under(self, log: list[Entry]) -> Agenda:
        if not self._latest or self._latest[0] != log:
            cut = self.terms.cut(self.fit.reviews, log)
            ranking = self._latest[1].ranking if self._latest else Ranking(self.fit, cut)
            self._latest = log, Agenda(self.fit, cut, ranking)
        return self._latest[1]

    def agenda(self) -> Agenda:
        self._load()
        return self._under(read_log(self.folder))

    def record(self, decisions: Mapping[object, str], note: str) -> tuple[list[str], list[Notice]]:
        """Append to the log, if the rule allows. Returns what changed, and any new warnings."""
        if len(note := " ".join(as_text(note).split())) > LONGEST_NOTE:
            raise InputError(f"The note is over the limit of {LONGEST_NOTE:,} characters.")
        with fileset.lock(self.folder / ".reviewcal.log.lock"):
            self._load()
            log, before = read_log(self.folder), None
            with contextlib.suppress(InputError):  # these decisions may be the way out
                before = self._under(log)
            entries = self._entries(decisions, note)
            after = self._under(log + entries)
            with interrupts.held():
                cautions = [PLAIN(text=each) for each in append(self.folder, log, entries)]
        untyped = [as_text(given) for given in decisions if not isinstance(given, str)]
        cautions += doubts_of("The mapping", untyped, self.fit.reviews.papers.index, False)
        known = before.notices if before else []
        cautions += [each for each in after.notices if each not in known]
        return changes(entries, before, after), cautions

    def _entries(self, decisions: Mapping[object, str], note: str) -> list[Entry]:
        if not isinstance(decisions, Mapping) or not decisions:
            raise InputError('Give at least one paper and its decision, as in {"P017": "accept"}.')
        papers, now = self.fit.reviews.papers.index, datetime.now(UTC)
        time, entries = now.isoformat(timespec="milliseconds"), []
        for given, word in decisions.items():
            paper = as_listed(papers, tidy_id(as_text(given)))
            if paper not in papers:
                raise InputError(
                    f'There is no paper "{paper}", so nothing was recorded. The ids are like '
                    f"{listing(papers, 3)}."
                )
            decision = decision_named(str(word), f'Paper "{paper}"')
            if paper in self.terms.sides.gone and decision != "withdraw":
                raise InputError(
                    f'The paper "{paper}" is withdrawn by its status in the details. To bring it '
                    "back, change that, and run `reviewcal decide` again."
                )
            entries.append(Entry(time, paper, decision, note))
        return entries

    def refresh(self) -> list[Notice]:
        """Make the folder's files agree with its log. Returns what to say of those it kept."""
        try:
            with fileset.locked(self.folder):
                agenda = self.agenda()
                return [
                    PLAIN(text=each)
                    for each in told(Export(self.folder, self.terms, []).refresh(agenda).kept)
                ]
        except (InputError, OSError) as error:
            raise NotRefreshed(f"{BEHIND} {error}") from error


def record(
    folder: str | os.PathLike[str], decisions: Mapping[object, str], *, note: str = ""
) -> pd.DataFrame:
    """Add decisions to a results folder's log, and refresh its files under its own rule.

    Parameters
    ----------
    folder : str or Path
        As written by `Fit.export` or `reviewcal fit`, with a rule.
    decisions : mapping
        For each paper's id, "accept", "reject", "withdraw" or "reopen". If any cannot be recorded,
        none is.
    note : str
        To keep beside them in the log.

    Returns
    -------
    DataFrame
        The new papers.csv.

    Examples
    --------
    >>> _ = fit.export("meeting", accept=30)
    >>> papers = rc.record("meeting", {"P001": "accept"}, note="Championed")
    >>> papers.set_index("paper").loc["P001", "decided"]
    'accept'
    """
    meeting = Meeting(as_path(folder))
    _, cautions = meeting.record(decisions, note)
    warn(*meeting.refresh(), *cautions)
    return meeting.agenda().papers
