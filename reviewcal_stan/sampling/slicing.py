"""Slice sampling of one number (Neal 2003), with a width that is learned during warm-up."""

import math
from collections.abc import Callable

import numpy as np

WIDEST = 20.0


class Slicer:
    """Shrinks a randomly placed interval without stepping out, which is exact at any width."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.adapting = True
        self.widths: dict[str, float] = {}

    def step(self, move: str, log_density: Callable[[float], float], start: float) -> float:
        """The next value; `move` names the width to use."""
        random = self.rng.random
        width = self.widths.get(move, 2.0)
        height = log_density(start) + math.log1p(-random())
        if not math.isfinite(height):
            raise FloatingPointError(f"The density of {move} is not finite.")
        low = start - width * random()
        high = low + width
        while not log_density(value := low + (high - low) * random()) >= height:
            if value < start:
                low = value
            else:
                high = value
        if self.adapting:
            self.widths[move] = min(0.9 * width + 0.1 * 8 * abs(value - start), WIDEST)
        return value
