"""The output files: what each holds, and who may read it."""

import hashlib
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ..decisions.agenda import Agenda
from ..decisions.conflicts import Conflicts, People
from ..decisions.explanations import review_table, reviewer_table
from ..decisions.notices import NO_CHANCES, NO_TAGS
from ..decisions.options import CutOptions
from ..decisions.recorded import LOG, sides_given
from ..posterior import Posterior, netcdf, storage
from ..posterior.upgrades import PLAIN
from ..readers.side_tables import SideTable
from ..reviews.table import Reviews
from ..support import Notice, as_cell, as_path
from ..support.fileset import Writer, locked, write_new
from .dropped import dropped, of_removed
from .folder import DECISIONS, TAGS, digest, optional_files, publish, require_room, told
from .log import read_log, require_same_call
from .page import Pages
from .tags import decision_file, require_hotcrp_ids, tag_file
from .terms import TERMS, Terms

CONFIDENTIAL = ("reviewers.csv", "calibrated-reviews.csv", storage.FILE)
ALWAYS = ("papers.csv", "summary.json", "decision.json", "report.html", *CONFIDENTIAL)


@dataclass(frozen=True)
class Written:
    agenda: Agenda
    paths: list[Path]
    kept: dict[str, Path]  # where each file that a person had changed now is
    notices: list[Notice]


@dataclass(frozen=True)
class Export:
    """What to write for some reviews. It needs no fit, so mistakes show before the long work."""

    folder: Path
    terms: Terms
    inputs: list[Path]  # which must stay; not the decisions, which papers.csv carries on

    @classmethod
    def of(
        cls,
        reviews: Reviews,
        folder: Path,
        options: CutOptions,
        hotcrp_tags: bool,
        conflicts: SideTable | None,
        for_: People,
    ) -> Self:
        log = read_log(folder)
        tables = sides_given(reviews, options, log), Conflicts.of(conflicts, for_, reviews)
        terms = Terms(options, *tables, hotcrp_tags, reviews.sha256)
        require_same_call(folder, log, reviews)
        terms.cut(reviews, log)
        inputs = paths_among(options.details, conflicts) + _input_inside(reviews, folder)
        return cls(folder, terms, inputs)

    def check_ahead(self, reviews: Reviews, inputs: list[Path]) -> None:
        """What `write` would refuse, and that it would replace none of these further inputs."""
        names = list(ALWAYS)
        if self.terms.hotcrp_tags:
            require_hotcrp_ids(reviews)
            names.append(TAGS)
        require_room(self.folder, names, self.inputs + inputs)

    def write(self, fit: Posterior, with_fit: bool = True) -> Written:
        """Every file, under these terms and the folder's log."""
        with locked(self.folder):
            log = read_log(self.folder)
            require_same_call(self.folder, log, fit.reviews)
            agenda = Agenda(fit, self.terms.cut(fit.reviews, log))
            cautions, rescued = dropped(agenda, log, self.folder)
            writers = {
                "summary.json": _json(fit.summary()),
                "reviewers.csv": csv_writer(reviewer_table(fit)),
                "calibrated-reviews.csv": csv_writer(review_table(fit)),
                TERMS: _text(self.terms.to_json()),
            }
            if with_fit:
                writers[storage.FILE] = partial(netcdf.write, storage.to_tree(fit))
            writers |= {name: csv_writer(table) for name, table in rescued.items()}
            return self.refresh(
                agenda, writers, [*self.terms.conflicts.notices, *(PLAIN(text=c) for c in cautions)]
            )

    def refresh(
        self, agenda: Agenda, others: Mapping[str, Writer] = {}, noticed: Iterable[Notice] = ()
    ) -> Written:
        """The files that a decision changes, and any others. Hold the folder's lock."""
        fit, pages, conflicts = agenda.fit, Pages(agenda), self.terms.conflicts
        cautions = [*agenda.notices, *noticed]
        writers: dict[str, Writer] = {
            "papers.csv": csv_writer(agenda.papers),
            "report.html": _text(pages.whole()),
            "decision.json": _json(agenda.summary),
            **others,
        }
        for person, name in page_names(conflicts.pages).items():
            writers[name] = partial(_personal, pages, conflicts, person)
        if self.terms.hotcrp_tags:
            if fit.is_point:
                cautions.append(NO_CHANCES())
            elif fit.failure:
                cautions.append(NO_TAGS())
            else:
                writers[TAGS] = _text(tag_file(agenda))
            if decisions := decision_file(agenda):
                writers[DECISIONS] = _text(decisions)
        names = [name for name in writers if name != TERMS]
        require_room(self.folder, names, self.inputs)
        removed = [name for name in optional_files(self.folder) if name not in writers]
        kept = publish(self.folder, writers, removed)
        paths = [self.folder / name for name in names]
        cautions += [PLAIN(text=each) for each in told(kept)]
        if (self.folder / LOG).exists():
            cautions += [PLAIN(text=each) for each in of_removed(removed)]
        return Written(agenda, paths, kept, list(dict.fromkeys(cautions)))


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


def _personal(pages: Pages, conflicts: Conflicts, person: str, path: Path) -> None:
    """Rendered only when its turn comes, since a committee may need hundreds."""
    _text(pages.without(conflicts.papers[person], conflicts.names[person]))(path)


def _input_inside(reviews: Reviews, folder: Path) -> list[Path]:
    """A fit records its input's name and hash, but not where it was."""
    source = reviews.source
    path = folder / source.name
    return [path] if path.is_file() and digest(path) == source.sha256 else []


def _text(text: str, encoding: str = "utf-8") -> Writer:
    return lambda path: write_new(path, text.encode(encoding), path.name in (*CONFIDENTIAL, TERMS))


def _json(content: Mapping[str, Any]) -> Writer:
    return _text(json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def csv_writer(table: pd.DataFrame) -> Writer:
    """For Excel: a byte-order mark, and an apostrophe before text that would run as a formula."""
    safe = table.copy()
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = list(map(as_cell, safe[name].fillna("")))
    return _text(safe.to_csv(index=False, float_format="%.10g", lineterminator="\r\n"), "utf-8-sig")
