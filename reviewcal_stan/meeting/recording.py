"""Recording decisions in a results folder."""

import contextlib
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..decisions import entries
from ..decisions.results import Results
from ..decisions.round import Entry, Round
from ..decisions.settling import settlement
from ..outputs import files, store
from ..outputs.changes import Changes
from ..outputs.folder import LOG, stamp
from ..outputs.rounds import Folder
from ..outputs.witnesses import copies_of_the_store, require_no_more_in
from ..posterior import storage
from ..reviews.decision import Decision
from ..support import InputError, Notice, as_command, as_path, fileset, stop, warn

BEHIND = (
    f"The decisions are safe in {store.FILE}, but the other files are out of date until the next "
    "`reviewcal decide`, `reviewcal record` or `reviewcal meet`."
)


class NotRefreshed(OSError):
    """The store has the decisions, but the other files could not be replaced."""


class Refused(InputError):
    """The folder is sound, but this action cannot be taken."""


class Told(NamedTuple):
    lines: list[str]  # what changed
    notices: list[Notice]


Plan = Callable[[Round], entries.Given]


class Meeting:
    """A folder's results, worked out again when they change. It is for one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.folder = Folder(path.parent if path.name == storage.FILE else path)
        if not (self.folder.fit_file.is_file() or self.folder.store.is_file()):
            raise InputError(
                f"{self.folder.path} holds no {storage.FILE}. Give a folder from `reviewcal fit`."
            )
        self.fit = self.folder.fit()
        self._latest: Results | None = None
        self._witnessed: object = None

    @property
    def version(self) -> str:
        """Changes whenever the results may have."""
        folder = self.folder
        return str([stamp(folder.fit_file), folder.store.exists() and store.length(folder.store)])

    def _require_sound(self, round: Round) -> None:
        path = self.folder.path
        self.folder.require_own(round, self.fit)
        witnesses = stamp(path / LOG), stamp(path / "decision.json"), copies_of_the_store(path)
        is_shorter = self._latest and len(round.events) < len(self._latest.round.events)
        if witnesses != self._witnessed or is_shorter:
            require_no_more_in(path, round)
            self._witnessed = witnesses
        if not round.settings.has_rule:
            raise stop(
                "{folder} has no rule to decide by. Give it one, as in: {command} {--accept:25%}",
                folder=path,
                command=as_command(["decide", str(path)]),
            )
        round.settings.require_consistent()

    def _under(self, round: Round) -> Results:
        latest = self._latest
        if not latest or latest.fit is not self.fit or latest.round.events != round.events:
            self._latest = latest = Results(self.fit, round, latest)
        return latest

    def results(self) -> Results:
        self.fit = self.folder.fit()
        self._require_sound(round := self.folder.round())
        return self._under(round)

    def recording(self, decisions: Mapping[object, str] | str, note: str, name: str) -> Plan:
        return lambda round: entries.typed(
            decisions, note, name, self.fit.reviews.papers.index, round
        )

    def settling(self, step: str, waitlist: int) -> Plan:
        return lambda round: settlement(self._under(round), step, waitlist)

    def act(self, plan: Plan) -> Told:
        """Add what the plan makes of the latest round, if the rule allows."""
        while True:
            self.fit = self.folder.fit()
            with self.folder.changing() as (round, save):
                if not self.folder.is_current:  # a refit has come in between
                    continue
                self._require_sound(round)
                try:
                    given, noticed = plan(round)
                    changes = self._changes(round, given)
                except InputError as error:
                    raise Refused(error.text) from error
                if not given:
                    return Told(["There is nothing to settle."], noticed)
                save(changes.after.round)
            noticed = [*noticed, *changes.notices, *changes.new_notices()]
            return Told([*changes.lines(), *changes.left()], noticed)

    def _changes(self, round: Round, given: list[Entry]) -> Changes:
        before = None
        with contextlib.suppress(InputError):  # these decisions may be the way out
            before = self._under(round)
        after = self._under((before.round if before else round).deciding(given))
        for entry in given:
            is_back = entry.decision not in (Decision.WITHDRAW, Decision.NOTE)
            if is_back and not entry.undoes and entry.paper in after.competition.details.gone:
                raise stop(
                    "The paper {paper!q} is withdrawn by its status. To bring it back, change that "
                    "in the table, and give the folder {--details} again.",
                    paper=entry.paper,
                )
        return Changes(before, after)

    def refresh(self) -> list[Notice]:
        """Make the folder's exports agree with its store."""
        try:
            with fileset.locked(self.folder.path):
                if not self.folder.store.exists():  # an earlier release's, still unchanged
                    return []
                return files.write(self.folder.path, self.results(), [])[1]
        except (InputError, OSError) as error:
            raise NotRefreshed(f"{BEHIND} {error}") from error


def record(
    folder: str | os.PathLike[str],
    decisions: Mapping[object, str] | str,
    *,
    note: str = "",
    as_: str = "",
) -> pd.DataFrame:
    """Add decisions to a results folder, and refresh its files under its own rule.

    Parameters
    ----------
    folder : str or Path
        As written by `Fit.export` or `reviewcal fit`, with a rule.
    decisions : mapping or "undo"
        For each paper's id, "accept", "reject", "waitlist", "withdraw", "reopen", "note" or "undo".
        If any cannot be recorded, none is. By itself, "undo" takes back the last action.
    note : str
        To keep beside them.
    as_ : str
        The kind of acceptance or rejection, such as "Oral".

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
    return _papers_after(meeting, meeting.recording(decisions, note, as_))


def settle(folder: str | os.PathLike[str], step: str, *, waitlist: int = 0) -> pd.DataFrame:
    """Decide many papers in one action, which `record(folder, "undo")` takes back.

    Parameters
    ----------
    folder : str or Path
        As for `record`.
    step : {"clear", "rest"}
        "clear" accepts and rejects the papers that need no discussion. "rest" accepts the list and
        rejects the others, but for any that are tied at the cut or have no review.
    waitlist : int
        With "rest": how many of each pool, next in its order, are to wait.

    Returns
    -------
    DataFrame
        The new papers.csv.

    Examples
    --------
    >>> _ = fit.export("meeting", accept=30)
    >>> rc.settle("meeting", "rest", waitlist=3)["decided"].value_counts().to_dict()
    {'reject': 87, 'accept': 30, 'waitlisted': 3}
    """
    meeting = Meeting(as_path(folder))
    return _papers_after(meeting, meeting.settling(step, waitlist))


def _papers_after(meeting: Meeting, plan: Plan) -> pd.DataFrame:
    told = meeting.act(plan)
    warn(*meeting.refresh(), *meeting.fit.unconverged, *told.notices)
    return meeting.results().papers
