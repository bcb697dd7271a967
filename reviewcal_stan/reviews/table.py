"""The validated table of reviews, with its scale and a record of how it was read."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..support import (
    BoolArray,
    Edge,
    FloatArray,
    InputError,
    IntArray,
    Notice,
    count_of,
    from_cell,
    printable,
)
from ..support.display import as_html
from ..support.notices import details, labelled, sentences
from .design import Design
from .preview import Preview
from .scale import Cells, Scale

HISTORY = ["round", "paper", "reviewer", "score", "confidence"]


@dataclass(frozen=True)
class Source:
    """How the reviews were read. Only `settings` and private advice may name a reviewer."""

    format: str = "table"
    name: str = ""  # the file's name, without its folder
    sha256: str = ""  # of the file's bytes; empty when there was no file
    columns: dict[str, str] = field(default_factory=dict)  # role -> where it was found
    skipped: dict[str, int] = field(default_factory=dict)  # reason -> count
    grades: dict[str, float] = field(default_factory=dict)  # grade -> the number it became
    notices: tuple[Notice, ...] = ()
    amounts: dict[str, dict[str, str]] = field(default_factory=dict)  # column -> paper -> its text
    covariates: tuple[str, ...] = ()
    groupings: dict[str, dict[str, str]] = field(default_factory=dict)  # those that could be tracks
    settings: dict[str, Any] = field(default_factory=dict)  # the keywords that were given


class Reviews:
    """Review scores that are ready to fit. Make them with `read_reviews`.

    The constructor trusts its caller. `table` has text columns `paper` and `reviewer`, with no
    pair twice, a finite `score` and optionally `confidence` (NaN where missing), and the source's
    covariates. `papers` is indexed by paper, has `title` and `track` where known, and may list
    papers with no review. `history` has the reviews of earlier rounds, as `all_rounds` gives them.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        scale: Scale,
        papers: pd.DataFrame | None = None,
        source: Source | None = None,
        history: pd.DataFrame | None = None,
    ) -> None:
        paper, self.paper_ids = _number(table["paper"])
        reviewer, self.reviewer_ids = _number(table["reviewer"])
        order = np.argsort(paper * len(self.reviewer_ids) + reviewer)
        self._paper, self._reviewer = paper[order], reviewer[order]
        self._score = table["score"].to_numpy(float)[order]
        self._confidence = (
            table["confidence"].to_numpy(float)[order]
            if "confidence" in table
            else np.full(len(order), np.nan)
        )
        self.source = source or Source()
        self._covariates = {n: table[n].to_numpy(float)[order] for n in self.source.covariates}
        self._papers = pd.DataFrame() if papers is None else papers
        self.scale = scale
        self.preview: Preview | None = None  # of the file, while it is fresh from there
        self.history = pd.DataFrame(columns=HISTORY) if history is None else history

    @property
    def n_papers(self) -> int:
        """How many papers have a review."""
        return len(self.paper_ids)

    @property
    def n_reviewers(self) -> int:
        return len(self.reviewer_ids)

    @property
    def n_reviews(self) -> int:
        return len(self._score)

    @property
    def has_confidence(self) -> bool:
        return not np.isnan(self._confidence).all()

    @cached_property
    def papers(self) -> pd.DataFrame:
        """Title and track where known, by paper: reviewed papers first, then any others."""
        unreviewed = self._papers.index.difference(self.paper_ids)
        index = pd.Index([*self.paper_ids, *unreviewed], name="paper", dtype=str)
        listed = self._papers.reindex(index).fillna("")
        known = [name for name in ("title", "track") if name in listed and any(listed[name])]
        return listed[known].astype(str)

    @cached_property
    def design(self) -> Design:
        """The reviews as arrays, with scores in the user's units and direction."""
        confidence = _positive(self._confidence) if self.has_confidence else np.ones(self.n_reviews)
        columns = self._paper, self._reviewer, self._score, confidence
        return Design(*columns, self.n_papers, self.n_reviewers, self._covariates)

    def all_rounds(self) -> pd.DataFrame:
        """The current reviews as round 0, then the history. Confidence is as the models take it."""
        confidence = self.design.confidence if self.has_confidence else np.nan
        current = self.to_frame().assign(round=0, confidence=confidence)[HISTORY]
        return pd.concat([current, self.history]) if len(self.history) else current

    @cached_property
    def joint_design(self) -> Design:
        """Every round, in which the current papers and reviewers keep their numbers."""
        if self.history.empty:
            return self.design
        table = self.all_rounds()
        paper = table.groupby(["round", "paper"]).ngroup().to_numpy(np.intp)
        ids = self.reviewer_ids.append(pd.Index(table["reviewer"]).difference(self.reviewer_ids))
        reviewer, confidence = ids.get_indexer(table["reviewer"]), table["confidence"].to_numpy()
        confidence = np.ones(len(table)) if np.isnan(confidence).all() else _positive(confidence)
        columns = paper, reviewer, table["score"].to_numpy(), confidence
        return Design(*columns, paper.max() + 1, len(ids)).part(np.lexsort((reviewer, paper)))

    @property
    def earlier_load(self) -> IntArray:
        """How many reviews each current reviewer has in the history."""
        return self.joint_design.reviewer_load[: self.n_reviewers] - self.design.reviewer_load

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self._score)

    @cached_property
    def sha256(self) -> str:
        """The hash of the input file, or of the tidy table when there was no file."""
        if self.source.sha256:
            return self.source.sha256
        text = self.to_frame().to_csv(index=False, lineterminator="\n")
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """The hash of who gave what to which paper, whatever the file's form or its rows' order."""
        columns = self.paper_ids[self._paper], self.reviewer_ids[self._reviewer], self._score
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()

    def to_frame(self) -> pd.DataFrame:
        """A review a row: `paper, reviewer, score, confidence`; any title, track and covariates."""
        listed = {name: self.papers[name].to_numpy()[self._paper] for name in self.papers}
        return pd.DataFrame(
            {
                "paper": self.paper_ids[self._paper],
                "reviewer": self.reviewer_ids[self._reviewer],
                "score": self._score,
                "confidence": self._confidence,
                **listed,
                **self._covariates,
            }
        )

    def without(self, reviewers: Iterable[str]) -> Reviews:
        """The same input, less every review by these reviewers."""
        names = {name if name in self.reviewer_ids else from_cell(name) for name in reviewers}
        if not names:
            return self
        if unknown := sorted(names.difference(self.reviewer_ids)):
            raise InputError(
                f'There is no reviewer "{unknown[0]}" to leave out. '
                "`reviewcal read FILE` shows the ids as they were read."
            )
        reason = f"by {count_of(len(names), 'reviewer')} left out on request"
        fewer = self.less(self.reviewer_ids[self._reviewer].isin(names), reason)
        earlier = self.source.settings.get("without_reviewer")
        left_out = sorted(names.union(earlier if isinstance(earlier, list) else ()))
        settings = self.source.settings | {"without_reviewer": left_out}
        fewer.source = replace(fewer.source, settings=settings)
        fewer.history = self.history[~self.history["reviewer"].isin(names)]
        return fewer

    def less(self, rows: BoolArray, reason: str) -> Reviews:
        """Without these rows of `to_frame`, which are counted as skipped for this reason."""
        if rows.all():
            raise InputError(f"No review is left without those {reason}. Leave out fewer.")
        source = replace(self.source, skipped={**self.source.skipped, reason: int(rows.sum())})
        return Reviews(self.to_frame()[~rows], self.scale, self.papers, source, self.history)

    @property
    def counts(self) -> str:
        return (
            f"{count_of(self.n_reviews, 'review')} of {count_of(self.n_papers, 'paper')} "
            f"by {count_of(self.n_reviewers, 'reviewer')}"
        )

    def describe(self) -> list[str]:
        """What was read, a fact a line, naming no reviewer."""
        source = self.source
        origin = f"{source.name} ({source.format})" if source.name else source.format
        lines = [f"Read {self.counts} from {origin}."]
        if source.columns:
            found = ", ".join(f'{role} = "{name}"' for role, name in source.columns.items())
            lines.append(f"Columns: {found}.")
        lines.append(f"Scale: {self.scale}.")
        if source.grades:
            key = ", ".join(f"{grade} = {value:g}" for grade, value in source.grades.items())
            lines.append(f"Grades: {key}.")
        lines += [f"Skipped: {count:,} {reason}." for reason, count in source.skipped.items()]
        if unreviewed := len(self._papers.index.difference(self.paper_ids)):
            lines.append(f"Listed last, with no review: {count_of(unreviewed, 'paper')}.")
        if len(self.history):
            lines.append(
                f"History: {count_of(len(self.history), 'review')} from "
                f"{count_of(self.history['round'].nunique(), 'earlier round')}, with "
                f"{np.count_nonzero(self.earlier_load):,} of this round's "
                f"{count_of(self.n_reviewers, 'reviewer')}."
            )
        return [*lines, *self._confidence_notes()]

    def _confidence_notes(self) -> list[str]:
        if not self.has_confidence:
            return []
        notes = []
        if (least := np.nanmin(self._confidence)) <= 0:
            notes.append(f"Confidence reaches {least:g}, so it is shifted to start at 1.")
        if missing := int(np.isnan(self._confidence).sum()):
            notes.append(f"No confidence for {count_of(missing, 'review')}: the median is used.")
        return notes

    def account(self, edge: Edge, private: bool = False) -> list[str]:
        """All that there is to say of the reading."""
        noticed = self.source.notices
        more = sentences(details(noticed), edge, private)
        grid = self.preview.lines() if private and self.preview else []
        return [*map(printable, self.describe()), *labelled(noticed, edge, private), *more, *grid]

    def __repr__(self) -> str:
        return "\n".join(self.account(Edge.PYTHON, private=True))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """A notebook saves this text beside the HTML, so it too names no reviewer."""
        printer.text("\n".join(self.account(Edge.PYTHON)))

    def _repr_html_(self) -> str:
        noticed = self.source.notices
        calls = {"rc.fit(reviews)": "calibrates them.", "reviews.to_frame()": "shows each review."}
        calls["print(reviews)"] = "adds the cells and the notes that may name reviewers."
        lines = [*self.describe(), *sentences(details(noticed), Edge.PYTHON)]
        return as_html(
            "Reviews", noticed, lines, calls, self.preview.html() if self.preview else ""
        )


def _number(ids: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Number ids in sorted order, so that the order of the rows cannot matter."""
    codes, labels = pd.factorize(ids, sort=True)
    return codes.astype(np.intp), pd.Index(labels, dtype=str)


def _positive(confidence: FloatArray) -> FloatArray:
    least = np.nanmin(confidence)
    shifted = confidence + (1 - least if least <= 0 else 0)
    return np.where(np.isnan(shifted), np.nanmedian(shifted), shifted)
