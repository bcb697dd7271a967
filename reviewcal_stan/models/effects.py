"""Normal effects of papers or reviewers, as every Gibbs sweep meets them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..reviews import Design
from ..sampling.slicing import Slicer
from ..support import FloatArray, IntArray

# Effects with the same total precision share their terms. So few are summed faster without NumPy.
FEW_LEVELS = 30
# Enough to cancel the usual autocorrelation of the effects. More would slow their variances.
LEAN = 0.25


def total(values: FloatArray) -> float:
    """`ndarray.sum` spends as long on its arguments as on a thousand numbers."""
    return float(np.add.reduce(values))


def inner(first: FloatArray, second: FloatArray) -> float:
    """A dot product. BLAS splits a long one between cores, which would change its rounding."""
    return float(first.dot(second) if len(first) < 5000 else np.einsum("i,i", first, second))


class Effects:
    """What the reviews say of the papers' or the reviewers' effects, given the other side's."""

    def __init__(self, owner: IntArray, size: int) -> None:
        self.owner, self.size = owner, size

    def weigh(self, weight: FloatArray, for_good: bool = False) -> None:
        """Take each review's precision, less the base precision."""
        self.weight = None if for_good and (weight == 1).all() else weight
        self.total = np.bincount(self.owner, weight, self.size)
        self.inverse_total = 1 / np.maximum(self.total, 1e-100)
        self.level: IntArray | None = None
        self.each_total: FloatArray | float = self.total  # a plain number if all are alike
        if for_good:
            levels, level, count = np.unique(
                self.inverse_total, return_inverse=True, return_counts=True
            )
            if len(levels) <= FEW_LEVELS:
                self.level, self.levels, self.counts = level, levels.tolist(), count.tolist()
            if len(levels) == 1:
                self.each_total = float(self.total[0])

    def observe(self, surplus: FloatArray) -> None:
        """Take each score less the other side's effect and this side's prior mean."""
        weighted = surplus if self.weight is None else self.weight * surplus
        self.pull: FloatArray = np.bincount(self.owner, weighted, self.size)
        mean = self.pull * self.inverse_total
        self.within = max(inner(weighted, surplus) - inner(mean, self.pull), 0.0)
        self.known: dict[float, tuple[float, float]] = {}
        if self.level is None:
            self.square = mean * mean
        elif len(self.levels) == 1:
            self.shared = [(self.levels[0], self.size, inner(mean, mean))]
        else:
            squares = np.bincount(self.level, mean * mean).tolist()
            self.shared = list(zip(self.levels, self.counts, squares, strict=True))

    def summarise(self, total: FloatArray, mean: FloatArray, within: float) -> None:
        """In place of `weigh` and `observe`: each effect's weight and mean surplus, and the
        weighted squares about those means."""
        self.total = self.each_total = total
        self.inverse_total, self.pull, self.square = 1 / total, total * mean, mean * mean
        self.within, self.level, self.known = within, None, {}

    def terms(self, ratio: float) -> tuple[float, float]:
        """The log determinant and the quadratic form of the scores, with the effects integrated
        out. `ratio` is the effects' variance times the base precision."""
        if ratio not in self.known:
            if self.level is None:
                variance = self.inverse_total + ratio
                between = total(self.square / variance)
                determinant = total(np.log(variance))
            else:
                between = determinant = 0.0
                for inverse_total, count, square in self.shared:
                    between += square / (inverse_total + ratio)
                    determinant += count * math.log(inverse_total + ratio)
            self.known[ratio] = determinant, self.within + between
        return self.known[ratio]

    def log_marginal(self, variance: float) -> float:
        """Log density of the scores up to a constant, where the base precision is 1."""
        return -sum(self.terms(variance)) / 2

    def step_ratio(
        self, slicer: Slicer, move: str, log_density: Callable[[float], float], ratio: float
    ) -> float:
        """The next variance ratio, given the log density of its logarithm as a function of itself.

        Its posterior is nearest to normal as a square root where the data say little of each
        effect, and as a logarithm where they say much. It moves on a scale that is each in turn.
        """
        load = len(self.owner) / self.size

        def on_that_scale(at: float) -> float:
            if not 0 < at < 100:
                return -math.inf
            return log_density(math.sinh(at) ** 2 / load) - math.log(math.tanh(at))

        start = math.asinh(math.sqrt(ratio * load))
        return math.sinh(slicer.step(move, on_that_scale, start)) ** 2 / load

    def recall(self, effects: FloatArray, prior_precision: float, base: float) -> None:
        """Take the current effects, less their prior mean, before any scale moves.

        Their distances from their conditional means, in standard deviations, are independent of
        all else, and so stay standard normal while the scales move with the effects integrated out.
        """
        precision = self.each_total + prior_precision / base
        self.distance = effects * precision
        self.distance -= self.pull
        self.distance *= (base / precision) ** 0.5

    def draw(self, prior_precision: float, base: float, rng: np.random.Generator) -> FloatArray:
        """The effects, less their prior mean, leaning away from where they were (Adler 1981)."""
        variance = 1 / (self.each_total + prior_precision / base)
        effects = rng.standard_normal(self.size)
        effects -= self.distance * (LEAN / math.sqrt(1 - LEAN**2))
        effects *= (variance * ((1 - LEAN**2) / base)) ** 0.5
        effects += self.pull * variance
        return effects


class Components:
    """Sums over the papers or the reviewers of each component; plain numbers if there is one."""

    def __init__(self, component: IntArray, count: int) -> None:
        self.component = component
        self.count = count if count > 1 else None
        self.sizes = self.sums(np.ones(len(component)))

    def sums(self, values: FloatArray) -> Any:
        return np.bincount(self.component, values, self.count) if self.count else total(values)

    def spread(self, by_component: Any) -> Any:
        return by_component.take(self.component) if self.count else by_component


class ComponentShift:
    """An exact move of each component's qualities up and its biases down, which no score sees."""

    def __init__(self, design: Design, rng: np.random.Generator) -> None:
        count = int(design.components[1].max()) + 1  # every component has a reviewer
        self.papers, self.reviewers = (Components(each, count) for each in design.components)
        self.rng = rng

    def __call__(
        self, quality: FloatArray, mean: float, precision: float, bias: FloatArray, bias_sd: float
    ) -> None:
        """In place. `mean` and `precision` are the prior of the qualities."""
        papers, reviewers = self.papers, self.reviewers
        excess = papers.sums(quality) - mean * papers.sizes
        pull = reviewers.sums(bias) / bias_sd**2 - excess * precision
        precision = papers.sizes * precision + reviewers.sizes / bias_sd**2
        shift = (pull + self.rng.standard_normal(papers.count) * precision**0.5) / precision
        quality += papers.spread(shift)
        bias -= reviewers.spread(shift)
