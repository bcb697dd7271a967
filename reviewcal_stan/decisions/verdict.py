"""Does calibration help here? Only if biases improve prediction and also change a decision."""

from typing import Any

from ..posterior import Posterior
from ..support import count_of
from .cut import Pool
from .explanations import parts
from .orders import merit_of, swaps


def verdict(fit: Posterior, pools: list[Pool]) -> dict[str, Any]:
    sign, split = fit.reviews.scale.sign, parts(fit)
    quality, bias = (sign * split[name].to_numpy() for name in ("quality", "bias"))
    # Undo the bias part of each explanation, as far as shrinkage let it through. A part that all
    # papers share, as when everybody reviews everything, changes no order.
    without_bias = quality - fit.bound.share_kept(fit.draws) * (bias - bias.mean())
    changed = swaps(quality, without_bias, pools) if pools else None
    from_raw = swaps(merit_of(fit), sign * split["raw_mean"].to_numpy(), pools) if pools else None
    label, text = _wording(fit, changed, from_raw)
    return {
        "verdict": label,
        "verdict_text": text,
        "places_changed_by_bias": changed,
        "places_changed_from_raw_mean": from_raw,
    }


def _wording(fit: Posterior, changed: int | None, from_raw: int | None) -> tuple[str, str]:
    check = fit.provenance.bias_check
    if check is None:
        return "not checked", (
            "Closed-form estimates skip the check of whether calibration helps. "
            "Fit the default model, or run `reviewcal compare`."
        )
    evidence = f"log probability {check.gain:+.3f} a review, standard error {check.gain_se:.3f}"
    if not check.improves_prediction:
        return "no clear gain", (
            f"Allowing for reviewer bias does not clearly improve the prediction of held-out "
            f"reviews ({evidence}). Consider deciding on raw scores, which are easier to defend."
        )
    gain = f"Allowing for reviewer bias improves the prediction of held-out reviews ({evidence})"
    if not fit.model.removes_bias:
        return "reviewers differ", f"{gain}, but this model removes no bias. Fit the default model."
    if changed is None:
        return "reviewers differ", f"{gain}. Give --accept to see whether that changes a decision."
    if not changed:
        advice = (
            "The cut differs from that of the raw means only by weighting, shrinkage or ties."
            if from_raw
            else "The raw scores will do, and are easier to defend."
        )
        return "reviewers differ, but no decision changes", (
            f"{gain}, but removing the biases leaves the same papers above the cut. {advice}"
        )
    return (
        "helps",
        f"{gain}, and removing the biases changes who gets {count_of(changed, 'place')}.",
    )
