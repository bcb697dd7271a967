"""A Gaussian model with its reviews: what it predicts, and what its samplers need."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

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
from ...sampling.optimiser import optimise
from ...support import BoolArray, FloatArray
from ..base import BoundBayesian, Estimates
from .declaration import GaussianModel
from .prediction import NormalPrediction
from .sweep import GaussianChain

# MAP estimates these first and holds them fixed, because no useful joint mode exists.
GROUP_LEVEL = (
    *("paper_sd", "bias_sd", "bias_inverse_sd", "stretch_sd", "leniency_sd"),
    *("reviewer_similarity", "confidence_offset"),
)
WIDE = 4.0  # the spread of the qualities that stand for a flat prior in a simulation
HELD = np.array([1 - 1e-9, 1 + 1e-9])  # Stan needs a range of some width


@dataclass(frozen=True, eq=False)
class BoundGaussian(BoundBayesian):
    model: GaussianModel
    # For each of the reviewers' effects: the information and pull of functions/reviewers.stan.
    guides: Mapping[str, FloatArray] = field(default_factory=dict)

    def chain(self, rng: np.random.Generator) -> GaussianChain:
        return GaussianChain(self.model, self.design, self.raw, rng)

    def pilot(self, seed: np.random.SeedSequence, chains: int) -> tuple["BoundGaussian", Draws]:
        draws = gibbs.sample(self, seed, chains=chains, draws=100, warmup=50).draws
        guided = self._guided_by(draws)
        return guided, guided.to_stan(draws)

    def point(self, method: str, seed: np.random.SeedSequence) -> tuple[Draws, str]:
        """Hold the group-level parameters at their posterior medians, and optimise the rest."""
        pilot = gibbs.sample(self, seed, chains=2, draws=300).draws
        typical = {name: np.median(values, (0, 1), keepdims=True) for name, values in pilot.items()}
        held = {f"{n}_range": typical[n].item() * HELD for n in typical.keys() & GROUP_LEVEL}
        mode, failure = optimise(self.program, self.stan_data() | held, self.to_stan(typical))
        return self.from_stan(mode), failure

    def _guided_by(self, pilot: Draws) -> Self:
        """With Stan's coordinates fitted to a few draws on the model's scale."""
        draws = self.to_user({name: values.copy() for name, values in thinned(pilot, 10).items()})
        reviewer, unit = self.raw.reviewer[self.can_leave_out], self.transform.unit

        def evidence(block: Block) -> FloatArray:
            given = self.leave_one_out(block)
            error, weight = given.score - given.mean, given.sd**-2
            of_bias = unit**2 * weight, unit * weight * (error + block["bias"][:, reviewer])
            own = 1 - given.mean_variance * weight  # the reviewer's share of the error's variance
            of_precision = own**2 / 2, own * (1 - error**2 * weight) / 2
            return np.stack([*of_bias, *of_precision], axis=1)

        by_review = mean_over_draws(map(evidence, blocks(draws, len(self.raw))))
        guide = np.array([np.bincount(reviewer, each, self.raw.n_reviewers) for each in by_review])
        if "reviewer_similarity" in draws:
            # From a slope at the pilot's values to one at 0; the prior's skew adds the half.
            guide[3] += guide[2] * np.log(draws["reviewer_precision"]).mean(axis=(0, 1)) - 0.5
        return replace(self, guides={"bias": guide[:2], "precision": guide[2:]})

    def _guide(self, effect: str) -> FloatArray:
        return self.guides.get(effect, np.zeros((2, self.raw.n_reviewers)))

    def _coordinates(self, effect: str, draws: Draws) -> tuple[FloatArray, FloatArray]:
        """A bias, or the logarithm of a precision, is centre + width * z."""
        information, pull = self._guide(effect)
        prior = (
            self.model.bias_sd(draws) ** -2 if effect == "bias" else draws["reviewer_similarity"]
        )
        variance = 1 / (information + np.asarray(prior, float)[..., None])
        return variance * pull, np.sqrt(variance)

    def precision(self, block: Block, reviews: Design) -> FloatArray:
        """In the units of `block`; broadcasts to (draw, review)."""
        precision = block.get("base_precision", np.ones((1, 1)))
        if "reviewer_precision" in block:
            precision = (precision * block["reviewer_precision"]).take(reviews.reviewer, axis=1)
        if effect := self.model.confidence_effect:
            levels, level = self.model.confidence_levels(reviews, self.raw)
            precision = precision * effect.factor(levels, block).take(level, axis=-1)
        return precision

    def _prior_for_user(self, block: Block) -> tuple[Any, Any]:
        mean, precision = self.model.quality_prior(block)
        if "paper_sd" in self.priors:  # learned, so already in the user's units
            return mean, precision
        unit = self.transform.unit
        return self.transform.offset + unit * mean, precision / unit**2

    def _evidence(self, block: Block) -> tuple[FloatArray, FloatArray]:
        """Each review's precision and calibrated score, both (draw, review)."""
        calibrated = self.raw.score - block["bias"].take(self.raw.reviewer, axis=1)
        return np.broadcast_to(self.precision(block, self.raw), calibrated.shape), calibrated

    def quality_given_rest(self, block: Block) -> tuple[FloatArray, FloatArray]:
        """The exact mean and precision of each paper's quality; (draw, paper)."""
        precision, calibrated = self._evidence(block)
        prior_mean, prior_precision = self._prior_for_user(block)
        total = prior_precision + self.raw.by_paper(precision)
        return prior_mean + self.raw.by_paper(precision * (calibrated - prior_mean)) / total, total

    def stan_data(self) -> dict[str, Any]:
        levels, level = self.model.confidence_levels(self.raw, self.raw)
        data = super().stan_data() | {
            "first_review": self.design.first_review + 1,
            "confidence": levels[level] if self.model.confidence else np.ones(len(level)),
        }
        for effect in ("bias", "precision"):
            data[f"{effect}_information"], data[f"{effect}_pull"] = self._guide(effect)
        return data

    def to_stan(self, draws: Draws) -> Draws:
        """Draws on the model's scale as the program's parameters."""
        model = self.model
        variables = {name: draws[name] for name in model.scalars}
        variables |= self._biases_to_stan(draws)
        if "reviewer_precision" in model.priors:
            variables["reviewer_precision"] = draws["reviewer_precision"]
        elif "reviewer_similarity" in model.priors:
            centre, width = self._coordinates("precision", draws)
            base, similarity = variables.pop("base_precision"), draws["reviewer_similarity"]
            variables["steady_precision"] = np.log(base) - 1 / similarity
            variables["precision_z"] = (np.log(draws["reviewer_precision"]) - centre) / width
        return variables

    def _biases_to_stan(self, draws: Draws) -> Draws:
        if not self.model.removes_bias:
            return {}
        centre, width = self._coordinates("bias", draws)
        return {"bias_z": (draws["bias"] - centre) / width}

    def _biases_from_stan(self, variables: Draws, scalars: Draws) -> Draws:
        if not self.model.removes_bias:
            return {"bias": np.zeros((*shape_of(variables), self.raw.n_reviewers))}
        centre, width = self._coordinates("bias", scalars)
        return {"bias": centre + width * variables["bias_z"]}

    def from_stan(self, variables: Draws) -> Draws:
        model, shape = self.model, shape_of(variables)
        draws = {name: variables[name].reshape(shape) for name in model.scalars}
        draws |= self._biases_from_stan(variables, draws)
        if "reviewer_precision" in model.priors:
            draws["reviewer_precision"] = variables["reviewer_precision"]
        elif "reviewer_similarity" in model.priors:
            centre, width = self._coordinates("precision", draws)
            draws["reviewer_precision"] = np.exp(centre + width * variables["precision_z"])
        return {n: v.astype(np.float32) if v.ndim == 3 else v for n, v in draws.items()}

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        draws = self.to_user(draws)
        if "bias_inverse_sd" in draws:
            draws["bias_sd"] = 1 / draws["bias_inverse_sd"]

        def draw_quality(block: Block) -> Block:
            mean, precision = self.quality_given_rest(block)
            if shape_of(draws) == (1, 1):  # a mode, not a sample
                return {"quality": mean}
            return {"quality": mean + rng.standard_normal(mean.shape) / np.sqrt(precision)}

        def noise_sd(block: Block) -> Block:
            return {"noise_sd": np.sqrt((1 / self.precision(block, self.raw)).mean(axis=1))}

        if "quality" not in draws:
            draws |= computed(draw_quality, draws, len(self.raw), self.storage)
        if "noise_sd" not in draws:
            draws |= computed(noise_sd, draws, len(self.raw))
        # Where the model has no such parameter, the spread of the drawn values stands for it.
        for name, item in (("paper_sd", "quality"), ("bias_sd", "bias")):
            if name not in draws:
                draws[name] = spread(draws[item])
        return draws

    def estimates(self, draws: Draws) -> Estimates:
        """Quality is the average of its exact conditional mean: steadier than that of its draws."""
        raw = self.raw

        def of_each(block: Block) -> list[FloatArray]:
            precision, calibrated = self._evidence(block)
            prior_mean, prior_precision = self._prior_for_user(block)
            total = raw.by_paper(precision)
            mean = raw.by_paper(precision * calibrated) / total
            quality = prior_mean + (mean - prior_mean) * (total / (total + prior_precision))
            return [quality, mean]

        def shares(block: Block) -> list[FloatArray]:
            precision = np.broadcast_to(self.precision(block, raw), (len(block["bias"]), len(raw)))
            weight = precision / raw.by_paper(precision).take(raw.paper, axis=1)
            return [weight, np.sqrt(raw.reviewer_mean(1 / precision))]

        others = {name: values for name, values in draws.items() if name != "quality"}
        few = thinned(others, 250)  # a weight hardly varies from draw to draw
        return Estimates(*averaged(of_each, others, len(raw)), *averaged(shares, few, len(raw)))

    def share_kept(self, draws: Draws) -> FloatArray:
        def kept(block: Block) -> FloatArray:
            return 1 - self._prior_for_user(block)[1] / self.quality_given_rest(block)[1]

        return mean_over_draws(map(kept, blocks(thinned(draws, 10), len(self.raw))))

    def predict(self, block: Block, reviews: Design) -> NormalPrediction:
        return self.around(block, reviews, block["quality"].take(reviews.paper, axis=1))

    @property
    def can_leave_out(self) -> BoolArray:
        """Under a flat prior, nothing predicts a paper's only review."""
        prior = self.priors.get("quality")
        flat = prior is not None and prior.family == "flat"
        return self.raw.paper_load[self.raw.paper] > int(flat)

    def given_others(self, block: Block) -> tuple[FloatArray, FloatArray]:
        """The mean and variance of quality without each review in turn; (draw, review)."""
        raw = self.raw
        rows = slice(None) if self.can_leave_out.all() else self.can_leave_out

        def of_others(values: FloatArray) -> FloatArray:
            return (raw.by_paper(values).take(raw.paper, axis=1) - values)[:, rows]

        precision, calibrated = self._evidence(block)
        prior_mean, prior_precision = self._prior_for_user(block)
        variance = 1 / (prior_precision + of_others(precision))
        return prior_mean + of_others(precision * (calibrated - prior_mean)) * variance, variance

    def around(
        self, block: Block, reviews: Design, quality: FloatArray, variance: FloatArray | float = 0.0
    ) -> NormalPrediction:
        """The prediction of these reviews, given each one's quality; (draw, review)."""
        mean = quality + block["bias"].take(reviews.reviewer, axis=1)
        precision = self.precision(block, reviews)
        return NormalPrediction(reviews.score, self.cells, mean, precision, variance)

    def leave_one_out(
        self, block: Block, rng: np.random.Generator | None = None
    ) -> NormalPrediction:
        return self.around(block, self.predictable, *self.given_others(block))

    @cached_property
    def predictable(self) -> Design:
        return self.raw.part(self.can_leave_out)

    def simulate(self, rng: np.random.Generator) -> tuple[Block, FloatArray]:
        block = self.to_user(self.from_prior(rng))
        return block, self.predict(block, self.raw).sample(rng)[0]

    def from_prior(self, rng: np.random.Generator) -> Block:
        """One draw, on the model's scale."""
        model, design = self.model, self.design
        block = {name: model.priors[name].sample(rng)[None] for name in model.scalars}
        mean, precision = model.quality_prior(block)
        sd = precision**-0.5 if precision else WIDE
        block["quality"] = mean + sd * rng.standard_normal((1, design.n_papers))
        block["bias"] = model.bias_sd(block) * rng.standard_normal((1, design.n_reviewers))
        if prior := model.priors.get("reviewer_precision"):
            block["reviewer_precision"] = prior.sample(rng, design.n_reviewers)[None]
        elif "reviewer_similarity" in block:
            shape = block["reviewer_similarity"].item()
            block["reviewer_precision"] = rng.gamma(shape, 1 / shape, (1, design.n_reviewers))
        if "bias_inverse_sd" in block:
            block["bias_sd"] = 1 / block["bias_inverse_sd"]
        return block
