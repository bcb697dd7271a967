"""`reviewcal decide`."""

import filecmp
from pathlib import Path

import click

from ..api import load
from ..decisions.options import CutOptions
from ..decisions.recorded import LOG
from ..outputs.files import Export
from ..outputs.folder import stamp
from ..posterior import storage
from ..support import InputError
from ..support.fileset import locked
from . import screen, shared
from .deciding import cut_options, extra_options


@click.command(cls=shared.Command)
@shared.file_argument
@cut_options
@extra_options
@shared.out_option(None, "The folder to write to.  [default: the fit's folder]")
@shared.verbose_option
def decide(
    file: Path,
    out: Path | None,
    hotcrp_tags: bool,
    conflicts: str | None,
    for_: tuple[str, ...],
    options: CutOptions,
    verbose: bool,
) -> int:
    """Apply another cut to the saved fit FILE. It needs neither CmdStan nor the input."""
    file = storage.file_at(file)
    out = out or file.parent
    resident = out / storage.FILE
    before, fitted = stamp(resident), load(file)
    if resident.is_file() and not (resident.samefile(file) or filecmp.cmp(resident, file, False)):
        raise InputError(
            f"{out} holds the results of another fit, {resident}. Choose another --out."
        )
    export = Export.of(fitted.reviews, out, options, hotcrp_tags, conflicts, for_)
    if (log := file.with_name(LOG)).exists() and not (out / LOG).exists():
        shared.note(f"Check: The decisions in {log} do not apply in {out}, unless you copy it.")
    with locked(out):
        if stamp(resident) != before:
            raise InputError(
                f"Another run has just replaced {resident}, so nothing was written. Run this "
                "command again to decide on the new fit."
            )
        written = export.write(fitted, with_fit=False)
    shared.tell(screen.of_decide(written, verbose))
    return screen.status_of(written.agenda)
