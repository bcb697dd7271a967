"""Prior distributions, as data that Stan, Gibbs and simulation all read."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np

from ..support import FloatArray, InputError

Family = Literal[
    "normal", "lognormal", "gamma", "inverse-gamma", "beta", "uniform", "dirichlet", "fixed", "flat"
]
LARGEST = 1e6
# What each family's numbers are. Those called "mean" or "low" may be any number.
NUMBERS: dict[Family, tuple[str, ...]] = {
    "normal": ("mean", "sd"),
    "lognormal": ("mean", "sd"),
    "gamma": ("shape", "rate"),
    "inverse-gamma": ("shape", "scale"),
    "beta": ("a", "b"),
    "uniform": ("low", "high"),
    "dirichlet": ("concentration",),
    "fixed": ("value",),
    "flat": (),
}


@dataclass(frozen=True)
class Prior:
    family: Family
    numbers: tuple[float, ...] = ()
    within: tuple[float, float] | None = None  # where the distribution is cut

    @cached_property
    def support(self) -> tuple[float, float]:
        if self.within:
            return self.within
        if self.family == "uniform":
            return self.numbers[0], self.numbers[1]
        if self.family == "beta":
            return 0.0, 1.0
        return (-math.inf if self.family in ("normal", "flat") else 0.0), math.inf

    def with_numbers(self, name: str, given: str | float | Sequence[float]) -> Prior:
        """The same family with the user's numbers, checked."""
        meanings = NUMBERS[self.family]
        try:
            parts = given.split(",") if isinstance(given, str) else np.atleast_1d(given).tolist()
            numbers = tuple(map(float, parts))
        except (TypeError, ValueError):
            numbers = ()
        valid = bool(numbers) and len(numbers) == len(meanings)
        if any(n != 0 and not 1 / LARGEST <= abs(n) <= LARGEST for n in numbers):
            raise InputError(
                f'The prior "{name}" takes numbers of a size between {1 / LARGEST:g} and '
                f'{LARGEST:g}, not "{given}".'
            )
        if self.family == "uniform":
            valid, rule = valid and numbers[0] < numbers[1], "low below high"
        else:
            positive = [meaning for meaning in meanings if meaning != "mean"]
            valid = valid and min(numbers[-len(positive) :]) > 0
            rule = f"{' and '.join(positive)} above 0"
        if not valid:
            raise InputError(
                f'The prior "{name}" is {self.family}, and "{given}" does not fit it. '
                f"Give {name}={','.join(meanings).upper()}, with {rule}."
            )
        return replace(self, numbers=numbers)

    def log_density(self, value: float) -> float:
        """Up to a constant."""
        low, high = self.support
        if not low < value < high:
            return -math.inf
        first, second = self.numbers
        match self.family:
            case "normal":
                return -0.5 * ((value - first) / second) ** 2
            case "lognormal":
                return -0.5 * ((math.log(value) - first) / second) ** 2 - math.log(value)
            case "gamma":
                return (first - 1) * math.log(value) - second * value
            case "beta":
                return (first - 1) * math.log(value) + (second - 1) * math.log1p(-value)
            case "uniform":
                return 0.0
        raise TypeError(f"A {self.family} prior is not used for a single Gibbs parameter.")

    def sample(self, rng: np.random.Generator, size: int = 1) -> FloatArray:
        """Draws of shape (size,), by inverting the distribution function between the cuts."""
        if self.family == "dirichlet":
            return rng.dirichlet(np.full(size, self.numbers[0]))
        low, high = self.distribution.cdf(self.support)
        return self.distribution.ppf(rng.uniform(low, high, size))

    @property
    @cache  # noqa: B019  (not on the prior, or workers would import scipy.stats to unpickle it)
    def distribution(self) -> Any:
        """SciPy's, without the cuts; None for a family that is no distribution of one number."""
        from scipy import stats

        build = {
            "normal": stats.norm,
            "lognormal": lambda mean, sd: stats.lognorm(sd, scale=math.exp(mean)),
            "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
            "inverse-gamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
            "beta": stats.beta,
            "uniform": lambda low, high: stats.uniform(low, high - low),
        }.get(self.family)
        return build and build(*self.numbers)

    @property
    def allows_zero(self) -> bool:
        """Whether no value is too small: the prior is highest at 0, or is of a share."""
        highest = (self.family, self.numbers[0]) in (("normal", 0), ("gamma", 1))
        return self.support[0] == 0 and (highest or self.family == "beta")

    @property
    def median(self) -> float:
        return float(self.distribution.ppf(self.distribution.cdf(self.support).mean()))

    def share_below(self, value: float) -> float:
        low, here, high = self.distribution.cdf([self.support[0], value, self.support[1]])
        return float((here - low) / (high - low)) if high > low else 0.5

    def centred_on(self, value: float) -> list[float]:
        """Numbers of the same family and shape with about this median."""
        first, second = self.numbers
        if self.family == "lognormal":
            first = math.log(value)
        elif self.family == "normal" and not self.within:
            first = value
        elif self.family == "uniform":
            first, second = value - (second - first) / 2, value + (second - first) / 2
        elif self.family == "beta":
            second = first * (1 - value) / value
        else:
            ratio = value / self.distribution.ppf(0.75 if self.within else 0.5)
            second *= 1 / ratio if self.family == "gamma" else ratio
        return [float(f"{number:.3g}") for number in (first, second)]

    def unconstrained(self, values: FloatArray) -> FloatArray:
        """Values as Stan's sampler sees them; for a simplex, values that vary about as much."""
        if self.family == "dirichlet":
            return np.diff(np.log(values)) / math.sqrt(2)
        low, high = self.support
        if math.isinf(low):
            return values
        above = np.log(np.maximum(values - low, 1e-300))
        return above if math.isinf(high) else above - np.log(np.maximum(high - values, 1e-300))

    def record(self) -> dict[str, object]:
        """For summary.json, where an infinite end is null."""
        record: dict[str, object] = {"family": self.family, "numbers": list(self.numbers)}
        if self.within:
            record["within"] = [end if math.isfinite(end) else None for end in self.within]
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Prior:
        prior = cls(record["family"], tuple(record["numbers"]))
        if "within" not in record:
            return prior
        low, high = record["within"]
        return replace(prior, within=(low, math.inf if high is None else high))


def half_normal(sd: float) -> Prior:
    return Prior("normal", (0, sd), within=(0, math.inf))
