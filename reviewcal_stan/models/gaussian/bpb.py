"""Ge, Welling and Ghahramani's Bayes-Platt-Burges family (their eqs. 3 to 9)."""

from dataclasses import replace

import numpy as np

from ...sampling.draws import Draws
from ...sampling.parameters import QUALITY, Parameter, Units
from ...sampling.priors import Prior
from ...support import Notice
from .. import notices
from ..transforms import ten_point
from .bound import BoundGaussian
from .declaration import BASE_PRECISION, REVIEWER_PRECISION, ConfidenceEffect, GaussianModel

UNIT_GAMMA = Prior("gamma", (1, 1))
SHARED = (
    QUALITY.with_prior(Prior("normal", (5, 2))),
    Parameter("bias_inverse_sd", Units.INVERSE_SPREAD, UNIT_GAMMA),
)
PROPORTIONAL = ConfidenceEffect(lambda confidence, _: confidence)


def read_alpha(draws: Draws) -> Notice:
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
        return notices.ALPHA_AT_MODE(mode=low, meaning=meaning)
    return notices.ALPHA(mean=alpha.mean(), low=low, high=high, meaning=meaning)


BPB = GaussianModel(
    name="bpb",
    binds_to=BoundGaussian,
    program="bpb",
    plain="bpb",
    transform=ten_point,
    parameters=(*SHARED, BASE_PRECISION.with_prior(UNIT_GAMMA)),
    optional=("base_precision", "reviewer_precision", "confidence_offset", "alpha"),
)
BPB_PLUS = replace(
    BPB, name="bpb+", plain="bpb_plus", confidence=PROPORTIONAL, needs_confidence=True
)
BPB_PLUS_PLUS_SIMPLE = replace(
    BPB,
    name="bpb++simple",
    plain="bpb_plus_plus_simple",
    parameters=(*SHARED, REVIEWER_PRECISION.with_prior(UNIT_GAMMA)),
)
BPB_PLUS_PLUS = replace(
    BPB_PLUS, name="bpb++", plain="bpb_plus_plus", parameters=BPB_PLUS_PLUS_SIMPLE.parameters
)
BPB_PLUS_E = replace(
    BPB_PLUS,
    name="bpb+e",
    plain="bpb_plus_e",
    parameters=(
        *BPB.parameters,
        Parameter("confidence_offset", Units.NONE, UNIT_GAMMA),
        Parameter("alpha", Units.NONE, Prior("uniform", (-1, 1))),
    ),
    confidence=ConfidenceEffect(
        lambda confidence, at: (at["confidence_offset"] + confidence) ** -at["alpha"],
        parameters=("confidence_offset", "alpha"),
    ),
    reading=read_alpha,
)
