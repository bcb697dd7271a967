"""`reviewcal decide`."""

import filecmp
from pathlib import Path
from typing import Any

import click

from ..decisions.settings import OF_A_FIT
from ..outputs import runs
from ..outputs.changes import of_settings
from ..outputs.rounds import Folder
from ..posterior import Posterior, storage
from ..support import Setting, stop
from . import screen, shared
from .deciding import folder_options, rule_options, typed


def opened(file: Path) -> tuple[Posterior, Folder | None]:
    """A saved fit, and its results folder if it is a folder's fit."""
    if (file := storage.file_at(file)).name != storage.FILE or not file.parent.is_dir():
        return storage.load(file, storage.from_tree), None
    folder = Folder(file.parent)
    return folder.fit(), folder


@click.command(cls=shared.Command)
@shared.file_argument
@rule_options
@shared.status_option
@folder_options
@shared.out_option(None, "Another folder, for a what-if that leaves the fit's own alone.")
def decide(file: Path, out: Path | None, verbose: bool, **flags: Any) -> int:
    """Change the rule of the saved fit FILE, or refresh its files. It needs no CmdStan or input."""
    file = storage.file_at(file)
    target = Folder(out or file.parent)
    if is_there := target.fit_file.exists() or target.store.exists():
        if file.is_file() and not (
            target.fit_file.is_file() and filecmp.cmp(target.fit_file, file, False)
        ):
            raise stop(
                "{folder} holds the results of another fit. Choose another {--out}.",
                folder=target.path,
            )
        file = target.fit_file
    fit, folder = opened(file)
    request = runs.Request.of(**typed(flags)).matched(fit.reviews)
    for name in request.given.only(OF_A_FIT).values:
        raise stop(
            "{setting} went into the fit, so only `reviewcal fit` can forget it.",
            setting=Setting(name),
        )
    if folder:
        round = folder.round(request.given)
        kept = round.settings.less(OF_A_FIT)
        if request.given["status"] and not kept.amended(request.given)["details"]:
            raise stop(
                "Without {--details}, {--status} is for the reviews. Fit them again with it."
            )
        shared.tell(of_settings(kept, request.given, round, request.redraw))
    if folder and is_there:
        written = runs.write(folder, fit, request, is_new=False)
    else:
        written = runs.write_what_if(target.path, fit, request, folder)
    shared.tell(screen.of_decide(written, verbose))
    return screen.status_of(fit)
