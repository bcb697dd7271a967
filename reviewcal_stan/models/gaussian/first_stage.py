"""Stage 1 of `within`, with its flat prior on quality, as each of the samplers meets it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...reviews import Design
from ...sampling.draws import Block, Draws, blocks, mean_over_draws, pooled, thinned
from ...support import FloatArray
from .first_sweep import FirstStageChain
from .stretched import BoundStretched

SATURATED = 1 - 1e-6  # a log stretch, beyond which single precision has lost its c


class BoundFirstStage(BoundStretched):
    @cached_property
    def shared(self) -> Design:
        """The papers with several reviews. The others say nothing of their reviewer."""
        return self.design.split(~self.can_leave_out)[0]

    def chain(self, rng: np.random.Generator) -> FirstStageChain:
        return FirstStageChain(self.model, self.shared, self.raw, rng)

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        return super().finish(self.relative(draws), rng)

    def from_prior(self, rng: np.random.Generator) -> Block:
        block = super().from_prior(rng)
        if "stretch" in block:  # the prior is flat in the points of each paper's own reviewers
            logs = np.log(block["stretch"])[:, self.raw.reviewer]
            block["quality"] /= np.exp(self.raw.paper_mean(logs))
        return block

    # The rest follows stan/collapsed/within.stan, whose comments explain the coordinates.

    @cached_property
    def _sizes(self) -> FloatArray:
        return np.bincount(self.raw.panels).astype(float)

    def _by_panel(self, values: FloatArray) -> FloatArray:
        """Sums over the last axis."""
        starts = (np.cumsum(self._sizes) - self._sizes).astype(int)
        return np.add.reduceat(values[..., np.argsort(self.raw.panels)], starts, axis=-1)

    def _level_guide(self) -> FloatArray:
        return self.guides.get("level", np.zeros((2, len(self._sizes))))

    def stan_data(self) -> dict[str, Any]:
        data = super().stan_data() | self.raw.panel_data
        data["stretch_information"], data["stretch_pull"] = self._guide("stretch")
        data["level_information"], data["level_pull"] = self._level_guide()
        data["bias_pull_slope"] = self._guide("slope")[1]
        return data

    def _normal(self, effect: str, draws: Draws) -> tuple[FloatArray, FloatArray]:
        """The mean and variance by which z becomes "bias" or "stretch", before any centring."""
        information, pull = self._guide(effect)
        if effect == "bias":
            pull = pull + self._guide("slope")[1] * draws.get("stretch", 1.0)
        variance = 1 / (information + draws[f"{effect}_sd"][..., None] ** -2)
        return variance * pull, variance

    def _centred(self, effect: str, draws: Draws, z: FloatArray) -> FloatArray:
        mean, variance = self._normal(effect, draws)
        free = mean + np.sqrt(variance) * z
        excess = self._by_panel(free) / self._by_panel(variance)
        return free - variance * excess[..., self.raw.panels]

    def _z_of(self, effect: str, draws: Draws, centred: FloatArray) -> FloatArray:
        """With the spare directions drawn."""
        mean, variance = self._normal(effect, draws)
        spare = self._by_panel(variance)
        excess = np.random.default_rng(0).standard_normal(spare.shape) / np.sqrt(spare)
        return (centred + variance * excess[..., self.raw.panels] - mean) / np.sqrt(variance)

    def _levels(self, draws: Draws) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """A level's centre and width; the share of it that is leniency, and the sd of the rest."""
        own = draws["bias_sd"][..., None] ** 2 / self._sizes
        lenient = draws["leniency_sd"][..., None] ** 2 if "leniency_sd" in draws else 0.0
        information, pull = self._level_guide()
        variance, share = 1 / (information + 1 / (own + lenient)), lenient / (own + lenient)
        return variance * pull, np.sqrt(variance), share, np.sqrt(share * own)

    def _parts_of_bias(self, draws: Draws) -> tuple[FloatArray, FloatArray]:
        """Each own bias's distance from its panel's mean, and the panels' levels."""
        leniency = draws.get("leniency", np.zeros(len(self._sizes)))
        own = draws["bias"] - draws.get("stretch", 1.0) * leniency[..., self.raw.panels]
        mean = self._by_panel(own) / self._sizes
        return own - mean[..., self.raw.panels], mean + leniency

    def _biases_to_stan(self, draws: Draws) -> Draws:
        apart, level = self._parts_of_bias(draws)
        centre, width, share, sd = self._levels(draws)
        variables = {
            "bias_z": self._z_of("bias", draws, apart),
            "level_z": (level - centre) / width,
        }
        if "leniency" in draws:
            variables["leniency_z"] = (draws["leniency"] - share * level) / sd
        if "stretch" in draws:
            variables["stretch_z"] = self._z_of("stretch", draws, _c_of(draws["stretch"]))
        return variables

    def _biases_from_stan(self, variables: Draws, scalars: Draws) -> Draws:
        draws, panel = dict(scalars), self.raw.panels
        if "stretch_sd" in draws:
            c = self._centred("stretch", draws, variables["stretch_z"])
            draws["stretch"] = np.exp(np.tanh(c))
        centre, width, share, sd = self._levels(draws)
        level = centre + width * variables["level_z"]
        draws["bias"] = self._centred("bias", draws, variables["bias_z"]) + level[..., panel]
        if "leniency_sd" in draws:
            draws["leniency"] = share * level + sd * variables["leniency_z"]
            draws["bias"] += (draws.get("stretch", 1.0) - 1) * draws["leniency"][..., panel]
        return draws

    def _guided_by(self, pilot: Draws) -> Self:
        guides, panel = dict(super()._guided_by(pilot).guides), self.raw.panels
        few = thinned(pilot, 25)
        draws = self.to_user({name: values.copy() for name, values in few.items()})
        evidence = mean_over_draws(map(self._of_stretch, blocks(draws, len(self.raw))))
        reviewer = self.predictable.reviewer
        pile, squares, slope, crossing = (np.bincount(reviewer, e, len(panel)) for e in evidence)

        information, pull = guides["bias"]
        apart, level = (pooled(each).mean(axis=0) for each in self._parts_of_bias(pilot))
        pull = pull - information * (pooled(pilot["bias"]).mean(axis=0) - apart)
        bias_precision = np.mean(pilot["bias_sd"] ** 2) ** -1
        if "stretch" in pilot:
            stretch = pooled(pilot["stretch"]).mean(axis=0)
            guides["slope"] = np.array([0 * pile, -pile / stretch])
            c = pooled(_c_of(pilot["stretch"])).mean(axis=0)
            rise = 1 - np.tanh(c) ** 2
            known = np.maximum(squares - pile**2 / (information + bias_precision), 0) * rise**2
            known += 2 * rise * np.abs(slope * np.tanh(c))
            guides["stretch"] = self._balanced(
                known, slope * rise + known * c, np.mean(pilot["stretch_sd"] ** 2) ** -1
            )
        guides["bias"] = self._balanced(information, pull, bias_precision)
        guides["bias"][1] += pile * ("stretch" in pilot)

        known = self._by_panel(crossing)
        lenient = np.mean(pilot.get("leniency_sd", 0.0) ** 2)
        prior = 1 / (1 / (bias_precision * self._sizes) + lenient)
        guides["level"] = np.array([known, level * (known + prior)])
        return replace(self, guides=guides)

    def _of_stretch(self, block: Block) -> FloatArray:
        """What each review says of its reviewer's log stretch, and of their panel's level."""
        given, reviews = self.leave_one_out(block), self.predictable
        unit, weight = self.transform.unit, given.sd**-2
        error, bias = given.score - given.mean, block["bias"][:, reviews.reviewer]
        lever = given.mean - self.transform.offset - bias
        freedom = 1 - 1 / self.raw.paper_load[reviews.paper]
        cells = reviews.paper * len(self._sizes) + self.raw.panels[reviews.reviewer]
        _, cell, alike = np.unique(cells, return_inverse=True, return_counts=True)
        load = self.raw.paper_load[reviews.paper]
        sums = (
            unit * weight * lever,
            weight * lever**2 + 2 * freedom**2 - (1 - freedom),
            weight * error * (error + lever) - freedom,
            unit**2 * weight * (load - alike[cell]) / (load - 1),
        )
        return np.stack(sums, axis=1)

    def _balanced(self, information: FloatArray, pull: FloatArray, prior: float) -> FloatArray:
        """A guide whose means sum to 0 in each panel."""
        variance = 1 / (information + prior)
        excess = self._by_panel(variance * pull) / self._by_panel(variance)
        return np.array([information, pull - excess[self.raw.panels]])


def _c_of(stretch: FloatArray) -> FloatArray:
    return np.arctanh(np.clip(np.log(stretch, dtype=float), -SATURATED, SATURATED))
