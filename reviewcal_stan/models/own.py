"""A user's own Stan program, and draws from anywhere. docs/own-models.md has the contract.

What such a model can do follows from the variables in its draws, so a saved fit needs no program.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..reviews import PLAIN_DATA, Design, stan_name
from ..reviews.design import PANEL_DATA
from ..sampling import programs
from ..sampling.draws import (
    Block,
    Draws,
    blocks,
    computed,
    mean_of,
    mean_over_draws,
    spread,
    thinned,
)
from ..sampling.parameters import Parameter, Transform, Units
from ..support import FloatArray, InputError, IntArray, Notice, stop
from . import notices
from .base import BoundBayesian, Estimates, Model, Prediction, plain_data
from .gaussian.prediction import NormalPrediction
from .second_stage import POPULATION, shrink
from .transforms import standardised, ten_point

TWO_STAGE = "two_stage"  # the generated quantity by which a program asks for stage 2
MOST_SHOWN = 8
BY_REVIEW = (
    Parameter("score_mean", Units.SCORE, dimension="review"),
    Parameter("score_sd", Units.SPREAD, dimension="review"),
    Parameter("score_slope", Units.NONE, dimension="review"),
    Parameter("log_lik", Units.NONE, dimension="review"),
    Parameter("log_mass", Units.NONE, dimension="review"),
)
# How far held-out reviews may move the mean log likelihood of the others, by `transformed data`.
MOST_DRIFT = 0.02
LEFT_OUT = {
    "bias": "reviewers' biases and the explanations of moves",
    "log_lik": "predictive() and NPLL",
    "score_sd": "replicates, the predictive check and the probability of a score's cell",
}


@dataclass(frozen=True, kw_only=True)
class OwnModel(Model):
    source: Path | None = None  # a frozen copy; None once the fit is made
    covariates: tuple[str, ...] = ()  # its other data

    def check_covariates(self, covariates: Sequence[str]) -> list[Notice]:
        given = {stan_name(name).lower(): name for name in covariates}
        for name in self.covariates:
            if name.lower() not in given and name not in PANEL_DATA:
                raise stop(
                    "{model} asks for the data {name}, which we cannot supply. If that is a column "
                    "of the reviews, read them with {--covariate:{name}}. If not, run the program "
                    "yourself, and pass the draws to from_draws.",
                    model=self.name,
                    name=name,
                )
        used = [name.lower() for name in self.covariates]
        return super().check_covariates(
            [name for plain, name in given.items() if plain not in used]
        )

    def program_for(self, method: str) -> Path:
        assert self.source is not None
        return self.source


class GivenPrediction(Prediction):
    """No more than the program wrote down."""

    def __init__(self, mean: FloatArray, log_lik: FloatArray, log_mass: FloatArray) -> None:
        self.mean, self._log_lik, self._log_mass = mean, log_lik, log_mass

    def log_likelihood(self) -> FloatArray:
        return self._log_lik

    def log_mass(self) -> FloatArray:
        return self._log_mass

    def sample(self, rng: np.random.Generator) -> FloatArray:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class BoundOwn(BoundBayesian):
    model: OwnModel
    held_out: Design | None = None

    def expecting(self, reviews: Design) -> Self:
        return replace(self, held_out=reviews)

    @cached_property
    def _known(self) -> Design:
        """The reviews in the order of the draws' columns: the fitted ones, then those held out."""
        return self.raw.joined(self.held_out) if self.held_out else self.raw

    @property
    def prior_transform(self) -> Transform:
        return standardised(self.raw.score, self.scale)

    def log_prior(self, draws: Draws) -> Draws:
        return {}  # most of its priors are in the program

    def _data(self, reviews: Design) -> dict[str, Any]:
        data = plain_data(reviews.with_scores(self.transform.to_model(reviews.score)))
        data = {name.lower(): values for name, values in data.items()}
        if set(PANEL_DATA) & set(self.model.covariates):
            data = self.raw.panel_data | data
        return {name: data[name.lower()] for name in (*PLAIN_DATA, *self.model.covariates)}

    def stan_data(self) -> dict[str, Any]:
        return self._data(self.raw)

    def later_data(self) -> dict[str, Any] | None:
        return self._data(self._known) if self.held_out else None

    def from_stan(self, variables: Draws) -> Draws:
        sizes = self._sizes
        for name in variables.keys() & self.model.variables.keys():
            dimension = self.model.variables[name].dimension
            if variables[name].shape[2:] != ((sizes[dimension],) if dimension else ()):
                wanted = f"a vector[n_{dimension}s]" if dimension else "one real number"
                raise InputError(
                    f"In {self.model.name}, {name} must be {wanted}, or have another name."
                )
        kept = {n: v for n, v in variables.items() if v.size and v.dtype.kind in "fiub"}
        return {n: v.astype(np.float32 if v.ndim > 2 else float) for n, v in kept.items()}

    @property
    def _sizes(self) -> dict[str, int]:
        raw = self.raw
        return {"paper": raw.n_papers, "reviewer": raw.n_reviewers, "review": len(raw)}

    def dimensions(self, name: str, values: FloatArray) -> tuple[str, ...]:
        if name in self.model.variables:
            return super().dimensions(name, values)
        fitting = [[d for d, size in self._sizes.items() if size == n] for n in values.shape[2:]]
        return tuple(
            own[0] if len(own) == 1 == fitting.count(own) else f"{name}_dim_{axis}"
            for axis, own in enumerate(fitting)
        )

    def _with_held_out(self, draws: Draws) -> Draws:
        """Predictions for all known reviews, unless the extra rows changed their meaning."""
        later = {
            n.removeprefix("later "): draws.pop(n) for n in list(draws) if n.startswith("later ")
        }
        own = {p.name: draws.pop(p.name) for p in BY_REVIEW if p.name in draws}
        for name in own.keys() & later.keys():
            drift = (later[name][..., : len(self.raw)] - own[name]).mean()
            if not abs(drift) < MOST_DRIFT:
                return draws
        return draws | {name: later[name] for name in own if name in later}

    def finish(self, draws: Draws, rng: np.random.Generator) -> Draws:
        if self.held_out:
            draws = self._with_held_out(draws)
        draws |= self.to_user({n: v for n, v in draws.items() if n in self.model.variables})
        if "log_mass" in draws:
            draws["log_lik"] = draws["log_mass"]
        elif "log_lik" in draws:
            draws["log_lik"] -= np.log(abs(self.transform.unit))
        if "score_sd" in draws and not self._is_normal(draws):
            del draws["score_sd"]
        if self.priors:
            self._shrink(draws, rng)

        def noise_sd(block: Block) -> Block:
            return {"noise_sd": np.sqrt(self._noise_variance(block).mean(axis=1))}

        derived = computed(noise_sd, draws, len(self.raw))
        for name, item in (("paper_sd", "quality"), ("bias_sd", "bias")):
            derived |= {name: spread(draws[item])} if item in draws else {}
        return draws | {name: values for name, values in derived.items() if name not in draws}

    def _shrink(self, draws: Draws, rng: np.random.Generator) -> None:
        """Stage 2. Each predicted score moves with its paper's quality."""
        if not (draws.pop(TWO_STAGE) == 1).all():
            raise InputError(
                f"In {self.model.name}, {TWO_STAGE} must be 1. For one stage, delete it."
            )
        quality, count = draws["quality"], self.raw.n_papers
        before, level = quality.copy(), quality.mean(axis=2, dtype=float)
        level -= level.mean()
        apart = quality - level[..., None]
        moments = apart.mean(axis=(0, 1)), apart.var(axis=(0, 1)) * count / (count - 1)
        draws |= shrink(quality, moments, level, self.priors, self.prior_transform, rng)
        if "score_mean" in draws:
            slope = draws.get("score_slope", 1)
            draws["score_mean"] += slope * (quality - before)[..., self._known.paper]
        for stale in ("log_lik", "log_mass"):  # a normal one follows from `score_sd`
            draws.pop(stale, None)

    def _is_normal(self, draws: Draws) -> bool:
        """Whether `log_lik`, if there is one, is the normal density that `score_sd` implies."""
        if "log_lik" not in draws:
            return True
        block = next(blocks(thinned(draws, 5), len(self.raw)))
        ours = self.predict(block, self.raw).log_likelihood()
        return np.allclose(ours, block["log_lik"][:, : len(self.raw)], rtol=0.01, atol=0.01)

    def _noise_variance(self, block: Block) -> FloatArray:
        if "score_sd" in block:
            return (block["score_sd"] / block.get("score_slope", 1))[:, : len(self.raw)] ** 2
        return (self.raw.score - self.predict(block, self.raw).mean) ** 2

    def can_replicate(self, draws: Draws) -> bool:
        return "score_sd" in draws

    def has_likelihood(self, draws: Draws) -> bool:
        return "log_lik" in draws or "score_sd" in draws

    def is_density(self, draws: Draws) -> bool:
        return "log_mass" not in draws

    def _columns(self, reviews: Design) -> IntArray:
        """Where the draws hold these reviews."""
        known, wanted = (d.paper * d.n_reviewers + d.reviewer for d in (self._known, reviews))
        order = np.argsort(known, kind="stable")
        return order[np.searchsorted(known, wanted, sorter=order)]

    def predict(self, block: Block, reviews: Design) -> Prediction:
        columns = self._columns(reviews)
        own = {p.name: block[p.name][:, columns] for p in BY_REVIEW if p.name in block}
        mean = block["quality"][:, reviews.paper]
        mean = own.get(
            "score_mean", mean + block["bias"][:, reviews.reviewer] if "bias" in block else mean
        )
        if "score_sd" in own:
            return NormalPrediction(reviews.score, self.cells, mean, own["score_sd"] ** -2)
        unknown = np.full_like(mean, np.nan)
        # A program's cells are its distinct scores, which are ours only if we did not round them.
        same_cells = len(np.unique(self._known.score)) == len(self.cells)
        mass = own.get("log_mass", unknown) if same_cells else unknown
        return GivenPrediction(mean, own.get("log_lik", unknown), mass)

    def leave_one_out(self, block: Block, rng: np.random.Generator) -> Prediction:
        """Nothing is integrated out here, so PSIS has the harder task."""
        return self.predict(block, self.raw)

    def estimates(self, draws: Draws) -> Estimates:
        raw = self.raw
        quality = draws["quality"].mean(axis=(0, 1), dtype=float)
        variance = mean_over_draws(map(self._noise_variance, blocks(draws, len(raw))))
        weight = 1 / variance if "score_sd" in draws else np.ones(len(raw))
        weight /= raw.by_paper(weight)[raw.paper]
        bias = mean_of(draws, "bias", raw.n_reviewers)
        slope = mean_of(draws, "score_slope", 0)[: len(raw)] if "score_slope" in draws else 1
        centre = raw.score.mean()
        weighted = centre + raw.by_paper(weight * (raw.score - centre - bias[raw.reviewer]) / slope)
        return Estimates(quality, weighted, weight, np.sqrt(raw.reviewer_mean(variance)))

    def remarks(self, draws: Draws) -> list[Notice]:
        own = [n for n, v in draws.items() if v.ndim == 2 and n not in self.model.variables]
        if not own:
            return self.gaps(draws)
        figures = "; ".join(
            "{} {:.3g} ({:.3g} to {:.3g})".format(
                n, draws[n].mean(), *np.quantile(draws[n], [0.05, 0.95])
            )
            for n in own[:MOST_SHOWN]
        )
        return [*self.gaps(draws), notices.OWN_NUMBERS(figures=figures, unit=self.transform.unit)]

    def gaps(self, draws: Draws) -> list[Notice]:
        lacking = LEFT_OUT.keys() - draws.keys() - ({"log_lik"} if "score_sd" in draws else set())
        return [
            notices.LACKING(variable="a normal score_sd" if name == "score_sd" else name, what=what)
            for name, what in LEFT_OUT.items()
            if name in lacking
        ]

    def simulate(self, rng: np.random.Generator) -> tuple[Block, FloatArray]:
        raise InputError(
            "We cannot draw from the priors of your own program. Use its _rng functions."
        )


def recorded(name: str, two_stage: bool = False) -> OwnModel:
    """The model of a fit that has been made. Only stage 2 has priors that we know of."""
    return OwnModel(
        name=name,
        binds_to=BoundOwn,
        methods=("nuts",),
        transform=ten_point,
        parameters=BY_REVIEW + POPULATION if two_stage else BY_REVIEW,
        assumes_random_assignment=not two_stage,
        is_own=True,
    )


def from_file(path: Path) -> OwnModel:
    source = programs.frozen(path)
    in_blocks = ("parameters", "transformed parameters", "generated quantities")
    outputs = [name for block in in_blocks for name in programs.declared(source, block)]
    if "quality" not in outputs:
        raise InputError(f"{path} returns no quality. Declare vector[n_papers] quality in it.")
    if TWO_STAGE in outputs and (both := [p.name for p in POPULATION if p.name in outputs]):
        raise InputError(
            f"{path} has {both[0]}, which stage 2 would learn again. Take out either that and its "
            f"prior on quality, or {TWO_STAGE}."
        )
    covariates = tuple(n for n in programs.declared(source, "inputs") if n not in PLAIN_DATA)
    return replace(recorded(path.name, TWO_STAGE in outputs), source=source, covariates=covariates)
