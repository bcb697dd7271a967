"""Replacing a set of files in a folder, whole or not at all."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from .errors import InputError

Writer = Callable[[Path], object]


def require_writable(folder: Path) -> None:
    """Fail now, before the long work, and create nothing."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        with tempfile.TemporaryDirectory(dir=nearest, prefix=".reviewcal-"):
            pass
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from error


def replace_files(folder: Path, writers: Mapping[str, Writer], stale: Iterable[str]) -> list[Path]:
    """Write every file aside, then move them all in and the stale ones out.

    After any error or interruption the folder holds what it held before.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".reviewcal-") as name:
        new, old = Path(name, "new"), Path(name, "old")
        new.mkdir()
        old.mkdir()
        for file, write in writers.items():
            write(new / file)
            with (new / file).open("rb+") as written:
                os.fsync(written.fileno())
        touched = [*writers, *stale]
        try:
            for file in touched:
                if os.path.lexists(folder / file):
                    (folder / file).replace(old / file)
                if file in writers:
                    (new / file).replace(folder / file)
        except BaseException:
            for file in touched:
                if os.path.lexists(old / file):
                    (old / file).replace(folder / file)
                elif file in writers and not (new / file).exists():
                    with contextlib.suppress(OSError):
                        (folder / file).unlink()
            raise
    return [folder / file for file in writers]


def write_new(path: Path, content: bytes | memoryview, private: bool = False) -> None:
    """A private file is owner-only from the start, which pathlib cannot arrange."""
    with open(path, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
        file.write(content)
