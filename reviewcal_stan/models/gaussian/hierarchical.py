"""The model that learns how much papers, biases and noise vary, and the same without biases."""

from dataclasses import replace

from ...sampling.parameters import BIAS_SD, Parameter, Units
from ...sampling.priors import Prior, half_normal
from ..base import CONFIDENCE_POWER
from ..second_stage import POPULATION
from ..transforms import standardised
from .bound import BoundGaussian
from .declaration import BASE_PRECISION, REVIEWER_PRECISION, ConfidenceEffect, GaussianModel

HIERARCHICAL = GaussianModel(
    name="hierarchical",
    program="hierarchical",
    plain="hierarchical",
    transform=standardised,
    binds_to=BoundGaussian,
    parameters=(
        *POPULATION,
        BIAS_SD.with_prior(half_normal(0.5)),
        BASE_PRECISION.with_prior(Prior("gamma", (1, 0.1))),
        # Below 10, a few agreeable reviews earn too much weight. Far above 500, the density's
        # terms cancel catastrophically.
        Parameter("reviewer_similarity", Units.NONE, Prior("lognormal", (2.3, 1), (10, 500))),
        replace(REVIEWER_PRECISION, units=Units.NONE),  # a factor of the base precision
        CONFIDENCE_POWER,
    ),
    optional=("bias_sd", "confidence_power"),
    stays_on_scale=True,
    confidence=ConfidenceEffect(
        lambda confidence, at: confidence ** at["confidence_power"],
        parameters=("confidence_power",),
        relative=True,
    ),
)
UNCALIBRATED = replace(
    HIERARCHICAL,
    name="uncalibrated",
    plain="uncalibrated",
    parameters=tuple(p for p in HIERARCHICAL.parameters if p.name != BIAS_SD.name),
    removes_bias=False,
    assumes_random_assignment=False,
)
