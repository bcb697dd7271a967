"""`reviewcal explain`."""

from pathlib import Path
from typing import Any

import click

from ..outputs import runs
from ..outputs.appeal import Appeals
from ..support import as_cell
from . import screen, shared
from .decide import opened
from .deciding import rule_options, typed


@click.command(cls=shared.Command)
@shared.file_argument
@click.argument("paper", required=False)
@rule_options
@shared.status_option
def explain(file: Path, paper: str | None, **flags: Any) -> int:
    """Say how PAPER fared in the saved fit FILE, naming no reviewer.

    With no PAPER, it prints every paper's decision and explanation as CSV, for a mail merge.

    It goes by the folder's rule, draw and decisions. Flags are a what-if, and change nothing.
    """
    fit, folder = opened(file)
    request = runs.Request.of(forget="conflicts", **typed(flags))  # which it does not need
    results, noticed = runs.what_if(fit, request.matched(fit.reviews), folder)
    shared.note(*shared.checks([*results.notices, *noticed]))
    if paper is None:
        letters = Appeals(results).letters().map(as_cell)
        shared.print_csv("\ufeff" + letters.to_csv(index=False, lineterminator="\n"))  # for Excel
    else:
        shared.tell(Appeals(results).of(paper))
    if not results.competition.pools:
        shared.note("", "To add the outcome, give the flags of the decision, such as --accept.")
    return screen.status_of(fit)
