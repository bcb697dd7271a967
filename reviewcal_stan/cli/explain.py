"""`reviewcal explain`."""

from pathlib import Path

import click

from ..api import load
from ..decisions.agenda import Agenda
from ..decisions.cut import Cut
from ..decisions.options import CutOptions, flags_of
from ..outputs.appeal import appeal
from ..outputs.files import describes_another
from ..outputs.log import read_log
from ..outputs.terms import Terms
from ..posterior import storage
from . import shared
from .deciding import cut_options


@click.command(cls=shared.Command)
@shared.file_argument
@click.argument("paper")
@cut_options
def explain(file: Path, paper: str, options: CutOptions) -> int:
    """Say how PAPER fared in the saved fit FILE, naming no reviewer.

    It applies the folder's recorded decisions and, unless flags give another, the folder's rule.
    """
    file = storage.file_at(file)
    fitted, folder = load(file), file.parent
    is_resident = file.name == storage.FILE and not describes_another(folder, fitted)
    log = read_log(folder) if is_resident else []
    if is_resident and not flags_of(options) and (terms := Terms.load(folder, fitted.reviews)):
        cut = terms.cut(fitted.reviews, log)
    else:
        cut = Cut.of(fitted.reviews, options, log)
    agenda = Agenda(fitted, cut)
    shared.note(*shared.checks(agenda.notices))
    shared.tell(appeal(agenda, paper))
    if not cut.pools:
        shared.note("", "To add the outcome, give the flags of the decision, such as --accept.")
    return shared.NOT_CONVERGED if fitted.failure else 0
