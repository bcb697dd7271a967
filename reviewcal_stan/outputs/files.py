"""The output files: what each holds, who may read it, and how ours are recognised."""

import hashlib
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.agenda import POINT_NOTE, Agenda
from ..decisions.explanations import review_table, reviewer_table
from ..posterior import Posterior, storage
from ..support import InputError, as_cell
from ..support.fileset import Writer, replace_files, require_writable, write_new
from .page import render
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
        return MARKS[path.name] in file.read(1000)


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


def export(
    agenda: Agenda,
    folder: Path,
    *,
    hotcrp_tags: bool = False,
    with_fit: bool = True,
    inputs: Iterable[object] = (),
) -> list[Path]:
    fit = agenda.fit
    writers: dict[str, Writer] = {
        "papers.csv": _csv(agenda.papers),
        "report.html": _text(render(agenda)),
        "summary.json": _json(fit.summary()),
        "decision.json": _json(agenda.summary),
        "reviewers.csv": _csv(reviewer_table(fit)),
        "calibrated-reviews.csv": _csv(review_table(fit)),
    }
    if with_fit:
        writers[FIT] = storage.writer(storage.to_tree(fit))
    if hotcrp_tags and why_no_tags(fit):
        warnings.warn(why_no_tags(fit), stacklevel=3)
    elif hotcrp_tags:
        if not agenda.has_probabilities:
            raise InputError("--hotcrp-tags needs a cut: give --accept too.")
        writers[TAGS] = _text(tag_file(agenda))
    require_room(folder, writers, [*inputs, *_input_inside(fit, folder)])
    stale = [TAGS] if TAGS not in writers and is_ours(folder / TAGS) else []
    return replace_files(folder, writers, stale)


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
