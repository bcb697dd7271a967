"""Replacing a set of files in a folder, whole or not at all."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from . import interrupts
from .errors import InputError

Writer = Callable[[Path], object]

SECONDS_TO_WAIT = 30  # for another run, whose turn takes a moment

# The last folder whose files were replaced, so that a later failure can say what it holds.
replaced: list[Path] = []


def require_writable(folder: Path) -> None:
    """Fail now, before the long work, and create nothing."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        with interrupts.held(), tempfile.TemporaryDirectory(dir=nearest, prefix=".reviewcal-"):
            pass
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from error


@contextlib.contextmanager
def staged(folder: Path, writers: Mapping[str, Writer]) -> Iterator[Path]:
    """Write every file into a folder aside. The block then has `folder` to itself, and Ctrl-C waits
    for it."""
    from filelock import SoftFileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    with (
        interrupts.held() as deliver,
        tempfile.TemporaryDirectory(dir=folder, prefix=".reviewcal-") as name,
    ):
        for file, write in writers.items():
            write(Path(name, file))
            with Path(name, file).open("rb+") as written:
                os.fsync(written.fileno())
            deliver()
        try:
            with SoftFileLock(folder / ".reviewcal.lock", timeout=SECONDS_TO_WAIT):
                yield Path(name)
        except Timeout as error:
            raise InputError(
                f"Another run is writing to {folder}. If none is, delete {error.lock_file}."
            ) from error


def move_in(new: Path, stale: Iterable[str] = (), kept: Mapping[str, str] | None = None) -> None:
    """Swap staged files for those of the same names and the stale ones. `kept` renames instead.

    After an error the folder holds what it held before.
    """
    folder, names = new.parent, [path.name for path in new.iterdir()]
    old = Path(tempfile.mkdtemp(dir=new))
    ways_out = {name: old / name for name in (*names, *stale) if os.path.lexists(folder / name)}
    ways_out |= {name: folder / other for name, other in (kept or {}).items()}
    moves = [(folder / name, away) for name, away in ways_out.items()]
    moves += [(new / name, folder / name) for name in names]
    try:
        for done, (source, target) in enumerate(moves):  # noqa: B007
            source.replace(target)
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
