"""Held-out scores become the table of a comparison, and its closing sentences."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..models.base import Model
from ..sampling.parameters import BIAS_SD
from ..support import FloatArray
from .entries import Entry
from .refits import Scored
from .scores import measures, paired_gain

# In the order of preference: a row is compared by the first that both it and the best model have.
MEASURES = {"mass": "npll_mass", "density": "npll", "squared error": "rmse"}
# In log probability a review. With enough reviews any gain passes two standard errors, but a model
# that makes each score under 1% more likely is not clearly better.
LEAST_GAIN = 0.01


@dataclass(frozen=True, eq=False)
class Standing:
    entry: Entry
    scored: Scored

    @cached_property
    def merits(self) -> dict[str, FloatArray]:
        """Review by review, by each measure that the model has; higher is better."""
        test = self.scored.test
        columns = test["log_mass"], test["log_density"], -((test["score"] - test["predicted"]) ** 2)
        return {m: c.to_numpy() for m, c in zip(MEASURES, columns, strict=True) if c.notna().all()}

    def gain_over(self, other: "Standing") -> tuple[float, float, str]:
        """The mean gain a review, its standard error, and the measure."""
        measure = next(each for each in self.merits if each in other.merits)
        return *paired_gain(self.merits[measure], other.merits[measure]), measure


def ranked(results: list[Standing]) -> list[Standing]:
    """Those with a probability of the cell first, then a density, then neither; each by that."""

    def place(result: Standing) -> tuple[int, float]:
        measure, merit = next(iter(result.merits.items()))
        return list(MEASURES).index(measure), -merit.mean()

    return sorted(results, key=place)


def _behind(result: Standing, results: list[Standing]) -> dict[str, float]:
    """How far it is from the best by each measure alone, in that measure's own units."""
    row: dict[str, float] = {}
    for measure, name in MEASURES.items():
        gap = error = math.nan
        if measure in result.merits:
            own = result.merits[measure]
            best = max((r.merits[measure] for r in results if measure in r.merits), key=np.mean)
            gap, error = paired_gain(best, own)
            if name == "rmse" and gap + error:  # a² − b² = (a − b)(a + b)
                both = math.sqrt(-own.mean()) + math.sqrt(-best.mean())
                gap, error = gap / both, error / both
        row |= {f"{name}_behind": gap, f"{name}_behind_se": error}
    return row


def standings(results: list[Standing]) -> pd.DataFrame:
    rows = []
    for result in results:
        entry, train, test = result.entry, result.scored.train, measures(result.scored.test)
        difference, error, measure = results[0].gain_over(result)
        row = {
            "model": entry.name,
            "method": entry.method,
            "npll_train": train["npll"],
            "npll_test": test["npll"],
            "npll_mass_test": test["npll_mass"],
            "rmse_train": train["rmse"],
            "rmse_test": test["rmse"],
            "rmse_star_test": test["rmse_star"],
            "difference": difference,
            "difference_se": error,
            "compared_by": measure,
            "n_test": len(result.scored.test),
            "converged": result.scored.converged,
        }
        rows.append(row | _behind(result, results))
    return pd.DataFrame(rows)


def conclusion(results: list[Standing], table: pd.DataFrame, yardstick: Standing) -> str:
    leader, rest = results[0], table.assign(label=[r.entry.label for r in results]).iloc[1:]
    best, margin = leader.entry.label, 2 * rest["difference_se"]
    closer = rest["difference"] < -margin  # by another measure than the leader's own
    tied = (rest["difference"] <= margin) & ~closer
    same_measure = rest["compared_by"] == table["compared_by"].iloc[0]
    gain, error, by = leader.gain_over(yardstick)
    if rest.empty:
        text = f"Only {best} was scored."
    elif (tied & same_measure).any():
        rivals = ", ".join(rest["label"][tied & same_measure])
        text = f"{best} scores best, but the data cannot tell it apart from {rivals}."
    else:
        text = f"{best} predicts held-out reviews best."
    if gain < 0:
        text = text if rest.empty else f"Of the models asked for, {text}"
        text += " But uncalibrated, the yardstick that removes no bias, scored better still."
    if leader is not yardstick:
        verb, amount = (
            "beats" if gain > 2 * error else "does not beat",
            "more than two standard errors",
        )
        if by != "squared error" and 2 * error < gain < LEAST_GAIN:
            verb, amount = "does not beat", "enough to matter"
        text += (
            f" {best} {verb} uncalibrated by {amount} "
            f"(gain {gain:+.2g} a review, standard error {error:.2g})."
        )
    elif same_measure.any() and not closer.any():
        text += " No model here beats uncalibrated, so none shows a gain from calibration."
    for measure in MEASURES:
        other = (rest["compared_by"] == measure) & ~same_measure
        for rows, claim in ((tied, "cannot be told apart from"), (closer, "is beaten by")):
            if (rows & other).any():
                text += f" By {measure} it {claim} {', '.join(rest['label'][rows & other])}."
    return text


def of_biases_alone(results: list[Standing], yardstick: Standing) -> str:
    """Other models can win by their noise or thresholds. This pair differs in the biases alone."""
    for result in [] if results[0] is yardstick else results[1:]:
        if not result.entry.is_point and _adds_only_biases(
            result.entry.model, yardstick.entry.model
        ):
            gain, error, _ = result.gain_over(yardstick)
            finding = "helps" if gain > 2 * error else "shows no clear gain"
            return (
                f" Removing biases, on its own, {finding} ({result.entry.label} against "
                f"uncalibrated: {gain:+.2g}, standard error {error:.2g})."
            )
    return ""


def _adds_only_biases(model: Model, other: Model) -> bool:
    others = {name: prior for name, prior in model.priors.items() if name != BIAS_SD.name}
    return model.removes_bias and model.binds_to is other.binds_to and others == other.priors
