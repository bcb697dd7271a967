"""Putting off Ctrl-C until it can do no harm."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


@contextlib.contextmanager
def held() -> Iterator[Callable[[], None]]:
    """Signals wait for the end of the block, or for a call of the function that it is given."""
    is_main = threading.current_thread() is threading.main_thread()  # no other gets them
    handlers = {s: handler for s in STOPS if is_main and callable(handler := signal.getsignal(s))}
    waiting: list[int] = []

    def deliver() -> None:
        while waiting:
            handlers[stop := waiting.pop()](stop, None)

    try:
        for stop in handlers:
            signal.signal(stop, lambda number, _: waiting.append(number))
        yield deliver
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    deliver()


@contextlib.contextmanager
def ignored() -> Iterator[None]:
    """For starting workers, which then ignore Ctrl-C for good, and are stopped by us alone."""
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
