"""Keeping a folder's files up to date during a meeting, without making the page wait.

The work is done by this module as a program, since a thread would hold up the server's. Its
priority is only a little lower, or a busy machine would leave it holding locks that decisions need.
"""

import sys
import threading
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Self

import psutil

from ..support import Edge
from ..support.notices import labelled
from .recording import Meeting, NotRefreshed

PAUSE_SECONDS = 2.0


def _a_little_lower() -> int:
    """Windows has classes of priority, and the others have niceness."""
    return getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", psutil.Process().nice() + 5)


class Refresher:
    """Refreshes the files on entry, at each pause after `ask`, and on exit."""

    def __init__(self, meeting: Meeting, say: Callable[..., object]) -> None:
        self._meeting, self._say = meeting, say
        self._turn, self._timer = threading.Lock(), threading.Timer(0, self._refresh)
        self._done = ""

    @property
    def is_done(self) -> bool:
        return self._done == self._meeting.version

    def ask(self) -> None:
        self._timer.cancel()
        self._timer = threading.Timer(PAUSE_SECONDS, self._refresh)
        self._timer.start()

    def _refresh(self) -> None:
        folder = str(self._meeting.folder.path)
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, folder]
        with self._turn:
            if self.is_done:
                return
            version = self._meeting.version
            with psutil.Popen(command, stdout=PIPE, stderr=DEVNULL, encoding="utf-8") as child:
                child.nice(_a_little_lower())
                self._say(*child.communicate()[0].splitlines())
            if not child.returncode:
                self._done = version

    def __enter__(self) -> Self:
        self.ask()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._refresh()


if __name__ == "__main__":
    try:
        print(*labelled(Meeting(Path(sys.argv[1])).refresh(), Edge.TERMINAL), sep="\n", end="")
    except (NotRefreshed, ValueError) as error:
        print(f"Error: {error}")
        sys.exit(1)
