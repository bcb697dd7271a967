"""Reviewers who stretch the scale about the mean of all scores, in panels that may be lenient.

    score = centre + bias + stretch * (quality - centre + noise)

`bias` is the whole of a reviewer's generosity: their own, plus the stretch times their panel's
leniency. Draws with no `stretch` have every stretch at 1.
"""

from dataclasses import replace

import numpy as np

from ...reviews import Design
from ...sampling.draws import Block, Draws, mean_of
from ...support import FloatArray
from ..base import Estimates
from .bound import BoundGaussian
from .prediction import NormalPrediction


class BoundStretched(BoundGaussian):
    def _evidence(self, block: Block) -> tuple[FloatArray, FloatArray]:
        precision, calibrated = super()._evidence(block)
        if "stretch" in block:
            calibrated -= self.transform.offset
            calibrated /= block["stretch"].take(self.raw.reviewer, axis=1)
            calibrated += self.transform.offset
        return precision, calibrated

    def around(
        self, block: Block, reviews: Design, quality: FloatArray, variance: FloatArray | float = 0.0
    ) -> NormalPrediction:
        if "stretch" not in block:
            return super().around(block, reviews, quality, variance)
        stretch, bias = (block[name].take(reviews.reviewer, axis=1) for name in ("stretch", "bias"))
        centre, square = self.transform.offset, stretch**2
        mean = centre + bias + stretch * (quality - centre)
        precision = self.precision(block, reviews) / square
        return NormalPrediction(reviews.score, self.cells, mean, precision, variance * square)

    def expected_score(self, draws: Draws, reviews: Design) -> FloatArray:
        expected = super().expected_score(draws, reviews)
        if "stretch" not in draws:
            return expected
        quality = mean_of(draws, "quality", reviews.n_papers) - self.transform.offset
        stretch = mean_of(draws, "stretch", reviews.n_reviewers)
        return expected + (stretch - 1)[reviews.reviewer] * quality[reviews.paper]

    def estimates(self, draws: Draws) -> Estimates:
        return replace(super().estimates(draws), panel=self.raw.panels)

    def relative(self, draws: Draws) -> Draws:
        """In place, with the average reviewer's leniency at 0. No score can see this shift."""
        if "leniency" not in draws:
            return draws
        share = np.bincount(self.raw.panels) / self.raw.n_reviewers
        for at in range(len(draws["bias"])):
            common = np.einsum("...k,k->...", draws["leniency"][at], share)[..., None]
            draws["leniency"][at] -= common
            draws["bias"][at] -= common * (draws["stretch"][at] if "stretch" in draws else 1)
            if "quality" in draws:
                draws["quality"][at] += common
        return draws

    def from_prior(self, rng: np.random.Generator) -> Block:
        block, panel = super().from_prior(rng), self.raw.panels
        if "stretch_sd" in block:
            z = rng.standard_normal(len(panel))
            z -= (np.bincount(panel, z) / np.bincount(panel))[panel]
            block["stretch"] = np.exp(np.tanh(block["stretch_sd"] * z))
        if "leniency_sd" in block:
            z = rng.standard_normal(panel.max() + 1)
            block["leniency"] = block["leniency_sd"] * (z - z[panel].mean())
            block["bias"] += block.get("stretch", 1.0) * block["leniency"][:, panel]
        return block
