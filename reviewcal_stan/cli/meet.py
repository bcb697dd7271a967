"""`reviewcal meet`."""

import contextlib
import threading
import webbrowser
from pathlib import Path

import click

from ..meeting.recording import BEHIND, Meeting
from ..meeting.refresher import Refresher
from ..meeting.server import listen
from . import shared


@click.command(cls=shared.Command)
@shared.folder_argument
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
def meet(folder: Path, no_browser: bool, port: int) -> int:
    """Open the page of the results folder DIR, and record decisions on it."""
    meeting = Meeting(folder)
    refresher = Refresher(meeting, shared.note)
    shared.note(*shared.checks(meeting.results().notices))
    server, address = listen(meeting, port, refresher.ask, shared.note)
    with refresher, server, contextlib.suppress(KeyboardInterrupt):
        shared.note("Each decision is saved at once. Ctrl-C ends the meeting. Its page is at:")
        click.echo(address)
        if not no_browser:  # aside, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    if not refresher.is_done:
        raise click.ClickException(BEHIND)
    return shared.NOT_CONVERGED if meeting.fit.failure else 0
