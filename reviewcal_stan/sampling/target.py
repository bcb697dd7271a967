"""What the samplers ask of a model, and what they hand back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..reviews import Design
from ..support import FloatArray, Notice
from .diagnostics import Diagnosis
from .draws import Draws
from .priors import Prior


class Chain(Protocol):
    """The state of one Gibbs chain."""

    def sweep(self, adapting: bool) -> None: ...

    def state(self) -> Mapping[str, float | FloatArray]: ...


class Target(Protocol):
    """A model with its data. `models.base.BoundBayesian` says what each member does."""

    @property
    def raw(self) -> Design: ...
    @property
    def program(self) -> Path: ...
    @property
    def priors(self) -> Mapping[str, Prior]: ...
    def stan_data(self) -> dict[str, Any]: ...
    def later_data(self) -> dict[str, Any] | None: ...
    def from_stan(self, variables: Draws) -> Draws: ...
    def pilot(self, seed: np.random.SeedSequence, chains: int) -> tuple[Target, Draws]: ...
    def chain(self, rng: np.random.Generator) -> Chain: ...
    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws: ...


@dataclass(frozen=True, eq=False)
class Run:
    draws: Draws  # a point estimate is one chain of one draw
    sampler_stats: Draws = field(default_factory=dict)
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    seconds: float = 0.0  # all attempts, with warm-up and reading; no compiling or diagnostics
    notices: tuple[Notice, ...] = ()
