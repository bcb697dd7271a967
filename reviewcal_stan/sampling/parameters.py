"""A parameter: its name, its dimension, how it follows the scores' units, and its prior."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum

from ..support import FloatArray
from .priors import Prior


@dataclass(frozen=True)
class Transform:
    """user's score = offset + unit * model's score; `unit` is negative when lower is better."""

    offset: float
    unit: float

    def to_model(self, scores: FloatArray) -> FloatArray:
        return (scores - self.offset) / self.unit


class Units(Enum):
    """The power of the scores' unit, and whether their direction and their origin count too."""

    NONE = 0, False, False
    SCORE = 1, True, True
    DIFFERENCE = 1, True, False
    SPREAD = 1, False, False
    INVERSE_SPREAD = -1, False, False
    PRECISION = -2, False, False


@dataclass(frozen=True)
class Parameter:
    name: str
    units: Units
    prior: Prior | None = None  # None if it is derived, or its prior is set by other parameters
    dimension: str = ""  # such as "paper"; empty for a single number

    def with_prior(self, prior: Prior) -> Parameter:
        return replace(self, prior=prior)

    def to_model(self, values: FloatArray, transform: Transform) -> FloatArray:
        power, directed, located = self.units.value
        unit = transform.unit if directed else abs(transform.unit)
        return (values.astype(float) - located * transform.offset) / unit**power

    def to_user(self, values: FloatArray, transform: Transform) -> None:
        """Turn draws on the model's scale to the user's, in place, since they can be large."""
        power, directed, located = self.units.value
        if power:
            values *= (transform.unit if directed else abs(transform.unit)) ** power
        if located:
            values += transform.offset


# What every fit has, whatever its model.
QUALITY = Parameter("quality", Units.SCORE, dimension="paper")
BIAS = Parameter("bias", Units.DIFFERENCE, dimension="reviewer")
PAPER_SD, BIAS_SD = Parameter("paper_sd", Units.SPREAD), Parameter("bias_sd", Units.SPREAD)
COMMON = (QUALITY, BIAS, PAPER_SD, BIAS_SD, Parameter("noise_sd", Units.SPREAD))
