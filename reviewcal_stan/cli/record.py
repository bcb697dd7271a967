"""`reviewcal record`."""

from pathlib import Path

import click

from ..decisions.entries import UNDO
from ..meeting.recording import Meeting, NotRefreshed, Plan
from ..reviews.decision import Decision
from . import shared

WORDS = [*(each.value for each in Decision), UNDO]


@click.command(cls=shared.Command)
@shared.folder_argument
@click.argument("decision", type=click.Choice(WORDS, case_sensitive=False))
@click.argument("papers", metavar="PAPER...", nargs=-1)
@click.option("--note", default="", metavar="TEXT", help="To keep beside the decision.")
@click.option("--as", "as_", default="", metavar="NAME", help="Its kind, such as Oral.")
def record(folder: Path, decision: str, papers: tuple[str, ...], note: str, as_: str) -> int:
    """Add a decision to the results folder DIR, and refresh its files.

    `undo` takes each paper back one step. With no paper, it takes back the last action.
    """
    if not papers and decision != UNDO:
        raise click.UsageError(f"Name at least one paper to {decision}.")
    meeting = Meeting(folder)
    return act(meeting, meeting.recording(dict.fromkeys(papers, decision) or UNDO, note, as_))


def act(meeting: Meeting, plan: Plan) -> int:
    told = meeting.act(plan)
    shared.tell(told.lines)
    shared.note(*shared.checks([*meeting.fit.unconverged, *told.notices]))
    try:
        shared.tell(shared.checks(meeting.refresh()))
    except NotRefreshed as error:
        raise click.ClickException(str(error)) from error
    return shared.NOT_CONVERGED if meeting.fit.failure else 0
