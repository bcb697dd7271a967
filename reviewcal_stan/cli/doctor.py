"""`reviewcal doctor`."""

from __future__ import annotations

import platform
from importlib.metadata import version

import click

from ..fitting import PACKAGES
from ..inference import programs, toolchain


@click.command()
@click.option("--prepare", is_flag=True, help="Install CmdStan and compile every model now.")
def doctor(prepare: bool) -> None:
    """Report the state of CmdStan and the compiled models, or prepare them for offline use."""
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    click.echo(f"Python {platform.python_version()} on {platform.system()}; {packages}")
    click.echo(f"Cache: {toolchain.cache_folder()}")
    click.echo(
        f"Downloads: {'forbidden by REVIEWCAL_OFFLINE' if toolchain.offline() else 'allowed'}"
    )
    sources = programs.all_sources()
    if prepare:
        programs.compile_all(sources)
    cmdstan = toolchain.find()
    click.echo(cmdstan or "CmdStan: none found. Gibbs sampling and closed forms work without it.")
    ready = [s for s in sources if cmdstan and programs.executable_of(s, cmdstan).exists()]
    for source in sources:
        click.echo(f"  {source.name:28}{'compiled' if source in ready else 'not compiled'}")
    if ready == sources:
        click.echo("Everything is ready for offline use.")
    else:
        click.echo("`reviewcal doctor --prepare` gets everything ready for offline use.")
