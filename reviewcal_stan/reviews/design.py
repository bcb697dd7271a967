"""Reviews as plain arrays: what the numerical code works on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..support import BoolArray, FloatArray, IntArray

LONG_ROW = 5000


@dataclass(frozen=True, eq=False)
class Design:
    """Who gave which score to what. Every array is (review,), sorted by paper.

    Every paper has a review. A reviewer may have none, as in a training fold.
    """

    paper: IntArray
    reviewer: IntArray
    score: FloatArray
    confidence: FloatArray  # positive; all ones where the input has none
    n_papers: int
    n_reviewers: int

    def __len__(self) -> int:
        return len(self.score)

    @cached_property
    def paper_load(self) -> IntArray:
        return np.bincount(self.paper, minlength=self.n_papers)

    @cached_property
    def reviewer_load(self) -> IntArray:
        return np.bincount(self.reviewer, minlength=self.n_reviewers)

    @cached_property
    def first_review(self) -> IntArray:
        """Where each paper's reviews start, and where the last one's end; (paper + 1,)."""
        return np.concatenate([[0], np.cumsum(self.paper_load)])

    @cached_property
    def confidence_levels(self) -> tuple[FloatArray, IntArray]:
        """The distinct confidences, and which of them each review has."""
        return np.unique(self.confidence, return_inverse=True)

    @cached_property
    def median_confidence(self) -> float:
        return float(np.median(self.confidence))

    @cached_property
    def _paper_sums(self) -> sparse.csr_array:
        return _summing_matrix(self.paper, self.n_papers)

    @cached_property
    def _reviewer_sums(self) -> sparse.csr_array:
        return _summing_matrix(self.reviewer, self.n_reviewers)

    def by_paper(self, values: FloatArray) -> FloatArray:
        """Sum (review,) to (paper,), or (draw, review) to (draw, paper)."""
        return _apply(self._paper_sums, values)

    def by_reviewer(self, values: FloatArray) -> FloatArray:
        """Sum (review,) to (reviewer,), or (draw, review) to (draw, reviewer)."""
        return _apply(self._reviewer_sums, values)

    def paper_mean(self, values: FloatArray) -> FloatArray:
        return self.by_paper(values) / self.paper_load

    def reviewer_mean(self, values: FloatArray) -> FloatArray:
        """Mean for each reviewer; 0 for one with no review."""
        return self.by_reviewer(values) / np.maximum(self.reviewer_load, 1)

    @cached_property
    def panels(self) -> tuple[IntArray, IntArray]:
        """The connected group of each paper and of each reviewer, numbered from 0."""
        size = self.n_papers + self.n_reviewers
        links = (np.ones(len(self)), (self.paper, self.n_papers + self.reviewer))
        _, label = connected_components(sparse.csr_array(links, (size, size)), directed=False)
        label = label.astype(np.intp)
        return label[: self.n_papers], label[self.n_papers :]

    @cached_property
    def twins(self) -> IntArray:
        """A label a paper, shared by papers with identical reviews from the same reviewers."""
        rows = np.column_stack([self.reviewer, self.score + 0.0, self.confidence])
        seen: dict[bytes, int] = {}
        reviews = np.split(rows, self.first_review[1:-1])
        return np.array([seen.setdefault(own.tobytes(), len(seen)) for own in reviews])

    def with_scores(self, score: FloatArray) -> Design:
        return replace(self, score=score)

    def part(self, rows: BoolArray | IntArray) -> Design:
        """Some of the reviews, with the same numbers for papers and reviewers."""
        paper, reviewer, score, confidence = (column[rows] for column in self._columns)
        return Design(paper, reviewer, score, confidence, self.n_papers, self.n_reviewers)

    def joined(self, more: Design) -> Design:
        """These reviews and then those, which are no longer sorted by paper."""
        paper, reviewer, score, confidence = map(np.append, self._columns, more._columns)
        return Design(paper, reviewer, score, confidence, self.n_papers, self.n_reviewers)

    @property
    def _columns(self) -> tuple[FloatArray, ...]:
        return self.paper, self.reviewer, self.score, self.confidence

    def split(self, held_out: BoolArray) -> tuple[Design, Design]:
        """Training and test reviews, which number papers and reviewers alike.

        Papers left without a training review appear in neither.
        """
        trained = np.bincount(self.paper[~held_out], minlength=self.n_papers) > 0
        whole = replace(self, paper=np.cumsum(trained)[self.paper] - 1, n_papers=int(trained.sum()))
        return whole.part(~held_out), whole.part(held_out & trained[self.paper])


def _summing_matrix(group: IntArray, size: int) -> sparse.csr_array:
    count = len(group)
    return sparse.csr_array((np.ones(count), (group, np.arange(count))), (size, count))


def _apply(sums: sparse.csr_array, values: FloatArray) -> FloatArray:
    if values.ndim == 2 and values.shape[1] > LONG_ROW:  # faster than transposing
        return np.array([sums @ row for row in values])
    return np.ascontiguousarray((sums @ values.T).T)
