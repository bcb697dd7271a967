"""`Posterior`: the reviews, the draws, the estimates and the provenance of one fit."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..models import MODELS
from ..models.base import POINT_METHODS, BoundModel, Estimates, Model
from ..models.own import recorded
from ..reviews.table import Reviews
from ..sampling.draws import Draws
from ..sampling.parameters import BIAS
from ..support import Edge, FloatArray, IntArray, Notice, text
from ..support.notices import NOT_CONVERGED, checks, details, sentences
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
        name = self.provenance.model  # never a path to follow: a saved fit runs nothing
        priors = self.provenance.priors
        return (MODELS[name] if name in MODELS else recorded(name, bool(priors))).under(priors)

    @cached_property
    def bound(self) -> BoundModel:
        return self.model.bind(self.reviews.design, self.reviews.scale, self.reviews.cells)

    @cached_property
    def twins(self) -> IntArray:
        """A label a paper, shared by those whose estimates differ by Monte Carlo error alone."""
        if self.model.is_own:
            return self.reviews.design.twins
        labels = self.reviews.joint_design.counterparts[: self.reviews.n_papers]
        return np.unique(labels, return_inverse=True)[1]

    def on_scale(self, quality: ArrayLike) -> FloatArray:
        """As it is shown. Ranks and chances go by the qualities themselves."""
        return np.clip(quality, *self.provenance.ends)

    @property
    def knows_bias(self) -> bool:
        """False for a user's model that returns none."""
        return BIAS.name in self.draws

    @property
    def is_point(self) -> bool:
        return self.provenance.method in POINT_METHODS

    @cached_property
    def unconverged(self) -> list[Notice]:
        if not self.provenance.problems:
            return []
        remedy = text("Try {--draws:{draws}}.", draws=max(4 * self.provenance.draws, 1000))
        if self.is_point or self.provenance.method == "external":
            remedy = text("Try another method or model.")
        return [NOT_CONVERGED(cause="; ".join(self.provenance.problems), remedy=remedy)]

    @property
    def failure(self) -> str:
        """Why the numbers cannot be trusted; empty if the fit converged."""
        return "".join(sentences(self.unconverged, Edge.PAGE))

    @property
    def notices(self) -> list[Notice]:
        return [*self.unconverged, *self.reviews.source.notices, *self.provenance.notices]

    def summary(self) -> dict[str, Any]:
        """What summary.json holds. It names no reviewer."""
        record, reviews = self.provenance.as_json(), self.reviews
        settings = ("model", "method", "seed", "chains", "draws")
        scales = ("paper_sd", "bias_sd", "noise_sd")
        means = {name: float(v.mean()) for name, v in self.draws.items() if v.ndim == 2}
        means = {name: mean for name, mean in means.items() if math.isfinite(mean)}
        return {
            "n_papers": reviews.n_papers,
            "n_reviewers": reviews.n_reviewers,
            "n_reviews": reviews.n_reviews,
            **{name: record[name] for name in settings},
            **{name: means.get(name) for name in scales},
            "converged": not self.failure,
            "sampling_seconds": record["sampling_seconds"],
            "diagnostics": record["diagnostics"],
            "parameters": means,
            "bias_check": record["bias_check"],
            "piles_differ": record["piles_differ"],
            "warnings": sentences(checks(self.notices), Edge.TERMINAL),
            "notes": sentences(details(self.notices), Edge.TERMINAL),
            "read": reviews.describe(),
            "scale": asdict(reviews.scale),
            "grades": dict(reviews.source.grades),
            "priors": record["priors"],
            "versions": record["versions"],
            "input_sha256": reviews.sha256,
        }
