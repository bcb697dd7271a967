"""`reviewcal decide`."""

import filecmp
from pathlib import Path

import click

from ..api import load
from ..decisions.agenda import Agenda
from ..decisions.cut import Cut, CutOptions
from ..outputs.folder import fit_stamp
from ..posterior import storage
from ..support import InputError
from . import shared
from .deciding import cut_options, extra_options, extras_of, write_and_tell


@click.command(cls=shared.Command)
@shared.file_argument
@cut_options
@extra_options
@shared.out_option(None, "The folder to write to.  [default: the fit's folder]")
def decide(
    file: Path,
    out: Path | None,
    hotcrp_tags: bool,
    conflicts: str | None,
    for_: tuple[str, ...],
    options: CutOptions,
) -> int:
    """Apply another cut to the saved fit FILE. It needs neither CmdStan nor the input."""
    file = storage.file_at(file)
    out = out or file.parent
    stamp, resident = fit_stamp(out), out / storage.FILE

    def require_same_fit() -> None:
        if fit_stamp(out) != stamp:
            raise InputError(
                f"Another run has just replaced {resident}, so nothing was written. Run this "
                "command again to decide on the new fit."
            )

    fitted = load(file)
    if resident.is_file() and not (resident.samefile(file) or filecmp.cmp(resident, file, False)):
        raise InputError(
            f"{out} holds the results of another fit, {resident}. Choose another --out."
        )
    click.echo("\n".join(fitted.reviews.describe()), err=True)  # no names: it runs in meetings
    cut = Cut.of(fitted.reviews, options)
    extras = extras_of(cut, options, hotcrp_tags, conflicts, for_)
    return write_and_tell(Agenda(fitted, cut), out, extras, with_fit=False, check=require_same_fit)
