"""The results folder: which of its files are ours to replace, and keeping those that were changed.

A hidden ledger holds the hash of each file as we wrote it.
"""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count
from pathlib import Path

from ..posterior import netcdf, storage
from ..support import Notice, stop
from ..support.fileset import Writer, move, move_in, require_writable, staged
from . import notices

LEDGER, LOG = ".reviewcal.json", "meeting-log.csv"
TAGS, COMPARISON = "hotcrp-tags.csv", "compare.csv"
HOTCRP, OPENREVIEW = "hotcrp-decisions.csv", "openreview-decisions.csv"
# A word near the start of each text file, by which we know one that no ledger lists.
MARKS = {
    "papers.csv": b"quality_sd",
    "summary.json": b'"n_reviewers"',
    "decision.json": b'"places_by_track"',
    "report.html": b'name="generator" content="reviewcal"',
    "reviewers.csv": b"bias_sd",
    "calibrated-reviews.csv": b"calibrated_score",
    TAGS: b"~~reviewcal_p",
    HOTCRP: b"paper,action,decision",
    COMPARISON: b"npll_mass_test",
    LOG: b"",  # another copy's, too, is ours to set aside
}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _ledger(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def is_unchanged(path: Path) -> bool:
    """Since we wrote it."""
    return path.is_file() and digest(path) == _ledger(path.parent).get(path.name)


def _began_as_ours(path: Path, ledger: Mapping[str, str]) -> bool:
    if not path.is_file():
        return False
    if path.name == storage.FILE:
        return storage.is_saved_fit(path) or netcdf.is_wreck(path)
    with path.open("rb") as file:
        start = file.read(1000 if path.name in MARKS else 20_000)
    return path.name in ledger or MARKS.get(path.name, b"This is a personal copy") in start


def require_room(folder: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    """Check that these files can be written there, in place of no reviews and no stranger."""
    require_writable(folder)
    ledger, sources = _ledger(folder), [source for source in inputs if source.exists()]
    for path in filter(Path.exists, (folder / name for name in names)):
        if any(map(path.samefile, sources)):
            raise stop(
                "{path} is an input, and would be replaced. Choose another {--out}.", path=path
            )
        if not _began_as_ours(path, ledger):
            raise stop(
                "{path} was not written by reviewcal, and would be replaced. Move it, or choose "
                "another {--out}.",
                path=path,
            )
        if os.name == "nt":
            move(path, path)  # which fails now, and not after the fit, if Excel holds it


def stamp(path: Path) -> object:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def optional_files(folder: Path) -> list[str]:
    """Those of ours that are there only because a run asked for them."""
    ledger, paths = _ledger(folder), [folder / name for name in (TAGS, HOTCRP, OPENREVIEW)]
    paths += folder.glob("report-*.html")
    return [path.name for path in paths if _began_as_ours(path, ledger)]


def publish(
    folder: Path,
    writers: Mapping[str, Writer],
    stale: Collection[str] = (),
    commit: Callable[[], object] = tuple,
) -> list[Notice]:
    """Write these files as one set, and remove the stale ones. Those that were changed are kept.

    `commit` is called when all is ready, before any file is replaced.
    """
    with staged(folder, writers) as new:
        ledger = _ledger(folder)
        fresh = {name: digest(new / name) for name in writers if name != storage.FILE}
        after = {name: old for name, old in ledger.items() if name not in stale} | fresh
        (new / LEDGER).write_text(json.dumps(after, indent=2, sort_keys=True), "utf-8")
        commit()
        kept = {
            name: free_name(folder, f"edited-{name}")
            for name in (*fresh, *stale)
            if (folder / name).is_file()
            and digest(folder / name) not in (ledger.get(name), fresh.get(name))
        }
        resident = folder / storage.FILE
        if storage.FILE in writers and resident.is_file() and netcdf.is_wreck(resident):
            kept[storage.FILE] = free_name(folder, f"damaged-{storage.FILE}")
        move_in(new, stale, kept)
    return [
        (notices.DAMAGED if name == storage.FILE else notices.EDITED)(
            name=name, path=folder / other
        )
        for name, other in kept.items()
    ]


def free_name(folder: Path, name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    names = (f"{stem}-{number}.{suffix}" if number > 1 else name for number in count(1))
    return next(each for each in names if not os.path.lexists(folder / each))
