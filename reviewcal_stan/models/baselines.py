"""Point estimates with no noise model: Platt-Burges, mean-field and the plain mean."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ..reviews.design import Design
from ..reviews.scale import Cells, Scale
from ..sampling.draws import Draws, spread
from ..sampling.priors import Prior
from ..support.arrays import FloatArray
from .base import Estimates, Model, Point, Problem
from .transforms import as_given


def given_biases(design: Design, bias: FloatArray, converged: bool = True) -> Point:
    quality = design.paper_mean(design.score - bias[design.reviewer])
    return Point(quality, bias, converged=converged)


def ridge(design: Design, penalty: float) -> Point:
    """Minimise Ge et al.'s eq. 2, by conjugate gradients with the qualities eliminated."""

    def surplus(values: FloatArray) -> FloatArray:
        return design.by_reviewer(values - design.paper_mean(values)[design.paper])

    shape = (design.n_reviewers, design.n_reviewers)
    diagonal = penalty + design.by_reviewer(1 - 1 / design.paper_load[design.paper])
    bias, failed = cg(
        LinearOperator(shape, lambda b: surplus(b[design.reviewer]) + penalty * b, dtype=float),
        surplus(design.score),
        M=LinearOperator(shape, lambda values: values / diagonal, dtype=float),
        rtol=1e-11,
        atol=1e-12 * float(np.abs(design.score).max()),
    )
    return given_biases(design, bias, converged=not failed)


def mean_field(design: Design) -> Point:
    """Jensen's eqs. 21 to 23: a bias is the reviewer's mean score less the overall mean."""
    return given_biases(design, design.reviewer_mean(design.score - design.score.mean()))


@dataclass(frozen=True, kw_only=True)
class Baseline(Model):
    methods: tuple[str, ...] = ("closed-form",)

    def bind(self, design: Design, scale: Scale, cells: Cells) -> BaselineProblem:
        return BaselineProblem(self, design, scale, cells)


class BaselineProblem(Problem):
    @property
    def storage(self) -> type:
        return np.float64

    def _residuals(self, draws: Draws) -> FloatArray:
        return self.raw.score - self.expected_score(draws, self.raw)

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        draws = self.to_user(draws)
        return draws | {
            "paper_sd": spread(draws["quality"]),
            "bias_sd": spread(draws["bias"]),
            "noise_sd": np.full((1, 1), np.sqrt(np.mean(self._residuals(draws) ** 2))),
        }

    def estimates(self, draws: Draws) -> Estimates:
        quality, raw = draws["quality"][0, 0], self.raw
        noise_sd = np.sqrt(raw.reviewer_mean(self._residuals(draws) ** 2))
        return Estimates(quality, quality, 1 / raw.paper_load[raw.paper], noise_sd)


PLATT_BURGES = Baseline(
    name="platt-burges",
    transform=as_given,
    priors={"ridge": Prior("fixed", (1,))},
    closed_form=lambda problem: ridge(problem.design, problem.model.priors["ridge"].numbers[0]),
)
MEAN_FIELD = Baseline(
    name="mean-field",
    transform=as_given,
    closed_form=lambda problem: mean_field(problem.design),
)
MEAN = Baseline(
    name="mean",
    transform=as_given,
    removes_bias=False,
    closed_form=lambda problem: given_biases(problem.design, np.zeros(problem.raw.n_reviewers)),
)
