"""The parameters of stan/ordinal.stan."""

import numpy as np

from ...sampling.draws import Draws
from ...sampling.parameters import Parameter, Units
from ...sampling.priors import Prior, half_normal
from ...support import Notice
from .. import notices
from ..base import CONFIDENCE_POWER, Model
from ..transforms import as_given
from .bound import BoundOrdinal


def read_outlier_rate(draws: Draws) -> Notice:
    low, high = np.quantile(draws["outlier_rate"], [0.05, 0.95])
    return notices.OUTLIER_RATE(mean=draws["outlier_rate"].mean(), low=low, high=high)


ORDINAL = Model(
    name="ordinal",
    binds_to=BoundOrdinal,
    program="ordinal",
    plain="ordinal",
    methods=("nuts", "gibbs"),
    transform=as_given,
    parameters=(
        Parameter("latent_bias_sd", Units.NONE, half_normal(0.7)),
        Parameter("latent_noise_sd", Units.NONE, Prior("lognormal", (-0.4, 0.7))),
        Parameter("noise_spread", Units.NONE, half_normal(0.25)),
        Parameter("outlier_rate", Units.NONE, Prior("beta", (1.5, 30))),
        CONFIDENCE_POWER,
        Parameter("cell_share", Units.NONE, Prior("dirichlet", (2,)), "cell"),
        # The scores keep their units, so these follow only their direction.
        Parameter("latent_quality", Units.DIFFERENCE, dimension="paper"),
        Parameter("latent_bias", Units.DIFFERENCE, dimension="reviewer"),
        Parameter("threshold", Units.DIFFERENCE, dimension="boundary"),
        Parameter("latent_noise", Units.NONE, dimension="reviewer"),
    ),
    optional=(CONFIDENCE_POWER.name,),
    cost=2,
    ranked_by="latent_quality",
    reading=read_outlier_rate,
)
