"""The robust ordinal model; stan/ordinal.stan gives its equations.

The model is symmetric, so `finish` mirrors the latent scale where lower is better, and all later
steps work in the user's direction.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import ndtr, ndtri, softmax

from ...reviews import Design
from ...sampling import gibbs
from ...sampling.draws import (
    Block,
    Draws,
    averaged,
    blocks,
    computed,
    mean_over_draws,
    shape_of,
    spread,
    thinned,
)
from ...support import FloatArray, IntArray, Notice
from .. import notices
from ..base import BoundBayesian, Estimates
from .prediction import CellPrediction, expected_score
from .sweep import OrdinalChain

# A paper's latent quality is integrated over the points of this spacing that pass through its
# drawn value. That is an exact conditional at any spacing, unlike a fixed grid.
SPACING = 0.25
LATTICE = SPACING * np.arange(-20, 20)
# A paper may be two-peaked if at least this share of its reviews are expected to be outliers.
SUSPECT_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class BoundOrdinal(BoundBayesian):
    prediction_cost = 15

    def is_density(self, draws: Draws) -> bool:
        return False

    @property
    def scalars(self) -> list[str]:
        return [p.name for p in self.model.parameters if not p.dimension]

    @cached_property
    def _rising_cell(self) -> IntArray:
        """Each review's cell, counted from the worst."""
        cell = self.cells.index(self.raw.score)
        return len(self.cells) - 1 - cell if self.scale.lower_is_better else cell

    def stan_data(self) -> dict[str, Any]:
        return super().stan_data() | {
            "n_cells": len(self.cells),
            "cell": self._rising_cell + 1,
            "confidence": self.raw.confidence / self.raw.median_confidence,
        }

    def chain(self, rng: np.random.Generator) -> OrdinalChain:
        return OrdinalChain(self.raw, self._rising_cell, len(self.cells), self.priors, rng)

    def pilot(self, seed: np.random.SeedSequence, chains: int) -> tuple[Self, Draws]:
        draws = gibbs.sample(self, seed, chains=chains, draws=100, warmup=50).draws
        bias_sd, noise_sd = (draws[n][..., None] for n in ("latent_bias_sd", "latent_noise_sd"))
        below = ndtr(draws["threshold"] / np.sqrt(1 + bias_sd**2 + noise_sd**2))
        share = np.diff(below, prepend=0, append=1) + 1e-6
        return self, {name: draws[name] for name in (*self.scalars, "latent_quality")} | {
            "bias_z": draws["latent_bias"] / bias_sd,
            "noise_z": np.log(draws["latent_noise"] / noise_sd) / draws["noise_spread"][..., None],
            "cell_share": share / share.sum(axis=-1, keepdims=True),
        }

    def from_stan(self, variables: Draws) -> Draws:
        draws = {name: variables[name].reshape(shape_of(variables)) for name in self.scalars}
        bias = draws["latent_bias_sd"][..., None] * variables["bias_z"]
        noise = np.exp(draws["noise_spread"][..., None] * variables["noise_z"])
        return draws | {
            "latent_quality": variables["latent_quality"].astype(np.float32),
            "latent_bias": bias.astype(np.float32),
            "latent_noise": (draws["latent_noise_sd"][..., None] * noise).astype(np.float32),
            "threshold": variables["threshold"],
        }

    def predict(self, block: Block, reviews: Design) -> CellPrediction:
        centre = block["latent_quality"][:, reviews.paper]
        centre = centre + block["latent_bias"][:, reviews.reviewer]
        cell = self.cells.index(reviews.score)
        return CellPrediction(block, self.cells, cell, centre, self._noise(block, reviews))

    def _noise(self, block: Block, reviews: Design) -> FloatArray:
        levels, level = reviews.confidence_levels
        power = block.get("confidence_power", 0.0)
        factor = (levels / self.raw.median_confidence) ** (-power / 2)
        return block["latent_noise"].take(reviews.reviewer, axis=1) * factor.take(level, axis=-1)

    def _on_lattice(
        self, block: Block, reviews: Design
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Lattice points and their log posterior, (point, draw, paper); the reviews' chances."""
        drawn = block["latent_quality"]
        points = drawn % SPACING + LATTICE[:, None, None]
        chance = self.predict(block, reviews).probability((points - drawn)[..., reviews.paper])
        fit = reviews.by_paper(np.log(chance).reshape(-1, len(reviews))).reshape(points.shape)
        return points, fit - points**2 / 2, chance

    def _redraw_two_peaked(self, draws: Draws, rng: np.random.Generator) -> None:
        """A chain can stay on one peak of a disputed paper. An exact Gibbs step crosses over."""
        raw = self.raw
        suspect = raw.paper_mean(self._outlier_probability(thinned(draws, 50))) >= SUSPECT_SHARE
        if not suspect.any():
            return
        reviews, _ = raw.split(~suspect[raw.paper])
        theirs = draws | {"latent_quality": draws["latent_quality"][..., suspect]}

        def redraw(block: Block) -> Block:
            points, log_posterior, _ = self._on_lattice(block, reviews)
            return {"redrawn": _choose(points, softmax(log_posterior, axis=0), block["uniform"])}

        theirs["uniform"] = rng.random(theirs["latent_quality"].shape)
        redrawn = computed(redraw, theirs, len(reviews) * len(LATTICE))["redrawn"]
        draws["latent_quality"][..., suspect] = redrawn

    def _outlier_probability(self, draws: Draws) -> FloatArray:
        parts = (self.predict(block, self.raw) for block in blocks(draws, len(self.raw)))
        return mean_over_draws(part.outlier_probability() for part in parts)

    def _points_per_latent_unit(self, block: Block) -> FloatArray:
        """How far the score of an average paper moves with the latent scale; (draw, 1)."""
        sd = np.hypot(1, block["latent_noise_sd"])
        density = np.exp(-0.5 * (block["threshold"] / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
        return (density * np.diff(self.cells.values)).sum(axis=1, keepdims=True)

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        self.to_user(draws)["threshold"].sort(axis=-1)
        if len(self.cells) > 2:  # a yes and a no leave no gap between two peaks
            self._redraw_two_peaked(draws, rng)

        def in_points(block: Block) -> Block:
            slope = self._points_per_latent_unit(block)
            latent = block["threshold"], block["latent_quality"], block["latent_noise_sd"]
            noise = np.sqrt((self._noise(block, self.raw) ** 2).mean(axis=1))
            return {
                "quality": expected_score(self.cells.values, *latent),
                "bias": slope * block["latent_bias"],
                "bias_sd": (slope * block["latent_bias_sd"])[:, 0],
                "noise_sd": slope[:, 0] * noise,
            }

        draws |= computed(in_points, draws, len(self.raw), self.storage)
        return draws | {"paper_sd": spread(draws["quality"])}

    def remarks(self, draws: Draws) -> list[Notice]:
        values = self.cells.values
        if np.allclose(self.observed(draws), self.raw.score, rtol=0, atol=1e-9 * self.scale.span):
            return super().remarks(draws)
        return [notices.ROUNDED(step=values[1] - values[0]), *super().remarks(draws)]

    def expected_score(self, draws: Draws, reviews: Design) -> FloatArray:
        parts = (self.predict(block, reviews) for block in blocks(draws, len(reviews)))
        return mean_over_draws(part.mean for part in parts)

    def estimates(self, draws: Draws) -> Estimates:
        """A review's weight is its precision, times the chance that it is no outlier."""
        raw = self.raw

        def of_each(block: Block) -> list[FloatArray]:
            prediction = self.predict(block, raw)
            unrelated, variance = prediction.outlier_probability(), prediction.noise**2
            noise = self._points_per_latent_unit(block) * np.sqrt(raw.reviewer_mean(variance))
            return [np.maximum(1 - unrelated, 1e-9) / variance, unrelated, noise]

        weight, outlier, noise = averaged(of_each, draws, len(raw))
        weight /= raw.by_paper(weight)[raw.paper]
        quality, bias = (draws[n].mean(axis=(0, 1), dtype=float) for n in ("quality", "bias"))
        weighted = raw.by_paper(weight * (raw.score - bias[raw.reviewer]))
        return Estimates(quality, weighted, weight, noise, outlier)

    def leave_one_out(self, block: Block, rng: np.random.Generator) -> CellPrediction:
        raw = self.raw
        points, log_posterior, chance = self._on_lattice(block, raw)
        given_others = softmax(log_posterior, axis=0)[..., raw.paper] / chance
        total = given_others.sum(axis=0)
        prediction = self.predict(block, raw)
        prediction.integrated = 1 / total
        quality = _choose(points[..., raw.paper], given_others / total, rng.random(total.shape))
        prediction.centre = quality + block["latent_bias"][:, raw.reviewer]
        return prediction

    def simulate(self, rng: np.random.Generator) -> tuple[Block, FloatArray]:
        raw, priors = self.raw, self.priors
        block = {name: priors[name].sample(rng)[None] for name in self.scalars}
        share = priors["cell_share"].sample(rng, len(self.cells))
        total_sd = np.sqrt(1 + block["latent_bias_sd"] ** 2 + block["latent_noise_sd"] ** 2)
        bias_z, noise_z = rng.standard_normal((2, 1, raw.n_reviewers))
        block |= {
            "threshold": total_sd * ndtri(np.cumsum(share)[:-1]),
            "latent_quality": rng.standard_normal((1, raw.n_papers)),
            "latent_bias": block["latent_bias_sd"] * bias_z,
            "latent_noise": block["latent_noise_sd"] * np.exp(block["noise_spread"] * noise_z),
        }
        return block, self.predict(block, raw).sample(rng)[0]


def _choose(points: FloatArray, probability: FloatArray, uniform: FloatArray) -> FloatArray:
    """One of the points along the first axis, with these probabilities."""
    index = (np.cumsum(probability, axis=0)[:-1] < uniform).sum(axis=0)
    return np.take_along_axis(points, index[None], axis=0)[0]
