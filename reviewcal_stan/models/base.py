"""What every family declares, and what it can do once it is bound to data."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from ..reviews import Cells, Design, Scale, stan_name
from ..sampling.draws import Block, Draws, blocks, shape_of
from ..sampling.parameters import COMMON, QUALITY, Parameter, Transform, Units
from ..sampling.priors import Prior
from ..sampling.programs import source_of
from ..sampling.target import Chain
from ..support import FloatArray, InputError, IntArray, Notice, stop
from . import notices

POINT_METHODS = ("map", "closed-form")
PriorNumbers = Mapping[str, str | float | Sequence[float]]


# Dropped from a model where the reviews have no confidence.
CONFIDENCE_POWER = Parameter("confidence_power", Units.NONE, Prior("normal", (0, 0.5)))


@dataclass(frozen=True, kw_only=True)
class Model:
    """A family of models, as data."""

    name: str
    binds_to: type[BoundModel]
    methods: tuple[str, ...]
    transform: Callable[[FloatArray, Scale], Transform]
    parameters: tuple[Parameter, ...] = ()
    program: str = ""  # the stem of its fast Stan program
    plain: str = ""  # and of its plain one
    map_program: str = ""  # if the optimiser needs another
    optional: tuple[str, ...] = ()  # parameters that the program can do without, by a data switch
    removable: tuple[str, ...] = ()  # spreads that a user may set to 0
    cost: int = 1  # of sampling, relative to a Gaussian model
    ranked_by: str = QUALITY.name
    needs_confidence: bool = False
    removes_bias: bool = True
    assumes_random_assignment: bool = True  # whether it takes a strong pile for a generous reviewer
    stretches: bool = False  # whether the move called weighting only evens out reviewers' spreads
    takes_history: bool = False
    stays_on_scale: bool = False  # whether its qualities are shown cut off at the scale's ends
    is_own: bool = False  # a user's: it may read covariates, and know its reviewers apart
    reading: Callable[[Draws], Notice] | None = None  # what the fitted parameters mean

    def bind(self, design: Design, scale: Scale, cells: Cells) -> BoundModel:
        """The model with these reviews, whose scores are in the user's units."""
        return self.binds_to(self, design, scale, cells)

    @cached_property
    def variables(self) -> dict[str, Parameter]:
        """All that its draws may hold."""
        return {p.name: p for p in (*COMMON, *self.parameters)}

    @cached_property
    def priors(self) -> dict[str, Prior]:
        return {p.name: p.prior for p in self.parameters if p.prior}

    def program_for(self, method: str) -> Path:
        return source_of((method == "map" and self.map_program) or self.program)

    def under(self, priors: Mapping[str, Prior]) -> Self:
        """The model with these priors, less the parameters whose prior is left out."""
        kept = (p for p in self.parameters if not p.prior or p.name in priors)
        return replace(self, parameters=tuple(replace(p, prior=priors.get(p.name)) for p in kept))

    @property
    def quickest_method(self) -> str:
        """For the many refits of a comparison or a study."""
        return "gibbs" if "gibbs" in self.methods else self.methods[0]

    def for_confidence(self, known: bool) -> Self:
        """The model for data with or without confidence."""
        if known:
            return self
        if self.needs_confidence:
            raise stop(
                "The model {name!q} needs each review's confidence, and none was read. Name its "
                "column with {--confidence}, or choose another model.",
                name=self.name,
            )
        return self.under({n: p for n, p in self.priors.items() if n != CONFIDENCE_POWER.name})

    def check_covariates(self, covariates: Sequence[str]) -> list[Notice]:
        """Fail if it needs others, and say which of these it leaves unused."""
        return [
            notices.UNUSED_COVARIATE(model=self.name, name=name, variable=stan_name(name))
            for name in covariates
        ]

    def with_priors(self, given: PriorNumbers) -> Self:
        """The model with the user's numbers. `NAME_range` moves the ends of a bounded prior, and a
        lone 0 takes out a removable spread."""
        if not isinstance(given, Mapping):
            raise InputError(
                f'A prior is given by name, as in {{"bias_sd": (0, 1)}}; not {given!r}.'
            )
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
                    f"It has: {', '.join(settable) or 'none that can be set from outside'}."
                )
            if name in self.removable and is_zero(numbers):
                del priors[name]
            elif name in bounded:
                low, high = Prior("uniform").with_numbers(name, numbers).numbers
                if low <= 0:
                    raise InputError(f'The ends of "{name}" must be above 0.')
                priors[bounded[name]] = replace(priors[bounded[name]], within=(low, high))
            else:
                priors[name] = priors[name].with_numbers(name, numbers)
        return self.under(priors)


def is_zero(numbers: str | float | Sequence[float]) -> bool:
    words = numbers.split(",") if isinstance(numbers, str) else map(str, np.ravel(numbers))
    return all(re.fullmatch(r"0+(\.0*)?", word.strip()) for word in words)


def plain_data(design: Design) -> dict[str, Any]:
    """The data block that the programs in stan/ share, and any covariates."""
    covariates = {  # Stan takes whole numbers for a vector or for an array of int
        stan_name(name): values if (values % 1).any() else values.astype(int)
        for name, values in design.covariates.items()
    }
    return covariates | {
        "n_papers": design.n_papers,
        "n_reviewers": design.n_reviewers,
        "n_reviews": len(design),
        "paper": design.paper + 1,
        "reviewer": design.reviewer + 1,
        "score": design.score,
        "confidence": design.confidence,
    }


class Prediction(ABC):
    """What each draw predicts for some reviews, in the user's units; all (draw, review)."""

    mean: FloatArray
    mean_variance: FloatArray | float = 0.0  # of `mean`, where quality was integrated out
    stand_in: FloatArray | None = None  # for importance sampling, in place of the likelihood

    @abstractmethod
    def log_likelihood(self) -> FloatArray:
        """Of the observed scores: a density or a probability, as the model says."""

    @abstractmethod
    def log_mass(self) -> FloatArray:
        """Of the cells of the observed scores."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> FloatArray: ...


@dataclass(frozen=True, eq=False)
class Estimates:
    """Posterior means that are taken over all draws once, and saved; in the user's units."""

    quality: Annotated[FloatArray, "paper"]
    weighted_mean: Annotated[FloatArray, "paper"]  # of the calibrated scores, before any shrinkage
    weight: Annotated[FloatArray, "review"]  # sums to 1 within a paper
    reviewer_noise_sd: Annotated[FloatArray, "reviewer"]
    outlier_probability: Annotated[FloatArray | None, "review"] = None
    panel: Annotated[IntArray | None, "reviewer"] = None  # no mean, but as the fit found them


@dataclass(frozen=True, eq=False)
class BoundModel(ABC):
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

    @property
    def prior_transform(self) -> Transform:
        """To the scale on which the priors are stated."""
        return self.transform

    @cached_property
    def design(self) -> Design:
        return self.raw.with_scores(self.transform.to_model(self.raw.score))

    @property
    def priors(self) -> dict[str, Prior]:
        return self.model.priors

    @property
    def storage(self) -> type:
        """Single precision halves the memory, unless the scores differ only in late digits."""
        return np.float64 if abs(self.scale.low) > 100 * self.scale.span else np.float32

    def to_user(self, draws: Draws) -> Draws:
        """Turn draws to the user's units and direction, in place."""
        for name in draws:
            if self.storage is np.float64:
                draws[name] = draws[name].astype(float)
            self.model.variables[name].to_user(draws[name], self.transform)
        return draws

    def for_method(self, method: str) -> tuple[BoundModel, tuple[Notice, ...]]:
        """What can be fitted to these reviews in this way, and why, if that is something else."""
        return self, ()

    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        """One draw on the model's scale, and why not if it did not converge."""
        raise NotImplementedError

    def share_kept(self, draws: Draws) -> FloatArray:
        """How much of a shift in a paper's scores survives shrinkage; (paper,)."""
        paper, noise = (float(draws[name].mean()) ** 2 for name in ("paper_sd", "noise_sd"))
        return paper / (paper + noise / self.raw.paper_load)

    def expected_score(self, draws: Draws, reviews: Design) -> FloatArray:
        """Posterior mean quality plus posterior mean bias (Ge et al., eq. 14); (review,)."""
        quality, bias = (draws[n].mean(axis=(0, 1), dtype=float) for n in ("quality", "bias"))
        return quality[reviews.paper] + bias[reviews.reviewer]

    def dimensions(self, name: str, values: FloatArray) -> tuple[str, ...]:
        """Of a variable's draws, after chain and draw."""
        return (self.model.variables[name].dimension,)[: values.ndim - 2]

    def expecting(self, reviews: Design) -> Self:
        """The model, told before it is fitted which held-out reviews it must predict."""
        return self

    def can_replicate(self, draws: Draws) -> bool:
        """Whether new scores can be drawn."""
        return False

    def gaps(self, draws: Draws) -> list[Notice]:
        """What cannot be given for lack of a variable."""
        return []

    def remarks(self, draws: Draws) -> list[Notice]:
        """What a reader of the summary should know about this model on these data."""
        return [self.model.reading(draws)] if self.model.reading else []

    @abstractmethod
    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        """Add what the sampler left out, and turn all to the user's units."""

    @abstractmethod
    def estimates(self, draws: Draws) -> Estimates: ...


@dataclass(frozen=True, eq=False)
class BoundBayesian(BoundModel):
    """A bound model with a full posterior and a Stan program."""

    prediction_cost: ClassVar[int] = 1  # of leaving a review out, relative to a Gaussian model

    @property
    def first(self) -> BoundBayesian:
        """The stage that the samplers run. Most models have no other."""
        return self

    def observed(self, draws: Draws) -> FloatArray:
        """The scores as the likelihood sees them, in the user's units."""
        score = self.raw.score
        return score if self.is_density(draws) else self.cells.values[self.cells.index(score)]

    @property
    def program(self) -> Path:
        return self.model.program_for("nuts")

    def chain(self, rng: np.random.Generator) -> Chain:
        """A Gibbs chain at a scattered start, for a model whose methods include "gibbs"."""
        raise NotImplementedError

    def pilot(self, seed: np.random.SeedSequence, chains: int) -> tuple[BoundBayesian, Draws]:
        """The model as NUTS should run it, and any rough draws of its program's parameters.

        Each chain starts at its last draw. Several draws a chain also give the metric.
        """
        return self, {}

    def later_data(self) -> dict[str, Any] | None:
        """Other data on which NUTS should run the generated quantities, as "later NAME"."""
        return None

    def can_replicate(self, draws: Draws) -> bool:
        return shape_of(draws) != (1, 1)

    def has_likelihood(self, draws: Draws) -> bool:
        return shape_of(draws) != (1, 1)

    def is_density(self, draws: Draws) -> bool:
        """False if the likelihood is the probability of a cell."""
        return True

    def log_prior(self, draws: Draws) -> Draws:
        """For each parameter with a prior of its own, summed over its items; (chain, draw)."""
        densities = {}
        for name, prior in self.priors.items():
            if name in draws and prior.distribution:
                values = self.model.variables[name].to_model(draws[name], self.transform)
                densities[name] = np.atleast_3d(prior.distribution.logpdf(values)).sum(axis=-1)
        return densities

    def stan_data(self) -> dict[str, Any]:
        data, priors = plain_data(self.design), self.priors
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

    def left_out(
        self, draws: Draws, rng: np.random.Generator, by_mass: bool = False
    ) -> Iterator[Prediction]:
        """`leave_one_out` for all the draws, a block at a time. `by_mass` is for any stand-in."""
        parts = blocks(draws, len(self.raw) * self.prediction_cost)
        return (self.leave_one_out(block, rng) for block in parts)

    @property
    def can_leave_out(self) -> np.ndarray:
        """Which reviews `leave_one_out` can predict; (review,)."""
        return np.ones(len(self.raw), bool)

    @abstractmethod
    def simulate(self, rng: np.random.Generator) -> tuple[Block, FloatArray]:
        """One draw of the parameters from the prior, and scores from it, in the user's units."""
