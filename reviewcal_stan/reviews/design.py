"""Reviews as plain arrays: what the numerical code works on."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..support import BoolArray, FloatArray, IntArray
from .panels import islands_of, panels_of

LONG_ROW = 5000
MOST_REFINEMENTS = 20  # a difference so many reviewers away moves no estimate
# What a Stan program calls these arrays.
PLAIN_DATA = ("n_papers", "n_reviewers", "n_reviews", "paper", "reviewer", "score", "confidence")
PANEL_DATA = ("n_panels", "panel")  # unless a covariate has that name


def stan_name(covariate: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "_", covariate).strip("_")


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
    covariates: Mapping[str, FloatArray] = field(default_factory=dict)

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
    def reviewer_freedom(self) -> FloatArray:
        """The load, less each review's share in fixing its paper's quality."""
        return self.by_reviewer(1 - 1 / self.paper_load[self.paper])

    @cached_property
    def panels(self) -> IntArray:
        """Each reviewer's, numbered from 0."""
        return panels_of(self.paper, self.reviewer, self.n_reviewers)

    @cached_property
    def islands(self) -> IntArray:
        """Each paper's group of panels that share enough reviews to be compared."""
        return islands_of(self.paper, self.panels[self.reviewer])

    @property
    def panel_data(self) -> dict[str, Any]:
        """As a Stan program takes them."""
        return dict(zip(PANEL_DATA, (int(self.panels.max()) + 1, self.panels + 1), strict=True))

    @cached_property
    def components(self) -> tuple[IntArray, IntArray]:
        """The connected group of each paper and of each reviewer, numbered from 0."""
        size = self.n_papers + self.n_reviewers
        links = (np.ones(len(self)), (self.paper, self.n_papers + self.reviewer))
        _, label = connected_components(sparse.csr_array(links, (size, size)), directed=False)
        label = label.astype(np.intp)
        return label[: self.n_papers], label[self.n_papers :]

    @cached_property
    def twins(self) -> IntArray:
        """A label a paper, shared by papers with identical reviews from the same reviewers."""
        columns = self.reviewer, self.score, self.confidence, *self.covariates.values()
        return _by_contents(self.paper, self.n_papers, *columns)

    @cached_property
    def counterparts(self) -> IntArray:
        """The same for identical reviews from reviewers who are each other's counterparts in turn.

        Such papers may lie in panels that share nobody. This is colour refinement.
        """
        review = _codes(self.score, self.confidence)
        label: IntArray = np.zeros(self.n_papers, np.intp)
        for _ in range(MOST_REFINEMENTS):
            reviewer = _by_contents(self.reviewer, self.n_reviewers, review, label[self.paper])
            last, label = (
                label,
                _by_contents(self.paper, self.n_papers, review, reviewer[self.reviewer]),
            )
            if label.max() in (last.max(), self.n_papers - 1):
                break
        return label

    def with_scores(self, score: FloatArray) -> Design:
        return replace(self, score=score)

    def part(self, rows: BoolArray | IntArray) -> Design:
        """Some of the reviews, with the same numbers for papers and reviewers."""
        return self._each(lambda column: column[rows])

    def joined(self, more: Design) -> Design:
        """These reviews and then those, which are no longer sorted by paper."""
        return self._each(np.append, more)

    def _each(self, change: Callable[..., FloatArray], *others: Design) -> Design:
        """With a function applied to every array, and to the same array of the others."""
        designs = (self, *others)
        arrays = (change(*(getattr(each, name) for each in designs)) for name in PLAIN_DATA[3:])
        covariates = {n: change(*(each.covariates[n] for each in designs)) for n in self.covariates}
        paper, reviewer, score, confidence = arrays
        return Design(
            paper, reviewer, score, confidence, self.n_papers, self.n_reviewers, covariates
        )

    def split(self, held_out: BoolArray) -> tuple[Design, Design]:
        """Training and test reviews, which number papers and reviewers alike.

        Papers left without a training review appear in neither.
        """
        trained = np.bincount(self.paper[~held_out], minlength=self.n_papers) > 0
        whole = replace(self, paper=np.cumsum(trained)[self.paper] - 1, n_papers=int(trained.sum()))
        return whole.part(~held_out), whole.part(held_out & trained[self.paper])


def _codes(*columns: FloatArray) -> IntArray:
    """A number for each distinct row."""
    codes: IntArray = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        values, own = np.unique(column, return_inverse=True)
        codes = np.unique(codes * len(values) + own, return_inverse=True)[1]
    return codes


def _by_contents(owner: IntArray, size: int, *columns: FloatArray) -> IntArray:
    """A label for each owner, shared by those with the same rows: by a sum of 64-bit hashes."""
    codes, sums = _codes(*columns), np.zeros(size, np.uint64)
    hashes = np.random.default_rng(0).integers(2**64, size=codes.max() + 1, dtype=np.uint64)
    np.add.at(sums, owner, hashes[codes])
    return _codes(sums)


def _summing_matrix(group: IntArray, size: int) -> sparse.csr_array:
    count = len(group)
    return sparse.csr_array((np.ones(count), (group, np.arange(count))), (size, count))


def _apply(sums: sparse.csr_array, values: FloatArray) -> FloatArray:
    if values.ndim == 2 and values.shape[1] > LONG_ROW:  # faster than transposing
        return np.array([sums @ row for row in values])
    return np.ascontiguousarray((sums @ values.T).T)
