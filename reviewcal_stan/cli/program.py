"""The commands, and what their failures become.

Exit status: 0 done, 2 bad input or usage, 3 written but not converged, 1 anything else.
"""

import contextlib
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import click

from ..support import (
    ConvergenceWarning,
    Edge,
    InputError,
    ToolchainError,
    as_command,
    fileset,
    joined,
)
from .shared import note

SUMMARIES = {
    "fit": "Calibrate reviews, and rank the papers.",
    "decide": "Change the rule of a saved fit, or refresh its files.",
    "meet": "Open the page, and record decisions on it.",
    "record": "Record a decision or a note, or undo one.",
    "settle": "Decide the clear papers, or all the rest.",
    "explain": "Say how one paper fared, or each, naming no reviewer.",
    "compare": "Score models on held-out reviews.",
    "read": "Show what is read from a file.",
    "simulate": "Simulate a conference.",
    "doctor": "Check CmdStan, or prepare it for offline use.",
}


class Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f".{name}", __package__), name) if name in SUMMARIES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="reviewcal_stan")
def commands() -> None:
    """Calibrated qualities and acceptance probabilities from review scores."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and turn what can go wrong into a message and an exit status."""
    fileset.replaced.clear()
    try:
        with warnings.catch_warnings(), contextlib.ExitStack() as stack:
            if arguments is None and sys.argv[1:2] == ["fit"] and "--help" not in sys.argv:
                from ..support.workers import started_ahead

                stack.enter_context(started_ahead(4, "reviewcal_stan.models"))  # one a chain
            for category in (UserWarning, ConvergenceWarning):  # each command prints these itself
                warnings.filterwarnings("ignore", category=category, module="reviewcal_stan")
            return (
                commands.main(
                    arguments, "reviewcal", standalone_mode=False, windows_expand_args=False
                )
                or 0
            )
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except InputError as error:
        from ..readers.stops import Mendable

        if isinstance(error, Mendable):
            typed = sys.argv[1:] if arguments is None else arguments
            command = joined([as_command(typed), *error.added])
            return _fail(joined([error.doubts, command], "\n  ").worded(Edge.TERMINAL), 2)
        return _fail(error.text.worded(Edge.TERMINAL), 2)
    except ToolchainError as error:
        return _fail(str(error), 1)
    except click.Abort as error:
        error.add_note(_results())
        raise
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        return _fail(f"{error.strerror or error}{where}. {_results()}", 1)
    except MemoryError as error:
        return _fail(" ".join(["Out of memory.", *getattr(error, "__notes__", ()), _results()]), 1)


def _results() -> str:
    if fileset.replaced:
        return f"The new results were already written to {fileset.replaced[-1]}."
    return "Any earlier results are intact."


def _fail(message: str, status: int) -> int:
    note(f"Error: {message}")
    return status
