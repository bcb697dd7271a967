"""Does calibration help here? Only if biases are real, and removing them changes a decision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..posterior import Posterior
from ..support import FloatArray
from .explanations import parts

# Raw means do as well if they are expected to misplace under this many more papers, and under this
# share of them, which matters only for a handful.
AS_GOOD, AS_GOOD_SHARE = 0.5, 0.1


@dataclass(frozen=True)
class Stakes:
    """What the ranking changes at the cut."""

    changed_by_bias: int | None  # None if the model does not say what its biases are
    changed_from_raw: int
    wrong: float | None  # expected wrong decisions; None for a point estimate
    wrong_raw: float | None

    def raw_will_do(self, papers: int) -> bool:
        if self.wrong is None or self.wrong_raw is None:
            return not self.changed_from_raw
        return self.wrong_raw - self.wrong < min(AS_GOOD, AS_GOOD_SHARE * papers)


def without_bias(fit: Posterior) -> FloatArray:
    """Each paper's quality with the bias move of its explanation undone; higher is better.

    Only the share of that move that survived shrinkage is undone. A move that all papers share, as
    when everybody reviews everything, changes no order; but a history can show that it is real.
    """
    split = fit.reviews.scale.sign * parts(fit, on_scale=False)
    move = split["bias"] - split["bias"].mean() * fit.reviews.history.empty
    return (split["quality"] - fit.bound.share_kept(fit.draws) * move).to_numpy()


def is_misled(fit: Posterior) -> bool:
    """Whether the model rests on a random assignment that these reviews did not have."""
    return bool(fit.provenance.piles_differ and fit.model.assumes_random_assignment)


def verdict(fit: Posterior, stakes: Stakes | None) -> tuple[str, str]:
    """One of the documented values, and what it means for the chair."""
    check = fit.provenance.bias_check
    if check is None:
        return "not checked", "Closed-form estimates skip the check of whether calibration helps."
    if check.improves_prediction:
        label, finding = "reviewers differ", "Some reviewers are clearly harsher than others."
    else:
        label = "no clear gain"
        finding = "These reviews do not clearly show that some reviewers are harsher than others."
    if is_misled(fit):
        return label, (
            f"{finding} Some were given stronger papers than others, which this model can mistake "
            "for bias, so it may do worse than raw means."
        )
    if stakes is None:
        return label, finding
    if stakes.changed_by_bias is None:
        finding += " This model does not say which biases it removes."
    elif check.improves_prediction and not fit.model.removes_bias:
        finding += " This model removes no bias."
    elif check.improves_prediction and stakes.changed_by_bias and stakes.changed_from_raw:
        label = label if stakes.raw_will_do(fit.reviews.n_papers) else "helps"
    elif check.improves_prediction:
        label = "reviewers differ, but no decision changes"
        if stakes.changed_from_raw:
            finding += (
                " But that is not why the ranking differs from raw means at the cut: it breaks "
                "ties, and gives more weight to surer evidence."
            )
    return label, " ".join(filter(None, [finding, _misplaced(stakes), _advice(fit, stakes)]))


def _misplaced(stakes: Stakes) -> str:
    if stakes.wrong is None or not stakes.wrong_raw:
        return ""
    digits = int(stakes.wrong_raw < 3 or abs(stakes.wrong_raw - stakes.wrong) < 1)
    ours, raw = (f"{count:,.{digits}f}" for count in (stakes.wrong, stakes.wrong_raw))
    return f"Raw means would misplace about {raw} papers, and this ranking about {ours}."


def _advice(fit: Posterior, stakes: Stakes) -> str:
    check = fit.provenance.bias_check
    if check and check.improves_prediction and not fit.model.removes_bias:
        return "Fit the default model to see what removing biases would gain."
    will_do = stakes.raw_will_do(fit.reviews.n_papers)
    return "Raw means would do as well, and are easier to defend." if will_do else ""


def headline(decision: Mapping[str, Any]) -> str:
    """The verdict, never saying that nothing changes beside a count of changed places."""
    label = decision["verdict"]
    return label.split(",")[0] if decision["places_changed_from_raw_mean"] else label
