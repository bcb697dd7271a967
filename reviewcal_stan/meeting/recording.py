"""Recording decisions in a results folder."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ..decisions import entries
from ..decisions.results import Results
from ..decisions.round import Entry, Round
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

    def record(self, decisions: Mapping[object, str], note: str) -> tuple[list[str], list[Notice]]:
        """Add them, if the rule allows. Returns what changed, and any new notices."""
        while True:
            self.fit = self.folder.fit()
            given, noticed = entries.typed(decisions, note, self.fit.reviews.papers.index)
            with self.folder.changing() as (round, save):
                if self.folder.is_current:  # or a refit has come in between
                    changes = self._changes(round, given)
                    save(changes.after.round)
                    break
        return [*changes.lines(), *changes.left()], [
            *noticed,
            *changes.notices,
            *changes.new_notices(),
        ]

    def _changes(self, round: Round, given: list[Entry]) -> Changes:
        self._require_sound(round)
        before = None
        with contextlib.suppress(InputError):  # these decisions may be the way out
            before = self._under(round)
        after = self._under((before.round if before else round).deciding(given))
        for entry in given:
            if (
                entry.paper in after.competition.details.gone
                and entry.decision is not Decision.WITHDRAW
            ):
                raise InputError(
                    f'The paper "{entry.paper}" is withdrawn by its status in the details. To '
                    "bring it back, change that, and give them to `reviewcal decide` again."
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
    folder: str | os.PathLike[str], decisions: Mapping[object, str], *, note: str = ""
) -> pd.DataFrame:
    """Add decisions to a results folder, and refresh its files under its own rule.

    Parameters
    ----------
    folder : str or Path
        As written by `Fit.export` or `reviewcal fit`, with a rule.
    decisions : mapping
        For each paper's id, "accept", "reject", "withdraw" or "reopen". If any cannot be recorded,
        none is.
    note : str
        To keep beside them.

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
    _, noticed = meeting.record(decisions, note)
    warn(*meeting.refresh(), *meeting.fit.unconverged, *noticed)
    return meeting.results().papers
