"""`reviewcal explain`."""

from pathlib import Path
from typing import Any

import click

from ..outputs import runs
from ..outputs.appeal import appeal
from . import screen, shared
from .decide import opened
from .deciding import rule_options, typed


@click.command(cls=shared.Command)
@shared.file_argument
@click.argument("paper")
@rule_options
def explain(file: Path, paper: str, **flags: Any) -> int:
    """Say how PAPER fared in the saved fit FILE, naming no reviewer.

    It goes by the folder's rule, draw and decisions. Flags are a what-if, and change nothing.
    """
    fit, folder = opened(file)
    request = runs.Request.of(forget="conflicts", **typed(flags))  # which it does not need
    results, noticed = runs.what_if(fit, request.matched(fit.reviews), folder)
    shared.note(*shared.checks([*results.notices, *noticed]))
    shared.tell(appeal(results, paper))
    if not results.competition.pools:
        shared.note("", "To add the outcome, give the flags of the decision, such as --accept.")
    return screen.status_of(fit)
