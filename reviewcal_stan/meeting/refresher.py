"""Keeping a folder's files up to date during a meeting, without making the page wait.

The work is done by this module as a program, since a thread would hold up the server's. It keeps
the server's priority, or a busy machine would leave it holding the locks that decisions need.
"""

import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from ..support import Edge
from ..support.notices import labelled
from .recording import Meeting, NotRefreshed

PAUSE_SECONDS = 2.0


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
            child = subprocess.run(command, capture_output=True, encoding="utf-8")
            self._say(*child.stdout.splitlines())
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
