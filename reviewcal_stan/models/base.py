"""What every family declares, and what it can do once it is bound to data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..reviews.design import Design
from ..reviews.scale import Cells, Scale
from ..sampling.draws import Block, Draws
from ..sampling.priors import Prior
from ..support.arrays import FloatArray
from ..support.errors import InputError
from .transforms import Transform

PriorNumbers = Mapping[str, str | float | Sequence[float]]


@dataclass(frozen=True, eq=False)
class Point:
    """A point estimate on the model's scale."""

    quality: FloatArray
    bias: FloatArray
    reviewer_precision: FloatArray | None = None
    converged: bool = True


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    """A family of models, as data."""

    name: str
    methods: tuple[str, ...]
    transform: Callable[[FloatArray, Scale], Transform]
    # In the order of the Stan program's parameters block.
    priors: Mapping[str, Prior] = field(default_factory=dict)
    program: str = ""  # the .stan file's stem
    optional: tuple[str, ...] = ()  # parameters that the program can do without, by a data switch
    needs_confidence: bool = False
    removes_bias: bool = True
    closed_form: Callable[[Problem], Point] | None = None
    # A sentence on what the fitted parameters mean, if they need one.
    reading: Callable[[Draws], str] | None = None

    @abstractmethod
    def bind(self, design: Design, scale: Scale, cells: Cells) -> Problem:
        """The model with these reviews, whose scores are in the user's units."""

    @property
    def quickest_method(self) -> str:
        """For the many refits of a comparison or a study."""
        return "gibbs" if "gibbs" in self.methods else self.methods[0]

    def for_confidence(self, known: bool) -> Self:
        """The model for data with or without confidence."""
        if known:
            return self
        if self.needs_confidence:
            raise InputError(
                f'The model "{self.name}" needs each review\'s confidence, and none was read. '
                "Name its column with --confidence, or choose another model."
            )
        return replace(
            self, priors={n: p for n, p in self.priors.items() if n != "confidence_power"}
        )

    def with_priors(self, given: PriorNumbers) -> Self:
        """The model with the user's numbers. `NAME_range` moves the ends of a bounded prior."""
        priors = dict(self.priors)
        bounded = {
            f"{name}_range": name
            for name, prior in priors.items()
            if prior.within and np.isfinite(prior.within).all()
        }
        settable = [name for name, prior in priors.items() if prior.numbers] + list(bounded)
        for name, numbers in given.items():
            if name not in settable:
                raise InputError(
                    f'The model "{self.name}" has no prior "{name}" on this data. '
                    f"It has: {', '.join(settable) or 'none'}."
                )
            if name in bounded:
                low, high = Prior("uniform").with_numbers(name, numbers).numbers
                if low <= 0:
                    raise InputError(f'The ends of "{name}" must be above 0.')
                priors[bounded[name]] = replace(priors[bounded[name]], within=(low, high))
            else:
                priors[name] = priors[name].with_numbers(name, numbers)
        return replace(self, priors=priors)


class Prediction(ABC):
    """What each draw predicts for some reviews, in the user's units; all (draw, review)."""

    mean: FloatArray
    mean_variance: FloatArray | float = 0.0  # of `mean`, where quality was integrated out

    @abstractmethod
    def log_likelihood(self) -> FloatArray:
        """Of the observed scores: a density or a probability, as the problem says."""

    @abstractmethod
    def log_mass(self) -> FloatArray:
        """Of the cells of the observed scores."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> FloatArray: ...


@dataclass(frozen=True, eq=False)
class Estimates:
    """Posterior means that are taken over all draws once, and saved; in the user's units."""

    quality: FloatArray  # (paper,)
    weighted_mean: FloatArray  # (paper,): of the calibrated scores, before any shrinkage
    weight: FloatArray  # (review,): sums to 1 within a paper
    reviewer_noise_sd: FloatArray  # (reviewer,)
    outlier_probability: FloatArray | None = None  # (review,)


@dataclass(frozen=True, eq=False)
class Problem(ABC):
    """A model bound to reviews.

    `raw` has the user's scores and `design` the model's. Samplers give draws on the model's scale,
    `finish` turns them to the user's, and all later steps take those.
    """

    model: Model
    raw: Design
    scale: Scale
    cells: Cells

    @cached_property
    def transform(self) -> Transform:
        return self.model.transform(self.raw.score, self.scale)

    @cached_property
    def design(self) -> Design:
        return self.raw.with_scores(self.transform.to_model(self.raw.score))

    @cached_property
    def median_confidence(self) -> float:
        return float(np.median(self.raw.confidence))

    @property
    def storage(self) -> type:
        """Single precision halves the memory, unless the scores differ only in late digits."""
        return np.float64 if abs(self.scale.low) > 100 * self.scale.span else np.float32

    def to_user(self, draws: Draws) -> Draws:
        """Turn draws to the user's units and direction, in place, since they can be large."""
        unit = self.transform.unit
        carrier = "base_precision" if "base_precision" in draws else "reviewer_precision"
        factors = {"quality": unit, "quality_mean": unit, "bias": unit, carrier: unit**-2}
        factors |= dict.fromkeys(("paper_sd", "bias_sd", "noise_sd"), abs(unit))
        for name in factors.keys() & draws.keys():
            if self.storage is np.float64:
                draws[name] = draws[name].astype(float)
            draws[name] *= factors[name]
            if name in ("quality", "quality_mean"):
                draws[name] += self.transform.offset
        return draws

    def expected_score(self, draws: Draws, reviews: Design) -> FloatArray:
        """Posterior mean quality plus posterior mean bias (Ge et al., eq. 14); (review,)."""
        quality, bias = (draws[n].mean(axis=(0, 1), dtype=float) for n in ("quality", "bias"))
        return quality[reviews.paper] + bias[reviews.reviewer]

    def notes(self, draws: Draws) -> list[str]:
        """What a reader of the summary should know about this model on these data."""
        return [self.model.reading(draws)] if self.model.reading else []

    @abstractmethod
    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        """Add what the sampler left out, and turn all to the user's units."""

    @abstractmethod
    def estimates(self, draws: Draws) -> Estimates: ...


@dataclass(frozen=True, eq=False)
class BayesianProblem(Problem):
    """A problem with a full posterior and a Stan program."""

    prediction_cost: ClassVar[int] = 1  # of leaving a review out, relative to a Gaussian model
    is_density: ClassVar[bool] = True  # False if the likelihood is the probability of a cell

    @property
    def observed(self) -> FloatArray:
        """The scores as the likelihood sees them, in the user's units."""
        return (
            self.raw.score
            if self.is_density
            else self.cells.values[self.cells.index(self.raw.score)]
        )

    def stan_data(self) -> dict[str, Any]:
        design, priors = self.design, self.model.priors
        data: dict[str, Any] = {
            "n_papers": design.n_papers,
            "n_reviewers": design.n_reviewers,
            "n_reviews": len(design),
            "paper": design.paper + 1,
            "reviewer": design.reviewer + 1,
        }
        for name in self.model.optional:
            data[f"has_{name}"] = int(name in priors)
            data[f"{name}_prior"], data[f"{name}_range"] = [], [0.0, np.inf]
        for name, prior in priors.items():
            data[f"{name}_prior"] = [float(number) for number in prior.numbers]
            data[f"{name}_range"] = [float(end) for end in prior.support]
        return data

    @abstractmethod
    def from_stan(self, variables: Draws) -> Draws:
        """The program's parameters as this package's draws, on the model's scale."""

    @abstractmethod
    def predict(self, block: Block, reviews: Design) -> Prediction:
        """For reviews of the fitted papers and reviewers, given each draw's quality."""

    @abstractmethod
    def leave_one_out(self, block: Block, rng: np.random.Generator) -> Prediction:
        """For each fitted review, given the other reviews of its paper."""

    @property
    def can_leave_out(self) -> np.ndarray:
        """Which reviews `leave_one_out` can predict; (review,)."""
        return np.ones(len(self.raw), bool)

    @abstractmethod
    def simulate(self, rng: np.random.Generator) -> tuple[Block, FloatArray]:
        """One draw of the parameters from the prior, and scores from it, on the model's scale."""
