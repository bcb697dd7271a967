from . import plots as plots
from .api import Fit as Fit, fit as fit, from_draws as from_draws, load as load
from .decisions.orders import ranking_distance as ranking_distance
from .evaluation.comparison import compare as compare
from .evaluation.predictive import prior_predictive as prior_predictive
from .evaluation.refits import leave_out_error as leave_out_error
from .fitting.doctor import doctor as doctor
from .fitting.outside import stan_data as stan_data, stan_model as stan_model
from .fitting.simulation import (
    Simulation as Simulation,
    example as example,
    simulate as simulate,
    simulate_jensen as simulate_jensen,
)
from .meeting.recording import record as record, settle as settle
from .readers import read_reviews as read_reviews
from .reviews.table import Reviews as Reviews
from .studies.jensen import jensen_study as jensen_study
from .studies.validation import reliability_study as reliability_study, sbc_study as sbc_study
from .support import (
    ConvergenceWarning as ConvergenceWarning,
    InputError as InputError,
    ToolchainError as ToolchainError,
)
