"""Replacing a set of files in a folder, whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from . import interrupts
from .errors import InputError, stop

Writer = Callable[[Path], object]

SECONDS_TO_WAIT = 120  # for another run to write its files
NEW, OLD = ".reviewcal-incoming", ".reviewcal-outgoing"
IN_USE = (5, 32)  # Windows's errors for moving a file that a program holds open

# The last folder whose files were replaced, so that a later failure can say what it holds.
replaced: list[Path] = []


def require_writable(folder: Path) -> None:
    """Fail now, before the long work, and create nothing."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    probe = nearest / f".reviewcal.{secrets.token_hex(4)}"  # on Windows, `tempfile` would loop
    try:
        with interrupts.held():
            probe.touch()
            probe.unlink()
    except OSError as error:
        raise stop(
            "Cannot write to {folder} ({cause}). Choose another folder with {--out}.",
            folder=folder,
            cause=error.strerror,
        ) from error


@contextlib.contextmanager
def lock(path: Path) -> Iterator[None]:
    """Wait for other processes and threads. Whoever holds it may take it again."""
    from filelock import SoftFileLock, Timeout

    try:
        with SoftFileLock(path.resolve(), timeout=SECONDS_TO_WAIT, is_singleton=True):
            yield
    except Timeout as error:
        raise InputError(
            f"Another run is writing to {path.parent}. If none is, delete {error.lock_file}."
        ) from error


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Take `folder` for ourselves, with one whole set of files in it."""
    require_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with lock(folder / ".reviewcal.lock"):
        _tidy(folder)
        yield


@contextlib.contextmanager
def staged(folder: Path, writers: Mapping[str, Writer]) -> Iterator[Path]:
    """Write every file aside. Ctrl-C waits for the block."""
    with locked(folder), interrupts.held() as deliver:
        try:
            (new := folder / NEW).mkdir()  # on Windows, `mkdtemp` keeps its files from others
            for name, write in writers.items():
                write(new / name)
                with (new / name).open("rb+") as written:
                    os.fsync(written.fileno())
                deliver()
            yield new
        finally:
            _tidy(folder)


def _tidy(folder: Path) -> None:
    """Remove our hidden folders, which name reviewers. If a swap was cut short, undo it first."""
    if (folder / OLD).is_dir() and any((folder / NEW).glob("*")):
        for path in (folder / OLD).iterdir():
            path.replace(folder / path.name)
    for hidden in folder.glob(".reviewcal-????????"):  # which earlier releases named at random
        if hidden.name in (NEW, OLD) or os.name == "nt" or not hidden.stat().st_mode & 0o077:
            shutil.rmtree(hidden, ignore_errors=True)


def move(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except PermissionError as error:
        if getattr(error, "winerror", None) not in IN_USE:
            raise
        raise InputError(
            f"{source} is open in another program, such as Excel. Close it, and try again."
        ) from error


def move_in(new: Path, stale: Iterable[str] = (), kept: Mapping[str, str] | None = None) -> None:
    """Swap staged files for those of the same names and the stale ones. `kept` renames instead.

    After an error the folder holds what it held before.
    """
    folder, names = new.parent, [path.name for path in new.iterdir()]
    (old := folder / OLD).mkdir()
    ways_out = {name: old / name for name in (*names, *stale) if os.path.lexists(folder / name)}
    ways_out |= {name: folder / other for name, other in (kept or {}).items()}
    moves = [(folder / name, away) for name, away in ways_out.items()]
    moves += [(new / name, folder / name) for name in names]
    try:
        for done, (source, target) in enumerate(moves):  # noqa: B007
            move(source, target)
    except BaseException:
        for source, target in reversed(moves[: done + 1]):
            if not os.path.lexists(source):
                target.replace(source)
        raise
    replaced[:] = [folder]


def replace_files(folder: Path, writers: Mapping[str, Writer]) -> None:
    with staged(folder, writers) as new:
        move_in(new)


def write_new(path: Path, content: bytes, private: bool = False) -> None:
    path.touch(0o600 if private else 0o666, exist_ok=False)
    path.write_bytes(content)
