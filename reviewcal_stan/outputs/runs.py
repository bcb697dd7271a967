"""What `fit`, `decide` and `Fit.export` do to a results folder, and what a what-if does not."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..decisions import entries
from ..decisions.awards import require_whole_awards
from ..decisions.competition import Competition
from ..decisions.conflicts import Conflicts, require_none_scored
from ..decisions.results import Results
from ..decisions.round import Act, Entry, Round
from ..decisions.sealing import against_the_draw
from ..decisions.settings import OF_A_FIT, TABLES, Decided, Settings, of_fit
from ..posterior import Posterior
from ..readers.decisions import columns_beside
from ..readers.stops import questions
from ..readers.tables import open_document
from ..reviews.table import Reviews
from ..support import InputError, Notice, Setting, as_path, joined, stop
from ..support.fileset import locked
from . import files, store
from .changes import Changes
from .rounds import Folder
from .witnesses import require_no_more_in


@dataclass(frozen=True)
class Request:
    """What one run was given."""

    given: Settings
    decided: Decided = None
    redraw: bool = False
    inputs: list[Path] = field(default_factory=list)  # which must stay; not the decisions
    entries: list[Entry] = field(default_factory=list)  # of `decided`, once they are read
    notices: list[Notice] = field(default_factory=list)
    beside: Mapping[str, dict[str, str]] = field(default_factory=dict)  # the other columns

    @classmethod
    def of(cls, decided: Decided = None, redraw: bool = False, **keywords: Any) -> Self:
        tables = (keywords.get(name) for name in TABLES)
        return cls(Settings.of(**keywords), decided, bool(redraw), files.paths_among(*tables))

    @property
    def other_store(self) -> Path | None:
        path = as_path(self.decided) if isinstance(self.decided, str | os.PathLike) else None
        return path if path and path.suffix == ".sqlite" and path.is_file() else None

    def matched(self, reviews: Reviews) -> Self:
        """With its decisions read."""
        if self.decided is None:
            return self
        beside = {}
        if self.other_store:
            found = entries.from_log(Round(store.read(self.other_store)).entries, reviews)
        elif isinstance(self.decided, Mapping):
            found = entries.from_table(self.decided, reviews)
        else:
            found = entries.from_table(document := open_document(self.decided), reviews)
            beside = columns_beside(document)
        return replace(self, entries=found[0], notices=found[1], beside=beside)

    def _require_clear_tables(self, competition: Competition) -> None:
        """Only of those just given: what a folder has kept must go on opening."""
        require_whole_awards(competition, self.beside)
        if self.given["details"] and (asked := questions(competition.details.notices)):
            raise InputError(joined(["The details:", *asked]))

    def applied(
        self, round: Round, settings: Settings, reviews: Reviews
    ) -> tuple[Round, list[Notice]]:
        """The round under these settings, with its decisions. A what-if may draw again unasked."""
        if self.decided is not None:
            settings.require_rule("decided")
        settings.require_consistent()
        round, noticed = entries.merged(round.under(settings, reviews.fingerprint), self.entries)
        afresh = round.plus(Act.DRAW, None) if round.draw else round
        competition = Competition.of(reviews, afresh if self.redraw else round)
        self._require_clear_tables(competition)
        tracks = (pool.track for pool in competition.pools)
        if (
            (cause := against_the_draw(round, settings, list(tracks)))
            and round.is_kept
            and not self.redraw
        ):
            raise stop(
                "The lottery has been drawn, and {cause} would set that draw aside. If you mean "
                "that, add {--redraw}. decision.json will list both.",
                cause=cause,
            )
        return afresh if cause or self.redraw else round, [*self.notices, *noticed]


@dataclass(frozen=True)
class Written:
    results: Results
    paths: list[Path]
    changes: Changes
    notices: list[Notice]  # of this run, beside those of its results


def what_if(
    fit: Posterior, request: Request, folder: Folder | None = None
) -> tuple[Results, list[Notice]]:
    """The results under the request, starting from the folder's round if it is the fit's."""
    kept = folder.round(request.given) if folder else Round()
    round, noticed = request.applied(kept, kept.settings.amended(request.given), fit.reviews)
    if folder:
        folder.require_own(kept, fit)
        require_no_more_in(folder.path, round, request.other_store)
    return Results(fit, round), noticed


def write_what_if(out: Path, fit: Posterior, request: Request, folder: Folder | None) -> Written:
    results, noticed = what_if(fit, request, folder)
    inputs = request.inputs + files.input_inside(fit.reviews, out)
    files.require_room_for(out, results.round.settings, fit.reviews, inputs)
    with locked(out):
        paths, more = files.write(out, results, inputs, has_log=False)
    return Written(results, paths, Changes(None, results), [*noticed, *more])


def inherited(folder: Folder, round: Round, reviews: Reviews) -> Settings | None:
    """None if the folder holds another call."""
    if not round.events or folder.is_of_its_call(round, reviews):
        return round.settings
    folder.require_not_begun(round)
    return None


def replacing(folder: Folder) -> str:
    return f"{folder.path} holds another call, which this one replaces. Nothing is kept."


def check_ahead(folder: Folder, reviews: Reviews, request: Request) -> Settings | None:
    """All that can be refused before the long work. Returns the settings that will be inherited."""
    kept = replace(folder.round(request.given), is_kept=True)
    old = inherited(folder, kept, reviews)
    round, _ = request.applied(kept, (old or Settings()).amended(request.given), reviews)
    require_no_more_in(folder.path, round, request.other_store)
    inputs = request.inputs + files.input_inside(reviews, folder.path)
    files.require_room_for(folder.path, round.settings, reviews, inputs)
    return old


def write(folder: Folder, fit: Posterior, request: Request, is_new: bool) -> Written:
    """One transaction, which is committed once every file is ready to be swapped in."""
    with locked(folder.path):
        if not (is_new or folder.is_current):
            raise InputError(
                f"Another run has just replaced {folder.fit_file}, so nothing was written. Run "
                "this command again to decide on the new fit."
            )
        earlier = folder.any_fit()
        with folder.changing(request.given) as (kept, save):
            if not is_new:
                folder.require_own(kept, fit)
            old = inherited(folder, kept, fit.reviews)
            settings = (old or Settings()).amended(request.given)
            _require_made_alike(fit, settings if is_new else Settings())
            settings = of_fit(fit).amended(settings.less(OF_A_FIT))
            if is_new or request.given["conflicts"]:
                require_none_scored(fit.reviews, settings)
            round, noticed = request.applied(kept, settings, fit.reviews)
            require_no_more_in(folder.path, round, request.other_store)
            results, before = Results(fit, round), None
            with contextlib.suppress(InputError):  # this run may be the way out
                before = Results(earlier, replace(kept, is_kept=False)) if earlier and old else None
            changes = Changes(before, results)
            noticed += changes.notices
            if is_new or request.given["conflicts"]:
                noticed += Conflicts.of(settings, fit.reviews).notices
            inputs = request.inputs + files.input_inside(fit.reviews, folder.path)
            paths, more = files.write(
                folder.path, results, inputs, with_fit=is_new, commit=lambda: save(results.round)
            )
    return Written(results, paths, changes, [*noticed, *more])


def _require_made_alike(fit: Posterior, settings: Settings) -> None:
    """Python fits before it knows the folder. Leaving these out would turn or taint the list."""
    left_out = settings["without_reviewer"]
    names = isinstance(left_out, list) and fit.reviews.reviewer_ids.isin(left_out).any()
    is_turned = settings["lower_is_better"] and not fit.reviews.scale.lower_is_better
    if names or is_turned:
        name = "lower_is_better" if is_turned else "without_reviewer"
        raise stop(
            "The folder's fit was made with {setting}, and this one was not. Fit again with it or, "
            "if that is meant, add {--forget:{name}}.",
            setting=Setting(name),
            name=name,
        )
