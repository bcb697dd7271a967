"""A finished reading: what the hints look at, and what becomes `Reviews`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...reviews import Scale
from ...reviews.table import Reviews, Source
from ...support import FloatArray, IntArray, Notice, count_of
from ..extract import Extract, short
from ..options import Options
from ..tables import TextArray, each, trim
from ..tables.ids import Ids, one_line
from ..tables.money import is_amount
from ..tables.values import SAMPLE, Numbers

MOST_GROUPS, MOST_QUOTED = 30, 8


@dataclass(frozen=True, eq=False)
class Reading:
    """Arrays run over the rows of the extract."""

    extract: Extract
    options: Options
    rows: IntArray  # one for each review
    paper: Ids
    reviewer: Ids
    score: Numbers  # NaN but in those rows
    parts: FloatArray  # (criterion, row), as they were written
    confidence: FloatArray
    covariates: dict[str, FloatArray]
    scale: Scale
    grades: tuple[str, ...]
    is_sum: bool
    papers: pd.DataFrame

    def reviews(self, name: str, sha256: str, notices: Iterable[Notice]) -> Reviews:
        extract, rows = self.extract, self.rows
        table = {
            "paper": self.paper[rows].categorical(),
            "reviewer": self.reviewer[rows].categorical(),
            "score": self.score.values[rows],
            "confidence": self.confidence[rows],
        } | {name: values[rows] for name, values in self.covariates.items()}
        skipped = {
            reason.replace("{s}", "" if count == 1 else "s"): count
            for reason, count in extract.skipped.items()
            if count
        }
        source = Source(
            extract.format,
            name,
            sha256,
            {role: ", ".join(map(short, own)) for role, own in extract.headers.items()},
            skipped,
            {} if self.is_sum else {grade: float(n) for n, grade in enumerate(self.grades, 1)},
            tuple(notices),
            self.amounts,
            tuple(self.covariates),
            self._groupings(),
        )
        return Reviews(pd.DataFrame(table), self.scale, self.papers, source)

    def first_paper(self) -> str:
        first = int(self.rows.min())
        own = np.sort(self.rows[self.paper.codes[self.rows] == self.paper.codes[first]])
        scores = [f"{score:g}" for score in self.score.values[own[:MOST_QUOTED]]]
        *others, last = scores + [f"{len(own) - MOST_QUOTED:,} more"] * (len(own) > MOST_QUOTED)
        listed = f"{', '.join(others)} and {last}" if others else last
        name = short(self.paper.text(first))
        return f"{'Paper ' * name.isdigit()}{name} has {count_of(len(own), 'review')}: {listed}."

    @cached_property
    def amounts(self) -> dict[str, dict[str, str]]:
        """The columns that may hold a paper's cost, kept as text until --cost asks for one."""

        def by_paper(cells: TextArray, rows: slice) -> pd.DataFrame:
            pairs = pd.DataFrame({"paper": self.paper.codes[rows], "text": each(cells[rows], trim)})
            return pairs[pairs["text"] != ""].drop_duplicates()

        amounts: dict[str, dict[str, str]] = {}
        for header, cells in self.extract.others.items():
            sample = by_paper(cells, slice(1000))
            numeric = len(sample) and sample["text"].map(is_amount).mean() > 0.5
            if header and numeric and sample["paper"].duplicated().mean() < 0.25:
                own, pairs = amounts.setdefault(header, {}), by_paper(cells, slice(None))
                for code, text in pairs.sort_values("text").to_numpy().tolist():
                    label = self.paper.labels[code]
                    own[label] = f"{own[label]} and {text}" if label in own else text
        return amounts

    def _groupings(self) -> dict[str, dict[str, str]]:
        """The columns that sort the papers into a few groups, and so could be their track."""
        groupings, paper = {}, self.paper
        for header, cells in self.extract.others.items():
            if header and len(set(cells[:SAMPLE])) <= MOST_GROUPS:
                group = Ids.of(cells, one_line)
                own = np.zeros(len(paper.labels), int)
                own[paper.codes] = group.codes
                if 1 < len(group.labels) <= MOST_GROUPS and (own[paper.codes] == group.codes).all():
                    groupings[header] = dict(zip(paper.labels, group.labels[own], strict=True))
        return groupings
