"""The probability of each grade, between thresholds on the latent scale."""

from functools import cached_property

import numpy as np
from scipy.special import ndtr

from ...reviews import Cells
from ...sampling.draws import Block
from ...support import FloatArray, IntArray
from ..base import Prediction


def expected_score(
    values: FloatArray, threshold: FloatArray, centre: FloatArray, noise: FloatArray
) -> FloatArray:
    """The mean of a review that is no outlier; `threshold` is (draw, cell - 1)."""
    score = np.full(centre.shape, float(values[0]))
    for index, step in enumerate(np.diff(values)):
        score += step * ndtr((centre - threshold[:, index, None]) / noise)
    return score


class CellPrediction(Prediction):
    def __init__(
        self, block: Block, cells: Cells, cell: IntArray, centre: FloatArray, noise: FloatArray
    ) -> None:
        self.cells, self.centre, self.noise = cells, centre, noise
        self.threshold, self.rate = block["threshold"], block["outlier_rate"]
        edges = np.pad(self.threshold, [(0, 0), (1, 1)], constant_values=(-np.inf, np.inf))
        self.floor, self.ceiling = edges[:, cell], edges[:, cell + 1]
        self.integrated: FloatArray | None = None  # replaces the probability at `centre`

    def probability(self, shift: FloatArray | float = 0.0) -> FloatArray:
        """Of the observed cells, with `shift` added to the latent centre."""
        centre = self.centre + shift
        inside = ndtr((self.ceiling - centre) / self.noise)
        inside -= ndtr((self.floor - centre) / self.noise)
        return self.rate / len(self.cells) + (1 - self.rate) * inside

    def outlier_probability(self) -> FloatArray:
        return self.rate / len(self.cells) / self.probability()

    @cached_property
    def mean(self) -> FloatArray:  # type: ignore[override]
        related = expected_score(self.cells.values, self.threshold, self.centre, self.noise)
        return self.rate * self.cells.values.mean() + (1 - self.rate) * related

    def log_likelihood(self) -> FloatArray:
        return np.log(self.probability() if self.integrated is None else self.integrated)

    def log_mass(self) -> FloatArray:
        return self.log_likelihood()

    def sample(self, rng: np.random.Generator) -> FloatArray:
        shape = self.centre.shape
        latent = self.centre + self.noise * rng.standard_normal(shape)
        cell = (latent[..., None] > self.threshold[:, None, :]).sum(axis=-1)
        unrelated = rng.random(shape) < self.rate
        return self.cells.values[np.where(unrelated, rng.integers(0, len(self.cells), shape), cell)]
