"""`reviewcal record`."""

from pathlib import Path

import click

from ..meeting.recording import Meeting, NotRefreshed
from ..reviews.decision import Decision
from . import shared


@click.command(cls=shared.Command)
@shared.folder_argument
@click.argument(
    "decision", type=click.Choice([each.value for each in Decision], case_sensitive=False)
)
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True)
@click.option("--note", default="", metavar="TEXT", help="To keep beside the decision.")
def record(folder: Path, decision: str, papers: tuple[str, ...], note: str) -> int:
    """Add a decision to the results folder DIR, and refresh its files."""
    meeting = Meeting(folder)
    lines, cautions = meeting.record(dict.fromkeys(papers, decision), note)
    shared.tell(lines)
    shared.note(*shared.checks([*meeting.fit.unconverged, *cautions]))
    try:
        shared.tell(shared.checks(meeting.refresh()))
    except NotRefreshed as error:
        raise click.ClickException(str(error)) from error
    return shared.NOT_CONVERGED if meeting.fit.failure else 0
