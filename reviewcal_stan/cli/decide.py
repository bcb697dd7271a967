"""`reviewcal decide`."""

import filecmp
from pathlib import Path

import click

from ..api import load
from ..decisions.agenda import Agenda
from ..decisions.cut import Cut, CutOptions
from ..outputs import files
from ..support import InputError
from . import shared
from .deciding import cut_options, finish, require_cut, tags_option


@click.command()
@shared.file_argument
@cut_options
@tags_option
@shared.out_option(None, "The folder to write to.  [default: the fit's folder]")
def decide(file: Path, out: Path | None, hotcrp_tags: bool, options: CutOptions) -> int:
    """Apply another cut to the saved fit FILE. It needs neither CmdStan nor the input."""
    file = file / files.FIT if file.is_dir() else file
    fitted, out = load(file), out or file.parent
    require_cut(options.accept, fitted.is_point)
    resident = out / files.FIT
    if resident.is_file() and not filecmp.cmp(resident, file):
        raise InputError(
            f"{out} holds the results of another fit, {resident}. Choose another --out."
        )
    click.echo("\n".join(fitted.reviews.describe()), err=True)  # no names: it runs in meetings
    agenda = Agenda(fitted, Cut.of(fitted.reviews, options))
    inputs = [file, options.decided]
    written = files.export(agenda, out, hotcrp_tags=hotcrp_tags, with_fit=False, inputs=inputs)
    return finish(agenda, written, hotcrp_tags)
