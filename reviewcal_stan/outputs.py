"""The output files: what each holds, who may read it, and how ours are recognised."""

from __future__ import annotations

import hashlib
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from . import storage
from .decisions.agenda import POINT_NOTE, Agenda
from .decisions.explanations import review_table, reviewer_table
from .decisions.tags import tag_file
from .posterior import Fit
from .report import render
from .support.errors import InputError
from .support.fileset import Writer, replace_files, require_writable
from .support.text import as_cell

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


def why_no_tags(fit: Fit) -> str:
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
        "report.html": lambda path: _write(path, render(agenda)),
        "summary.json": _json(fit.summary()),
        "decision.json": _json(agenda.summary),
        "reviewers.csv": _csv(reviewer_table(fit)),
        "calibrated-reviews.csv": _csv(review_table(fit)),
    }
    if with_fit:
        writers[FIT] = fit.save
    if hotcrp_tags and why_no_tags(fit):
        warnings.warn(why_no_tags(fit), stacklevel=3)
    elif hotcrp_tags:
        if not agenda.has_probabilities:
            raise InputError("--hotcrp-tags needs a cut: give --accept too.")
        tags = tag_file(agenda)
        writers[TAGS] = lambda path: _write(path, tags)
    require_room(folder, writers, [*inputs, *_input_inside(fit, folder)])
    stale = [TAGS] if TAGS not in writers and is_ours(folder / TAGS) else []
    return replace_files(folder, writers, stale)


def export_comparison(table: pd.DataFrame, folder: Path) -> Path:
    return replace_files(folder, {COMPARISON: _csv(table)}, [])[0]


def _input_inside(fit: Fit, folder: Path) -> list[Path]:
    """A fit records its input's name and hash, but not where it was."""
    source = fit.reviews.source
    path = folder / source.name
    same = path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256
    return [path] if same else []


def _write(path: Path, text: str, encoding: str = "utf-8") -> None:
    mode = 0o600 if path.name in CONFIDENTIAL else 0o666
    with open(  # pathlib cannot set the mode as it creates a file
        path, "x", encoding=encoding, newline="", opener=lambda p, flags: os.open(p, flags, mode)
    ) as file:
        file.write(text)


def _json(content: Mapping[str, Any]) -> Writer:
    return lambda path: _write(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def _csv(table: pd.DataFrame) -> Writer:
    """For Excel: a byte-order mark, and an apostrophe before text that would run as a formula."""
    safe = table.copy()
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = list(map(as_cell, safe[name].fillna("")))
    return lambda path: _write(
        path, safe.to_csv(index=False, float_format="%.10g", lineterminator="\r\n"), "utf-8-sig"
    )
