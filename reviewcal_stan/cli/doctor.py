"""`reviewcal doctor`."""

import click

from ..fitting.doctor import doctor as report


@click.command()
@click.option("--prepare", is_flag=True, help="Install CmdStan and compile every model now.")
def doctor(prepare: bool) -> None:
    """Report the state of CmdStan and the compiled models, or prepare them for offline use."""
    click.echo(report(prepare=prepare))
