"""Calibrated qualities and acceptance probabilities from review scores.

>>> import reviewcal_stan as rc
>>> fit = rc.fit(rc.example(), method="gibbs")
>>> round(float(fit.papers(accept=30)["p_accept"].sum()))
30
"""

from . import plots
from .api import Fit, fit, from_draws, load
from .decisions.orders import ranking_distance
from .evaluation.comparison import compare
from .evaluation.predictive import prior_predictive
from .evaluation.refits import leave_out_error
from .fitting.doctor import doctor
from .fitting.outside import stan_data, stan_model
from .fitting.simulation import Simulation, example, simulate, simulate_jensen
from .readers import read_reviews
from .reviews import Reviews
from .studies.jensen import jensen_study
from .studies.validation import reliability_study, sbc_study
from .support import ConvergenceWarning, InputError, ToolchainError

__all__ = [
    "ConvergenceWarning",
    "Fit",
    "InputError",
    "Reviews",
    "Simulation",
    "ToolchainError",
    "compare",
    "doctor",
    "example",
    "fit",
    "from_draws",
    "jensen_study",
    "leave_out_error",
    "load",
    "plots",
    "prior_predictive",
    "ranking_distance",
    "read_reviews",
    "reliability_study",
    "sbc_study",
    "simulate",
    "simulate_jensen",
    "stan_data",
    "stan_model",
]
