"""The output files: what each holds, and who may read it."""

import hashlib
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.conflicts import Conflicts
from ..decisions.explanations import review_table, reviewer_table
from ..decisions.notices import NO_CHANCES
from ..decisions.results import Results
from ..decisions.settings import Settings
from ..posterior import Posterior, netcdf, storage
from ..reviews.table import Reviews
from ..support import Notice, as_cell, as_path
from ..support.fileset import Writer, write_new
from . import notices, page
from .folder import LOG, TAGS, digest, optional_files, publish, require_room
from .uploads import decision_files, require_hotcrp_ids, tag_file
from .witnesses import log_table

CONFIDENTIAL = ("reviewers.csv", "calibrated-reviews.csv", storage.FILE)
ALWAYS = ("papers.csv", "summary.json", "decision.json", "report.html", *CONFIDENTIAL)


def require_room_for(
    folder: Path, settings: Settings, reviews: Reviews, inputs: list[Path]
) -> None:
    """What `write` would refuse. It needs no fit, so mistakes show before the long work."""
    names = [*ALWAYS, *page_names(Conflicts.of(settings, reviews).pages).values()]
    if settings["hotcrp_tags"]:
        require_hotcrp_ids(reviews)
        names.append(TAGS)
    require_room(folder, names, inputs)


def write(
    folder: Path,
    results: Results,
    inputs: list[Path],
    *,
    with_fit: bool = False,
    has_log: bool = True,
    commit: Callable[[], object] = tuple,
) -> tuple[list[Path], list[Notice]]:
    """Every export, in place of none of the inputs. Hold the folder's lock."""
    fit, settings = results.fit, results.round.settings
    conflicts, noticed = Conflicts.of(settings, fit.reviews), []
    writers: dict[str, Writer] = {
        "papers.csv": csv_writer(results.papers),
        "report.html": _text(page.whole(results)),
        "decision.json": _json(results.summary),
        "summary.json": _json(fit.summary()),
        "reviewers.csv": csv_writer(reviewer_table(fit)),
        "calibrated-reviews.csv": csv_writer(review_table(fit)),
    }
    if with_fit:
        writers[storage.FILE] = partial(netcdf.write, storage.to_tree(fit))
    if has_log and results.round.entries:
        writers[LOG] = csv_writer(log_table(results.round))
    for person, name in page_names(conflicts.pages).items():
        writers[name] = partial(_personal, results, conflicts, person)
    if settings["hotcrp_tags"]:
        require_hotcrp_ids(fit.reviews)
        if fit.is_point or fit.failure:
            noticed.append(NO_CHANCES() if fit.is_point else notices.NO_TAGS())
        else:
            writers[TAGS] = _text(tag_file(results))
    writers |= {name: _text(rows) for name, rows in decision_files(results).items()}
    require_room(folder, writers, inputs)
    stale = [name for name in optional_files(folder) if name not in writers]
    noticed += publish(folder, writers, stale, commit)
    return [folder / name for name in writers], noticed


def paths_among(*tables: object) -> list[Path]:
    return [as_path(table) for table in tables if isinstance(table, str | os.PathLike)]


def page_names(people: Iterable[str]) -> dict[str, str]:
    """A file for each, whose name is safe and its own on any system."""
    safe = {person: _safe_name(person) for person in people}
    counts = Counter(name.casefold() for name in safe.values())
    for person, name in safe.items():
        if counts[name.casefold()] > 1 or not name:
            safe[person] += f"-{hashlib.sha256(person.encode()).hexdigest()[:6]}"
    return {person: f"report-{name}.html" for person, name in safe.items()}


def _safe_name(person: str) -> str:
    """Letters, digits and marks, which are the vowels of many scripts."""
    kept = (c if c in "_.@+-" or unicodedata.category(c)[0] in "LNM" else " " for c in person)
    return "-".join("".join(kept).split()).strip("-.")[:60]


def describes_another(folder: Path, fit: Posterior) -> bool:
    try:
        summary = json.loads((folder / "summary.json").read_bytes())
        ours = fit.summary()
        return any(summary[key] != ours[key] for key in ("model", "input_sha256", "parameters"))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _personal(results: Results, conflicts: Conflicts, person: str, path: Path) -> None:
    """Rendered only when its turn comes, since a committee may need hundreds."""
    _text(page.without(results, conflicts.papers[person], conflicts.names[person]))(path)


def input_inside(reviews: Reviews, folder: Path) -> list[Path]:
    """A fit records its input's name and hash, but not where it was."""
    source = reviews.source
    path = folder / source.name
    return [path] if path.is_file() and digest(path) == source.sha256 else []


def _text(text: str, encoding: str = "utf-8") -> Writer:
    return lambda path: write_new(path, text.encode(encoding), path.name in CONFIDENTIAL)


def _json(content: Mapping[str, Any]) -> Writer:
    return _text(json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def csv_writer(table: pd.DataFrame) -> Writer:
    """For Excel: a byte-order mark, and an apostrophe before text that would run as a formula."""
    safe = table.copy()
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = list(map(as_cell, safe[name].fillna("")))
    return _text(safe.to_csv(index=False, float_format="%.10g", lineterminator="\r\n"), "utf-8-sig")
