"""The `reviewcal` command.

Exit status: 0 done, 2 bad input or usage, 3 written but not converged, 1 anything else.
"""

import io
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from ..readers.mending import Mendable
from ..support import ConvergenceWarning, InputError, ToolchainError, as_command
from .compare import compare
from .decide import decide
from .doctor import doctor
from .explain import explain
from .fit import fit
from .read import read
from .simulate import simulate


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="reviewcal_stan")
def commands() -> None:
    """Calibrated qualities and acceptance probabilities from review scores."""


for command in (fit, decide, explain, compare, read, simulate, doctor):
    commands.add_command(command)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and turn what can go wrong into a message and an exit status."""
    try:
        with warnings.catch_warnings():
            for category in (UserWarning, ConvergenceWarning):  # each command prints these itself
                warnings.filterwarnings("ignore", category=category, module="reviewcal_stan")
            return commands.main(arguments, "reviewcal", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except Mendable as error:
        typed = sys.argv[1:] if arguments is None else arguments
        return _fail(f"{error.doubts}\n  {as_command([*typed, *error.flags])}", 2)
    except InputError as error:
        return _fail(str(error), 2)
    except ToolchainError as error:
        return _fail(str(error), 1)
    except click.Abort:
        return _fail("Interrupted. Any earlier results are intact.", 1)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        return _fail(f"{error.strerror or error}{where}. Any earlier results are intact.", 1)
    except MemoryError:
        return _fail("Out of memory. Try fewer --draws. Any earlier results are intact.", 1)


def _fail(message: str, status: int) -> int:
    click.echo(f"Error: {message}", err=True)
    return status


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):  # clean up as for Ctrl-C, but leave nohup its way
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # ids outside the terminal's encoding
    sys.exit(run())
