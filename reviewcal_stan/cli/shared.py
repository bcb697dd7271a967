"""Flags and printing that several commands share."""

import glob
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..support import CHECK, Edge, Kind, Notice, Text, Words, as_path, joined, printable
from ..support.notices import labelled

NOT_CONVERGED = 3
DEFAULT_OUT = "reviewcal-out"

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class HomePath(click.Path):
    """A shell leaves `~` alone after `--flag=`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(as_path(value), param, ctx)


PATH = HomePath(path_type=Path)
GIVEN_TWICE = Kind("given twice", CHECK, "{flag} was given as {values}. The last counts.")


def _expanded(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Windows's shells leave `*.csv` to the program. Click would expand `--ignore a*` as well."""
    if os.name != "nt":
        return paths
    found: list[Path] = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += map(Path, matches or [str(path)])
    return tuple(found)


files_argument = click.argument("file", type=PATH, nargs=-1, required=True, callback=_expanded)
file_argument = click.argument("file", type=PATH)
folder_argument = click.argument("folder", type=PATH, metavar="DIR")

status_option = click.option(
    "--status",
    multiple=True,
    metavar="VALUE=MEANING",
    help="What a status of your own means: withdrawn, or competing.",
)


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click keeps the last of two values without a word."""
        given: dict[str, list[str]] = {}
        single = {
            name
            for p in self.params
            if isinstance(p, click.Option) and not (p.multiple or p.is_flag)
            for name in p.opts
        }
        for word, following in zip(args, [*args[1:], ""], strict=False):
            flag, equals, value = word.partition("=")
            if flag in single:
                given.setdefault(flag, []).append(value if equals else following)
        for flag, values in given.items():
            if len(set(values)) > 1:
                note(*checks([GIVEN_TWICE(flag=flag, values=" and as ".join(values))]))
        return super().parse_args(ctx, args)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def bundle(name: str, build: Callable[..., object], *flags: Decorator) -> Decorator:
    """Flags that reach the command as one argument, `name`, which `build` makes from them."""

    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        names = [str(flag.name) for flag in click.command()(together(*flags)(lambda: 0)).params]

        @wraps(command)
        def bundled(**given: object) -> object:
            built = build(**{each: given.pop(each) for each in names})
            return command(**given, **{name: built})

        return together(*flags)(bundled)

    return apply


def out_option(
    default: str | None, text: str = "The folder to write to.", metavar: str = "DIR"
) -> Decorator:
    return click.option(
        "--out", type=PATH, default=default, show_default=True, metavar=metavar, help=text
    )


def sampling_options(chains: int) -> Decorator:
    return together(
        click.option(
            "--seed", default=1, show_default=True, help="The same seed, the same answer."
        ),
        click.option("--draws", type=int, help="Draws a chain.  [default: as many as needed]"),
        click.option("--chains", default=chains, show_default=True, help="Independent runs."),
    )


def checks(notices: Iterable[Notice]) -> list[str]:
    return labelled(notices, Edge.TERMINAL, private=True)


def note(*lines: Words) -> None:
    """Print on standard error. An empty string is an empty line."""
    for line in lines:
        if line != Text():
            click.echo(joined([line]).worded(Edge.TERMINAL), err=True)


def print_csv(text: str) -> None:
    try:
        click.echo(printable(text).encode(), nl=False)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"{error.strerror}. The CSV is incomplete.") from error


def tell(lines: Iterable[Words]) -> None:
    """Print sentences, wrapped to the terminal if there is one."""
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10**6
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    for line in filter(None, lines):
        click.echo(wrapper.fill(joined([line]).worded(Edge.TERMINAL)))
