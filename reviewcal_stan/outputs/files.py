"""The output files: what each holds, who may read it, and how ours are recognised."""

import hashlib
import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.agenda import POINT_NOTE, Agenda
from ..decisions.explanations import review_table, reviewer_table
from ..posterior import Posterior, storage
from ..support import InputError, as_cell
from ..support.fileset import Writer, replace_files, require_writable, write_new
from .page import Pages
from .tags import tag_file

FIT, TAGS, COMPARISON = "fit.nc", "hotcrp-tags.csv", "compare.csv"
# A word near the start of each text file, by which we know that it is ours to replace.
MARKS = {
    "papers.csv": b"quality_sd",
    "summary.json": b'"n_reviewers"',
    "decision.json": b'"places_by_track"',
    "report.html": b'name="generator" content="reviewcal"',
    "reviewers.csv": b"bias_sd",
    "calibrated-reviews.csv": b"calibrated_score",
    TAGS: b"~~reviewcal_p",
    COMPARISON: b"npll_mass_test",
}
ALWAYS = tuple(name for name in MARKS if name not in (TAGS, COMPARISON))
CONFIDENTIAL = ("reviewers.csv", "calibrated-reviews.csv", FIT)


def is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.name == FIT:
        return storage.is_saved_fit(path)
    with path.open("rb") as file:
        return MARKS.get(path.name, b"This is a personal copy") in file.read(
            1000 if path.name in MARKS else 20_000
        )


def require_room(folder: Path, names: Iterable[str], inputs: Iterable[object]) -> None:
    """Check that these files can be written there, and would replace nothing but our own."""
    require_writable(folder)
    sources = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    for path in (folder / name for name in names):
        if not path.exists():
            continue
        if any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is an input, and would be replaced. Choose another --out.")
        if not is_ours(path):
            raise InputError(
                f"{path} was not written by reviewcal, and would be replaced. "
                "Move it, or choose another --out."
            )


def why_no_tags(fit: Posterior) -> str:
    if fit.is_point:
        return POINT_NOTE
    return "No HotCRP tags were written, since the fit has not converged." if fit.failure else ""


@dataclass(frozen=True)
class Extras:
    """Files that are written only on request."""

    hotcrp_tags: bool = False
    hidden: Mapping[str, set[str]] = field(default_factory=dict)  # person -> their conflicts


def page_names(people: Iterable[str]) -> dict[str, str]:
    """A file for each, whose name is safe and its own on any system."""
    safe = {person: re.sub(r"[^\w.@+-]+", "-", person).strip("-.")[:60] for person in people}
    counts = Counter(name.casefold() for name in safe.values())
    for person, name in safe.items():
        if counts[name.casefold()] > 1 or not name:
            safe[person] += f"-{hashlib.sha256(person.encode()).hexdigest()[:6]}"
    return {person: f"report-{name}.html" for person, name in safe.items()}


def export(
    agenda: Agenda,
    folder: Path,
    extras: Extras,
    *,
    with_fit: bool = True,
    inputs: Iterable[object] = (),
) -> list[Path]:
    fit, pages, hotcrp_tags = agenda.fit, Pages(agenda), extras.hotcrp_tags
    writers: dict[str, Writer] = {
        "papers.csv": _csv(agenda.papers),
        "report.html": _text(pages.whole()),
        "summary.json": _json(fit.summary()),
        "decision.json": _json(agenda.summary),
        "reviewers.csv": _csv(reviewer_table(fit)),
        "calibrated-reviews.csv": _csv(review_table(fit)),
    }
    for person, name in page_names(extras.hidden).items():
        writers[name] = partial(_personal, pages, extras.hidden[person])
    if with_fit:
        writers[FIT] = storage.writer(storage.to_tree(fit))
    if hotcrp_tags and why_no_tags(fit):
        warnings.warn(why_no_tags(fit), stacklevel=3)
    elif hotcrp_tags:
        if not agenda.has_probabilities:
            raise InputError(
                "--hotcrp-tags needs a cut: give --accept, --threshold or --budget too."
            )
        writers[TAGS] = _text(tag_file(agenda))
    require_room(folder, writers, [*inputs, *_input_inside(fit, folder)])
    optional = [folder / TAGS, *folder.glob("report-*.html")]
    stale = [path.name for path in optional if path.name not in writers and is_ours(path)]
    return replace_files(folder, writers, stale)


def _personal(pages: Pages, hidden: set[str], path: Path) -> None:
    """Rendered only when its turn comes, since a committee may need hundreds."""
    _text(pages.without(hidden))(path)


def export_comparison(table: pd.DataFrame, folder: Path) -> Path:
    return replace_files(folder, {COMPARISON: _csv(table)}, [])[0]


def _input_inside(fit: Posterior, folder: Path) -> list[Path]:
    """A fit records its input's name and hash, but not where it was."""
    source = fit.reviews.source
    path = folder / source.name
    same = path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256
    return [path] if same else []


def _text(text: str, encoding: str = "utf-8") -> Writer:
    return lambda path: write_new(path, text.encode(encoding), path.name in CONFIDENTIAL)


def _json(content: Mapping[str, Any]) -> Writer:
    return _text(json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def _csv(table: pd.DataFrame) -> Writer:
    """For Excel: a byte-order mark, and an apostrophe before text that would run as a formula."""
    safe = table.copy()
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = list(map(as_cell, safe[name].fillna("")))
    return _text(safe.to_csv(index=False, float_format="%.10g", lineterminator="\r\n"), "utf-8-sig")
