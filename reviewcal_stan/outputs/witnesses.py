"""The exports as witnesses: they show when a store has been lost, or replaced by an older one."""

import contextlib
import json
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.entries import lacking, log_in
from ..decisions.round import Entry, Round
from ..readers.tables import open_document
from ..support import InputError, stop
from . import store
from .folder import LOG, is_unchanged


def log_table(round: Round) -> pd.DataFrame:
    entries = sorted(round.entries, key=lambda entry: entry.time)
    return pd.DataFrame(entries, columns=Entry._fields).astype(str)


def read_log(path: Path) -> list[Entry]:
    """What is no longer a log has no rows. It is kept, as any edited export is."""
    with contextlib.suppress(InputError):
        return log_in(open_document(path)) or []
    return []


def copies_of_the_store(folder: Path) -> list[Path]:
    """Dropbox, OneDrive, Syncthing and the rest all add to the end of the name."""
    return sorted(folder.glob("round?*.sqlite"))


def require_no_more_in(folder: Path, round: Round, merging: Path | None = None) -> None:
    """Stop if the folder's other files know of decisions or a draw that the round does not."""
    for copy in copies_of_the_store(folder):
        if not (merging and copy.samefile(merging)):
            raise stop(
                "{copy} is another copy of the store, such as a sync client leaves when two people "
                "work at once. Add its decisions with {--decided:{copy}}, and then move it out of "
                "the folder.",
                copy=str(copy),
            )
    log = [entry._replace(paper=entry.paper.removeprefix("'")) for entry in read_log(folder / LOG)]
    summary, draw = folder / "decision.json", None
    with contextlib.suppress(FileNotFoundError):  # for a moment, while another run replaces it
        draw = json.loads(summary.read_bytes())["lottery"] if is_unchanged(summary) else None
    missing, has_draw = lacking(round, log), _has(round, draw)
    if (missing or not has_draw) and (folder / store.FILE).exists():
        since = Round(store.read(folder / store.FILE))  # others may have added them meanwhile
        missing, has_draw = lacking(since, missing), has_draw or _has(since, draw)
    if missing:
        raise stop(
            "{log} has decisions that {store} lacks, on {papers:8}. To add them, run `reviewcal "
            "decide` with {--decided:{log}}. If they should not count, delete that file.",
            log=str(folder / LOG),
            store=store.FILE,
            papers=list(dict.fromkeys(e.paper for e in missing)),
        )
    if not has_draw:
        raise InputError(
            f"{summary} has a draw that {store.FILE} lacks, so that is an older copy. Restore the "
            "newer one. Failing that, move it out of the folder, and the next `reviewcal decide` "
            "will take the draw from there."
        )


def _has(round: Round, draw: dict[str, Any] | None) -> bool:
    """A what-if's draw has no time, and nor has an earlier release's."""
    return not draw or draw.get("time") in (None, *(each["time"] for each in round.draws))
