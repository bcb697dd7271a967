"""The `reviewcal` command, as a process: its signals and its standard output.

Nothing slow is imported here, so that Ctrl-C is ours from the first moment.
"""

import _thread
import contextlib
import gc
import io
import os
import signal
import sys
import threading
from typing import Any

STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Interrupted(KeyboardInterrupt):
    """Python dies by the signal if KeyboardInterrupt itself ever leaves an `exec`."""


class Interrupter:
    """Turns each of those signals into an exception, unless we are already cleaning up."""

    called = False

    def __call__(self, *_: object) -> None:
        self.called, error = True, sys.exception()
        while error and not isinstance(error, KeyboardInterrupt):
            error = error.__context__
        if not error:
            raise Interrupted


def _interrupt_again(lost: Any) -> None:
    """Python prints and drops an exception that happens to be raised in a finaliser."""
    if lost.exc_type is Interrupted:
        threading.Timer(0.05, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    interrupter, sys.unraisablehook = Interrupter(), _interrupt_again
    gc.set_threshold(100_000)  # imports make little garbage, and searching it slows them by a fifth
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and we need none
    # Buffered, since an unbuffered stream may write part of its text and report no error.
    given = sys.stdout or open(os.devnull, "wb")  # noqa: PTH123, SIM115
    sys.stdout = output = open(  # noqa: SIM115
        given.fileno(),
        "w",
        encoding=getattr(given, "encoding", None) if given.isatty() else "utf-8",
        errors="backslashreplace",  # for ids outside a terminal's encoding
        closefd=False,
    )
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            for stop in STOPS:
                if signal.getsignal(stop) != signal.SIG_IGN:  # leave nohup its way
                    signal.signal(stop, interrupter)
            from .program import run

            status = run()
        finally:
            for stop in STOPS:
                signal.signal(stop, signal.SIG_IGN)
    except BaseException as error:  # an interrupted import may raise anything
        if not interrupter.called:
            raise
        print("Error: Interrupted.", *getattr(error, "__notes__", ()), file=sys.stderr)
        status = 1
    finally:
        with contextlib.suppress(OSError):  # which the command has reported
            output.close()
    gc.freeze()
    sys.exit(status)
