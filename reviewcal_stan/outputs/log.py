"""meeting-log.csv, which is only ever appended to, and the backup that shows if it was not."""

import contextlib
import csv
import io
import json
import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ..decisions.recorded import LOG, STATES, Entry
from ..readers.tables import key, open_document
from ..readers.tables.ids import tidy_id
from ..reviews.table import Reviews
from ..support import InputError, as_cell, from_cell, listing, quoted
from ..support.fileset import move, replace_files, write_new
from .folder import free_name

BACKUP = "meeting-log-backup.csv"
WORDS = {word: word for word in STATES}
WORDS |= {"accepted": "accept", "rejected": "reject", "withdrawn": "withdraw"}
# The same call's reviews, fetched again, share this much of their assignment, and agree this well.
SAME_PAIRS, SAME_SCORES = 0.5, 0.7


def decision_named(word: str, where: str) -> str:
    if word.strip().casefold() not in WORDS:
        raise InputError(f"{where}: {quoted(word)} is not accept, reject, withdraw or reopen.")
    return WORDS[word.strip().casefold()]


def read_log(folder: Path) -> list[Entry]:
    """A spreadsheet may sort it, rewrite its ids, or save an older copy over it."""
    backup, log = _read(folder / BACKUP), _read(folder / LOG)  # in this order, for `append`
    recorded, found = ([(row.paper, row.decision) for row in own] for own in (backup, log))
    if log and found[: len(recorded)] != recorded:
        changed = (row[0] for at, row in enumerate(recorded) if found[at : at + 1] != [row])
        raise InputError(
            f"{folder / LOG} has lost, moved or changed the decisions that were recorded on "
            f"{listing(dict.fromkeys(changed), 8)}, as when a spreadsheet saves it. To restore "
            f"them, close it, and copy {BACKUP} over it. If you meant the change, delete {BACKUP}."
        )
    return log


def _read(path: Path) -> list[Entry]:
    if not path.exists() or not path.stat().st_size:
        return []
    document = open_document(path)
    if not (found := document.with_keys("paper", "decision")):
        raise InputError(f"{path} has lost its header. Start it with {','.join(Entry._fields)}.")
    table, log = document.table(found), []
    rows = zip(*(table.named(key(name)) for name in Entry._fields), strict=True)
    for row, (time, paper, word, note) in enumerate(rows):
        if not paper:
            raise InputError(f"{table.place(row)}: there is no paper. Fill it in.")
        log.append(
            Entry(time, tidy_id(paper), decision_named(word, table.place(row)), from_cell(note))
        )
    return log


def append(folder: Path, log: list[Entry], entries: list[Entry]) -> list[str]:
    """All the entries are on disk when this returns its warnings, and none after an error.

    Hold the log's lock, from before `log` is read.
    """
    cautions = []
    if not log and (folder / BACKUP).exists():
        move(folder / BACKUP, earlier := folder / free_name(folder, f"earlier-{LOG}"))
        cautions.append(
            f"{LOG} had been removed or emptied, so a new one was begun. The earlier decisions "
            f"no longer count. They are in {earlier}: record again any that should."
        )
    whole = _lines([Entry._fields, *log, *entries]).encode("utf-8-sig")
    _add(folder, entries, whole)
    with contextlib.suppress(OSError):  # an older backup is still a true one
        (new := folder / ".reviewcal.log.new").write_bytes(whole)
        new.replace(folder / BACKUP)
    return cautions


def _add(folder: Path, entries: list[Entry], whole: bytes) -> None:
    path, header = folder / LOG, _lines([Entry._fields])
    size = path.stat().st_size if path.exists() else 0
    text = path.read_text("utf-8-sig", errors="replace") if size else ""
    if size and (text.splitlines()[:1] != header.splitlines() or "\ufffd" in text):
        # A spreadsheet has saved it in a form that our rows would not match.
        write_new(folder / free_name(folder, f"edited-{LOG}"), path.read_bytes())
        return replace_files(folder, {LOG: lambda new: write_new(new, whole)})
    start = "" if text.endswith("\n") else "\r\n" if size else "\ufeff" + header
    try:
        with path.open("ab") as file:
            file.write((start + _lines(entries)).encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        if path.exists() and path.stat().st_size > size:
            os.truncate(path, size)
        raise


def _lines(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    return text.getvalue()


def require_same_call(folder: Path, log: list[Entry], reviews: Reviews) -> None:
    """Next year's papers have this year's ids, and must not inherit their decisions."""
    if log and (folder / "summary.json").exists() and not _is_same(folder, reviews):
        raise InputError(
            f"{folder} holds the decisions of a meeting, and these seem not to be its reviews. To "
            f"start afresh, choose another --out. If the decisions do apply, copy {LOG} into that "
            "folder first."
        )


def _is_same(folder: Path, reviews: Reviews) -> bool:
    pair = ["paper", "reviewer"]
    try:
        if json.loads((folder / "summary.json").read_bytes())["input_sha256"] == reviews.sha256:
            return True
        earlier = pd.read_csv(folder / "calibrated-reviews.csv", dtype=str, keep_default_na=False)
        earlier = earlier[pair].map(from_cell).assign(old=earlier["score"].astype(float))
    except (OSError, ValueError, KeyError):
        return False
    both = earlier.merge(reviews.to_frame(), on=pair)[["old", "score"]]
    if len(both) < SAME_PAIRS * min(len(earlier), reviews.n_reviews):
        return False
    return abs(both.corr().iloc[0, 1]) > SAME_SCORES
