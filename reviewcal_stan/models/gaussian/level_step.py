"""The Gibbs update of the panels' levels and of `leniency_sd`, with the qualities integrated out.

A level is a panel's leniency, plus the part of its reviewers' own biases that looks the same. Only
papers that two panels share say anything of it. Their equations are banded, once the panels are in
a good order.
"""

import math

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpbsv, dtbtrs
from scipy.sparse.csgraph import reverse_cuthill_mckee

from ...reviews import Design
from ...sampling.priors import Prior
from ...sampling.slicing import Slicer
from ...support import FloatArray, IntArray
from ..effects import inner, total


class LevelStep:
    def __init__(self, design: Design, panel: IntArray, slicer: Slicer) -> None:
        self.paper, self.panel, self.slicer = design.paper, panel.take(design.reviewer), slicer
        self.count = count = int(panel.max()) + 1
        # A cell is one panel's reviews of one paper. Two cells of a paper link their panels.
        cells, self.cell = np.unique(design.paper * count + self.panel, return_inverse=True)
        paper, own = np.divmod(cells, count)
        holds = sparse.csr_array((np.ones(len(cells)), (np.arange(len(cells)), paper)))
        self.first, self.second = (
            each.astype(np.intp) for each in sparse.triu(holds @ holds.T, 1).coords
        )
        self.shared, ends = paper[self.first], (own[self.first], own[self.second])
        links = sparse.csr_array((np.ones(len(self.first)), ends), (count, count))
        order = reverse_cuthill_mckee(links)
        self.linked = order[np.isin(order, ends)]
        place = np.zeros(count, np.intp)
        place[self.linked] = np.arange(len(self.linked))
        self.low, self.high = np.sort([place[each] for each in ends], axis=0)
        self.width = int((self.high - self.low).max(initial=0)) + 1
        self.entry = self.low * self.width + self.high - self.low

    def observe(self, seen: FloatArray, precision: FloatArray) -> None:
        """Take each review's quality plus level plus noise, and the precision of that noise."""
        size, by_paper = len(self.linked), np.bincount(self.paper, precision)
        mean = np.bincount(self.paper, precision * seen) / by_paper
        lead = precision * (seen - mean.take(self.paper))
        self.pull = np.bincount(self.panel, lead, self.count).take(self.linked)
        cell = np.bincount(self.cell, precision)
        link = cell.take(self.first) * cell.take(self.second) / by_paper.take(self.shared)
        self.band = -np.bincount(self.entry, link, size * self.width).reshape(size, self.width).T
        self.band[0] = np.bincount(self.low, link, size) + np.bincount(self.high, link, size)

    def _solved(self, variance: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The Cholesky factor of the linked levels' precision, and their mean."""
        band = self.band.copy("F")
        band[0] += 1 / variance
        factor, mean, failed = dpbsv(band, self.pull, lower=1, overwrite_ab=1)
        if failed:
            raise FloatingPointError("the panels' levels have no precision")
        return factor, mean

    def spread(self, sd: float, own_variance: FloatArray, prior: Prior) -> float:
        """The next `leniency_sd`, with the levels integrated out too."""
        own = own_variance.take(self.linked)

        def log_density(sd: float) -> float:
            if (log_prior := prior.log_density(sd)) == -math.inf or not len(own):
                return log_prior
            factor, mean = self._solved(variance := own + sd * sd)
            determinant = total(np.log(variance * factor[0] ** 2))
            return log_prior + (inner(mean, self.pull) - determinant) / 2

        return self.slicer.step_spread("leniency_sd", log_density, sd)

    def draw(self, variance: FloatArray) -> FloatArray:
        """The levels, given their prior variances."""
        z = self.slicer.rng.standard_normal(self.count)
        levels = np.sqrt(variance) * z
        if len(self.linked):
            factor, mean = self._solved(variance.take(self.linked))
            levels[self.linked] = mean + dtbtrs(factor, z.take(self.linked), "L", "T")[0]
        return levels
