"""Ge, Welling and Ghahramani's Bayes-Platt-Burges family (their eqs. 3 to 9)."""

import numpy as np

from ..sampling.draws import Draws
from ..sampling.priors import Prior
from .gaussian import ConfidenceEffect, GaussianModel
from .transforms import ten_point

UNIT_GAMMA = Prior("gamma", (1, 1))
SHARED = {"quality": Prior("normal", (5, 2)), "bias_inverse_sd": UNIT_GAMMA}
PROPORTIONAL = ConfidenceEffect(lambda confidence, _: confidence)


def read_alpha(draws: Draws) -> str:
    """The paper's reading of alpha (eq. 10)."""
    alpha = draws["alpha"]
    low, high = np.quantile(alpha, [0.05, 0.95])
    if high < 0:
        meaning = "confidence is informative here: surer reviews are more precise"
    elif low > 0:
        meaning = "confidence is unreliable here: surer reviews are less precise"
    else:
        meaning = "there is no clear sign that confidence is informative here"
    if alpha.size == 1:
        return f"alpha is {low:.2f}. Taken at face value, with no interval, {meaning}."
    return f"alpha is {alpha.mean():.2f} (90% interval {low:.2f} to {high:.2f}), so {meaning}."


BPB = GaussianModel(
    name="bpb",
    program="bpb",
    transform=ten_point,
    priors={**SHARED, "base_precision": UNIT_GAMMA},
)
BPB_PLUS = GaussianModel(
    name="bpb+",
    program="bpb_plus",
    transform=ten_point,
    priors=BPB.priors,
    confidence=PROPORTIONAL,
    needs_confidence=True,
)
BPB_PLUS_PLUS_SIMPLE = GaussianModel(
    name="bpb++simple",
    program="bpb_plus_plus_simple",
    transform=ten_point,
    priors={**SHARED, "reviewer_precision": UNIT_GAMMA},
)
BPB_PLUS_PLUS = GaussianModel(
    name="bpb++",
    program="bpb_plus_plus",
    transform=ten_point,
    priors=BPB_PLUS_PLUS_SIMPLE.priors,
    confidence=PROPORTIONAL,
    needs_confidence=True,
)
BPB_PLUS_E = GaussianModel(
    name="bpb+e",
    program="bpb_plus_e",
    transform=ten_point,
    priors={
        **BPB.priors,
        "confidence_offset": UNIT_GAMMA,
        "alpha": Prior("uniform", (-1, 1)),
    },
    confidence=ConfidenceEffect(
        lambda confidence, at: (at["confidence_offset"] + confidence) ** -at["alpha"],
        parameters=("confidence_offset", "alpha"),
    ),
    needs_confidence=True,
    reading=read_alpha,
)
