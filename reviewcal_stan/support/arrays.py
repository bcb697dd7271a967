"""Names for the kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[Any]  # not np.floating: NumPy's stubs type weighted counts as integers
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]
