"""The reviews' arrays and scale. `Reviews` stays in `table`, so that samplers load no pandas."""

from .design import PANEL_DATA, PLAIN_DATA, Design, stan_name
from .scale import Cells, Scale
