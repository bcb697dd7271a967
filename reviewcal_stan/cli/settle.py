"""`reviewcal settle`."""

from pathlib import Path

import click

from ..decisions.settling import STEPS
from ..meeting.recording import Meeting
from . import shared
from .record import act


@click.command(cls=shared.Command)
@shared.folder_argument
@click.argument("step", type=click.Choice(STEPS, case_sensitive=False))
@click.option(
    "--waitlist", default=0, metavar="N", help="With rest: how many of each pool are to wait."
)
def settle(folder: Path, step: str, waitlist: int) -> int:
    """Decide many papers in the results folder DIR at once.

    `clear` accepts and rejects those that need no discussion. `rest` accepts the list, and rejects
    the others. `reviewcal record DIR undo` takes either back.
    """
    meeting = Meeting(folder)
    return act(meeting, meeting.settling(step, waitlist))
