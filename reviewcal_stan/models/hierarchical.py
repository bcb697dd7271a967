"""The default model, and the same without biases."""

from dataclasses import replace

from ..sampling.priors import Prior, half_normal
from .gaussian import ConfidenceEffect, GaussianModel
from .transforms import standardised

HIERARCHICAL = GaussianModel(
    name="hierarchical",
    program="hierarchical",
    transform=standardised,
    priors={
        "quality_mean": Prior("normal", (0, 1)),
        "paper_sd": half_normal(1),
        "bias_sd": half_normal(0.5),
        "base_precision": Prior("gamma", (1, 0.1)),
        # Below 10, a few agreeable reviews earn too much weight. Far above 500, the density's
        # terms cancel catastrophically.
        "reviewer_similarity": Prior("lognormal", (2.3, 1), within=(10, 500)),
        "confidence_power": Prior("normal", (0, 0.5)),
    },
    optional=("bias_sd", "confidence_power"),
    confidence=ConfidenceEffect(
        lambda confidence, at: confidence ** at["confidence_power"],
        parameters=("confidence_power",),
        relative=True,
    ),
)
UNCALIBRATED = replace(
    HIERARCHICAL,
    name="uncalibrated",
    priors={name: prior for name, prior in HIERARCHICAL.priors.items() if name != "bias_sd"},
    removes_bias=False,
)
