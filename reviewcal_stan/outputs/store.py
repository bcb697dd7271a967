"""round.sqlite: a round's events, a row each. Rows are only added, in one transaction an action.

Nothing else may open the file while a connection does: closing it would drop SQLite's locks.
"""

import contextlib
import errno
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..decisions.round import Act, Event
from ..support import InputError
from ..support.fileset import SECONDS_TO_WAIT, write_new

FILE, FORMAT = "round.sqlite", 1
SCHEMA = """
CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    login TEXT NOT NULL,
    act TEXT NOT NULL,
    content TEXT NOT NULL,  -- JSON
    checksum INTEGER NOT NULL  -- CRC-32 of this row and all before it
)"""
OF_THE_DISK = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)


@contextlib.contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    """Closing it rolls back whatever is not committed."""
    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        opened = sqlite3.connect(address, SECONDS_TO_WAIT, isolation_level=None, uri=True)
        with contextlib.closing(opened) as connection:
            connection.execute("PRAGMA synchronous = EXTRA")  # the journal's removal too
            yield connection
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in OF_THE_DISK:
            raise OSError(errno.EIO, f"Nothing was recorded ({error})", str(path)) from error
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(
                f"Another program is holding {path}. Close it, and try again."
            ) from error
        raise _damaged(path, error) from error


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path} is damaged ({cause}). Restore a copy. Failing that, move it out of the folder, "
        "and the next `reviewcal decide` will say how to build another from the other files."
    )


def _checksum(previous: int, row: Sequence[object]) -> int:
    return zlib.crc32("\n".join(map(str, row)).encode(errors="replace"), previous)


def _events(connection: sqlite3.Connection, path: Path) -> tuple[Event, ...]:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise InputError(f"{path} is from a later release. Upgrade reviewcal_stan to use it.")
    if version < 1 or connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
        raise _damaged(path, "it is empty, or partly overwritten")
    events: list[Event] = []
    expected = 0
    rows = connection.execute(
        "SELECT time, login, act, content, checksum FROM events ORDER BY number"
    )
    for time, login, act, content, checksum in rows:
        if checksum != (expected := _checksum(expected, (time, login, act, content))):
            raise _damaged(path, f"row {len(events) + 1} has been changed")
        events.append(Event(time, login, Act(act), json.loads(content)))
    return tuple(events)


def _add(connection: sqlite3.Connection, events: Sequence[Event]) -> None:
    last = connection.execute("SELECT checksum FROM events ORDER BY number DESC").fetchone()
    checksum = last[0] if last else 0
    for time, login, act, content in events:
        row = time, login, act.value, json.dumps(content)
        checksum = _checksum(checksum, row)
        connection.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", (*row, checksum))


def read(path: Path) -> tuple[Event, ...]:
    with _connection(path) as connection:
        connection.execute("BEGIN")
        return _events(connection, path)


def length(path: Path) -> int:
    with _connection(path) as connection:
        return connection.execute("SELECT max(number) FROM events").fetchone()[0]


class Transaction:
    """Nobody else can add to the store between the reading of `events` and the commit."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        connection.execute("BEGIN IMMEDIATE")
        self._connection, self.events = connection, _events(connection, path)

    def commit(self, events: Sequence[Event]) -> None:
        """`events` are its own, and then the new ones. They are on disk when this returns."""
        _add(self._connection, events[len(self.events) :])
        self._connection.commit()


@contextlib.contextmanager
def transaction(path: Path) -> Iterator[Transaction]:
    with _connection(path) as connection:
        yield Transaction(connection, path)


def create(path: Path, events: Sequence[Event]) -> None:
    """Owner-only, and whole or not at all. Hold the folder's lock."""
    new = path.with_name(f".{path.name}.new")
    try:
        new.unlink(missing_ok=True)
        write_new(new, b"", private=True)
        with _connection(new) as connection:
            connection.executescript(f"BEGIN; {SCHEMA}; PRAGMA user_version = {FORMAT};")
            _add(connection, events)
            connection.commit()
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # of a store that is gone
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)
