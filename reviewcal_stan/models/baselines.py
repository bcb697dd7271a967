"""Point estimates with no noise model: Platt-Burges, mean-field and the plain mean."""

from dataclasses import replace

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ..reviews import Design
from ..sampling.draws import Draws, as_draws, spread
from ..sampling.parameters import Parameter, Units
from ..sampling.priors import Prior
from ..support import FloatArray
from .base import BoundModel, Estimates, Model
from .transforms import as_given

UNSETTLED = "the updates had not settled"


def unbiased_mean(design: Design, bias: FloatArray) -> FloatArray:
    return design.paper_mean(design.score - bias[design.reviewer])


def ridge(design: Design, penalty: float) -> tuple[FloatArray, bool]:
    """The biases that minimise Ge et al.'s eq. 2, by conjugate gradients, and whether they do."""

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


MEAN_FIELD = Model(
    name="mean-field", binds_to=BoundBaseline, methods=("closed-form",), transform=as_given
)
MEAN = replace(MEAN_FIELD, name="mean", removes_bias=False, assumes_random_deal=False)
PLATT_BURGES = replace(
    MEAN_FIELD,
    name="platt-burges",
    assumes_random_deal=False,
    parameters=(Parameter("ridge", Units.NONE, Prior("fixed", (1,))),),
)
