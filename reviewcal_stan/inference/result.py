"""What a sampler or an optimiser hands back."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..sampling.draws import Draws


@dataclass(frozen=True, eq=False)
class Run:
    draws: Draws  # on the model's scale; a point estimate is one chain of one draw
    sampler_stats: Draws = field(default_factory=dict)
    failure: str = ""  # why an optimiser did not converge
