"""Point estimates with no noise model: Platt-Burges, mean-field, z-scores and the plain mean."""

from dataclasses import replace

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ..reviews import Design
from ..sampling.draws import Draws, as_draws, spread
from ..sampling.parameters import Parameter, Units
from ..sampling.priors import Prior
from ..support import FloatArray, Notice
from . import notices
from .base import BoundModel, Estimates, Model
from .transforms import as_given

UNSETTLED = "the updates had not settled"


def unbiased_mean(design: Design, bias: FloatArray) -> FloatArray:
    return design.paper_mean(design.score - bias[design.reviewer])


def ridge(design: Design, penalty: float) -> tuple[FloatArray, bool]:
    """The biases that minimise Ge et al.'s eq. 2, by conjugate gradients, and whether they do."""
    load = design.paper_load

    def surplus(values: FloatArray) -> FloatArray:
        return design.by_reviewer(values - (design.by_paper(values) / load)[design.paper])

    shape = (design.n_reviewers, design.n_reviewers)
    diagonal = penalty + design.by_reviewer(1 - 1 / load[design.paper])
    bias, failed = cg(
        LinearOperator(shape, lambda b: surplus(b[design.reviewer]) + penalty * b, dtype=float),
        surplus(design.score),
        M=LinearOperator(shape, lambda values: values / diagonal, dtype=float),
        rtol=1e-11,
        atol=1e-12 * float(np.abs(design.score).max()),
    )
    return bias, not failed


class BoundBaseline(BoundModel):
    @property
    def storage(self) -> type:
        return np.float64

    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        design, settled = self.design, True
        if penalty := self.priors.get("ridge"):
            bias, settled = ridge(design, penalty.numbers[0])
        elif self.model.removes_bias:  # Jensen's eqs. 21 to 23
            bias = design.reviewer_mean(design.score - design.score.mean())
        else:
            bias = np.zeros(design.n_reviewers)
        point = as_draws(quality=unbiased_mean(design, bias), bias=bias)
        return point, "" if settled else UNSETTLED

    def share_kept(self, draws: Draws) -> FloatArray:
        return np.ones(self.raw.n_papers)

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


def habits(design: Design) -> tuple[FloatArray, FloatArray]:
    """Each reviewer's mean and standard deviation; all scores' where there are too few for one."""
    load = design.reviewer_load
    mean = np.where(load, design.reviewer_mean(design.score), design.score.mean())
    squares = design.by_reviewer((design.score - mean[design.reviewer]) ** 2)
    sd = np.sqrt(squares / np.maximum(load - 1, 1))
    sd[sd < 1e-9 * np.abs(design.score).max()] = 0
    return mean, np.where(load > 1, sd, design.score.std(ddof=1))


class BoundZScore(BoundBaseline):
    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        design, (mean, sd) = self.design, habits(self.design)
        z = (design.score - mean[design.reviewer]) / np.where(sd, sd, np.inf)[design.reviewer]
        centre, unit = design.score.mean(), design.score.std(ddof=1)
        return as_draws(quality=centre + unit * design.paper_mean(z), bias=mean - centre), ""

    def expected_score(self, draws: Draws, reviews: Design) -> FloatArray:
        (mean, sd), score = habits(self.raw), self.raw.score
        z = (draws["quality"][0, 0] - score.mean()) / (score.std(ddof=1) or 1)
        return mean[reviews.reviewer] + sd[reviews.reviewer] * z[reviews.paper]

    def remarks(self, draws: Draws) -> list[Notice]:
        silent = int(np.sum((self.raw.reviewer_load == 1) | (habits(self.raw)[1] == 0)))
        return [notices.NO_Z_SCORE(count=silent)] if silent else []


MEAN_FIELD = Model(
    name="mean-field", binds_to=BoundBaseline, methods=("closed-form",), transform=as_given
)
Z_SCORE = replace(MEAN_FIELD, name="z-score", binds_to=BoundZScore, stretches=True)
MEAN = replace(MEAN_FIELD, name="mean", removes_bias=False, assumes_random_assignment=False)
PLATT_BURGES = replace(
    MEAN_FIELD,
    name="platt-burges",
    assumes_random_assignment=False,
    parameters=(Parameter("ridge", Units.NONE, Prior("fixed", (1,))),),
)
