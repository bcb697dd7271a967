"""`Posterior`: the reviews, the draws, the estimates and the provenance of one fit."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from ..models import model_named
from ..models.base import POINT_METHODS, BoundModel, Estimates, Model
from ..reviews import Reviews
from ..sampling.draws import Draws
from .provenance import Provenance


@dataclass(eq=False, repr=False)
class Posterior:
    """Everything is in the units and direction of the scores."""

    reviews: Reviews
    draws: Draws
    sampler_stats: Draws
    estimates: Estimates
    provenance: Provenance

    @cached_property
    def model(self) -> Model:
        return model_named(self.provenance.model).under(self.provenance.priors)

    @cached_property
    def bound(self) -> BoundModel:
        return self.model.bind(self.reviews.design, self.reviews.scale, self.reviews.cells)

    @property
    def is_point(self) -> bool:
        return self.provenance.method in POINT_METHODS

    @property
    def failure(self) -> str:
        """Why the numbers cannot be trusted; empty if the fit converged."""
        if not self.provenance.problems:
            return ""
        return (
            f"NOT CONVERGED: {'; '.join(self.provenance.problems)}. Do not rely on these numbers."
        )

    def summary(self) -> dict[str, Any]:
        """What summary.json holds. It names no reviewer."""
        record, reviews = self.provenance.as_json(), self.reviews
        settings = ("model", "method", "seed", "chains", "draws")
        scales = ("paper_sd", "bias_sd", "noise_sd")
        return {
            "n_papers": reviews.n_papers,
            "n_reviewers": reviews.n_reviewers,
            "n_reviews": reviews.n_reviews,
            **{name: record[name] for name in settings},
            **{name: float(self.draws[name].mean()) for name in scales},
            "converged": not self.failure,
            "sampling_seconds": record["sampling_seconds"],
            "diagnostics": record["diagnostics"],
            "parameters": {n: float(v.mean()) for n, v in self.draws.items() if v.ndim == 2},
            "bias_check": record["bias_check"],
            "piles_differ": record["piles_differ"],
            "warnings": [*filter(None, [self.failure]), *record["warnings"]],
            "notes": record["notes"],
            "read": reviews.describe(),
            "scale": asdict(reviews.scale),
            "grades": dict(reviews.source.grades),
            "priors": record["priors"],
            "versions": record["versions"],
            "input_sha256": reviews.sha256,
        }
