"""`reviewcal fit`."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from .. import api
from ..decisions.conflicts import without_conflicts
from ..decisions.round import Round
from ..decisions.settings import MODEL, READING, Settings
from ..fitting.fit import require_rankable
from ..fitting.history import earlier_rounds, with_history
from ..fitting.inference import METHODS
from ..models import DEFAULT, MODELS
from ..outputs import runs
from ..outputs.changes import of_settings
from ..outputs.files import paths_among
from ..outputs.rounds import Folder
from ..posterior import storage
from ..readers import read_reviews
from ..readers.stops import Mendable
from ..reviews.table import Reviews
from ..support import InputError, joined, stop
from . import screen, shared
from .deciding import folder_options, rule_options, typed
from .read import describe, input_options, read_and_describe


def _priors(pairs: tuple[str, ...]) -> dict[str, str]:
    priors = {}
    for pair in pairs:
        name, equals, numbers = (part.strip() for part in pair.partition("="))
        if not equals or name in priors:
            raise InputError(f'--prior "{pair}": give each prior once, as in bias_sd=0,1.')
        priors[name] = numbers
    return priors


@click.command(cls=shared.Command)
@shared.files_argument
@rule_options
@folder_options
@click.option(
    "--model",
    default=DEFAULT,
    show_default=True,
    help=f"A .stan file, or one of {', '.join(MODELS)}.",
)
@click.option("--method", default="auto", show_default=True, type=click.Choice(METHODS))
@shared.out_option(shared.DEFAULT_OUT)
@shared.sampling_options(chains=4)
@click.option("--prior", multiple=True, metavar="NAME=A,B", help="Set a prior's numbers.")
@click.option("--without-reviewer", multiple=True, metavar="ID", help="Leave a reviewer out.")
@click.option(
    "--history",
    multiple=True,
    type=shared.PATH,
    metavar="FILE",
    help="An earlier round's fit.nc or reviews, to calibrate returning reviewers.",
)
@input_options
def fit(file: tuple[Path, ...], out: Path, verbose: bool, **flags: Any) -> int:
    """Calibrate the reviews in FILE, and rank the papers. A rule adds each one's chance.

    A later fit of the same call into the same folder keeps its settings, decisions and draw.
    """
    flags = typed(flags)
    history = flags.get("history", ())
    if history:
        flags["history"] = True
    if "prior" in flags:
        flags["prior"] = _priors(flags["prior"])
    # A saved fit may be replaced, since the new one keeps its reviews.
    inputs = [*file, *(path for path in history if not storage.is_saved_fit(path))]
    request = runs.Request.of(**flags)
    request = replace(request, inputs=[*request.inputs, *inputs, *paths_among(flags.get("groups"))])
    reviews, request, settings = _prepared(Folder(out), file, history, request, verbose)
    fitted = api.fit(reviews, **settings.only(MODEL).values)
    shared.tell(screen.of_fit(runs.write(Folder(out), fitted, request, is_new=True), verbose))
    return screen.status_of(fitted)


def _prepared(
    folder: Folder,
    file: tuple[Path, ...],
    history: tuple[Path, ...],
    request: runs.Request,
    verbose: bool,
) -> tuple[Reviews, runs.Request, Settings]:
    """All that comes before the long work, after which the folder's last fit is let go."""
    round, given = folder.round(request.given), request.given
    reviews, is_same_call = _read(folder, round, file, given)
    if not is_same_call:
        folder.require_not_begun(round)
    kept = round.settings if is_same_call else Settings()
    (settings := kept.amended(given)).require_known()
    rounds: Sequence[Path | Reviews] = history
    if settings["history"] and not history:
        rounds = earlier_rounds(folder.fit().reviews)
    try:
        reviews = with_history(
            without_conflicts(reviews, settings),
            rounds,
            partial(read_and_describe, **settings.only(READING).values),
        )
        describe(reviews := require_rankable(reviews, settings["without_reviewer"]), verbose)
    finally:  # since what was kept may be the cause of an error
        shared.note(*of_settings(kept, given, round, request.redraw))
    if runs.check_ahead(folder, reviews, request := request.matched(reviews)) is None:
        shared.note(runs.replacing(folder))
    return reviews, request, settings


def _read(
    folder: Folder, round: Round, file: tuple[Path, ...], given: Settings
) -> tuple[Reviews, bool]:
    """The reviews, and whether they are of the folder's call. Only then do its settings count."""
    kept, own = (old.amended(given).only(READING) for old in (round.settings, Settings()))
    try:
        reviews = read_reviews(file, **kept.values)
    except InputError as error:
        if kept == own:
            raise
        with contextlib.suppress(InputError):
            if not folder.is_of_its_call(round, reviews := read_reviews(file, **own.values)):
                return reviews, False
        if isinstance(error, Mendable):  # whose command is right with what was kept
            raise
        inherited = joined(map(kept.typed, kept.less(given.values).values), ", ")
        raise stop(
            "{error}\nIt was read with {settings}, as {folder} has kept. {--forget:FLAG} drops "
            "one.",
            error=error.text,
            settings=inherited,
            folder=folder.path,
        ) from None
    if folder.is_of_its_call(round, reviews):
        return reviews, True
    return reviews if kept == own else read_reviews(file, **own.values), False
