"""Figures. Each function draws on `ax`, or on new axes, and returns those axes."""

from .fits import (
    bias_posteriors,
    bias_spread,
    intervals,
    predictive_check,
    quality_against,
    quality_posteriors,
    ranking_distances,
    raw_against_calibrated,
    score_histogram,
)
from .studies import (
    bias_against_assignment,
    comparison,
    error_against_truth,
    jensen_model,
    recovery,
    reliability,
    sbc_ranks,
    study_curves,
)

__all__ = [
    "bias_against_assignment",
    "bias_posteriors",
    "bias_spread",
    "comparison",
    "error_against_truth",
    "intervals",
    "jensen_model",
    "predictive_check",
    "quality_against",
    "quality_posteriors",
    "ranking_distances",
    "raw_against_calibrated",
    "recovery",
    "reliability",
    "sbc_ranks",
    "score_histogram",
    "study_curves",
]
