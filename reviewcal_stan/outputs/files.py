"""The output files: what each holds, and who may read it."""

import hashlib
import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.agenda import POINT_NOTE, Agenda
from ..decisions.explanations import review_table, reviewer_table
from ..posterior import Posterior, storage
from ..support import InputError, as_cell, as_path
from ..support.fileset import Writer, write_new
from .folder import COMPARISON, MARKS, TAGS, digest, publish, require_room
from .page import Pages
from .tags import tag_file

ALWAYS = tuple(name for name in MARKS if name not in (TAGS, COMPARISON))
CONFIDENTIAL = ("reviewers.csv", "calibrated-reviews.csv", storage.FILE)


def why_no_tags(fit: Posterior) -> str:
    if fit.is_point:
        return POINT_NOTE
    return "No HotCRP tags were written, since the fit has not converged." if fit.failure else ""


@dataclass(frozen=True)
class Extras:
    """Files that are written only on request, and the chair's tables that must stay."""

    hotcrp_tags: bool = False
    hidden: Mapping[str, set[str]] = field(default_factory=dict)  # person -> their conflicts
    # Not the decisions, which papers.csv carries on.
    inputs: Sequence[Path] = ()


def paths_among(*tables: object) -> list[Path]:
    return [as_path(table) for table in tables if isinstance(table, str | os.PathLike)]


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
    check: Callable[[], object] = lambda: None,
) -> tuple[list[Path], dict[str, Path]]:
    """The files that were written, and where each that a person had changed was kept."""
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
        writers[storage.FILE] = partial(storage.write, storage.to_tree(fit))
    if hotcrp_tags and why_no_tags(fit):
        warnings.warn(why_no_tags(fit), stacklevel=3)
    elif hotcrp_tags:
        if not agenda.has_probabilities:
            raise InputError(
                "--hotcrp-tags needs a cut: give --accept, --threshold or --budget too."
            )
        writers[TAGS] = _text(tag_file(agenda))
    require_room(folder, writers, [*extras.inputs, *_input_inside(fit, folder)])
    kept = publish(folder, writers, [TAGS, "report-*.html"], check)
    return [folder / name for name in writers], kept


def describes_another(folder: Path, fit: Posterior) -> bool:
    try:
        summary = json.loads((folder / "summary.json").read_bytes())
        ours = fit.summary()
        return any(summary[key] != ours[key] for key in ("model", "input_sha256", "parameters"))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _personal(pages: Pages, hidden: set[str], path: Path) -> None:
    """Rendered only when its turn comes, since a committee may need hundreds."""
    _text(pages.without(hidden))(path)


def export_comparison(table: pd.DataFrame, folder: Path) -> dict[str, Path]:
    return publish(folder, {COMPARISON: _csv(table)})


def _input_inside(fit: Posterior, folder: Path) -> list[Path]:
    """A fit records its input's name and hash, but not where it was."""
    source = fit.reviews.source
    path = folder / source.name
    return [path] if path.is_file() and digest(path) == source.sha256 else []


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
