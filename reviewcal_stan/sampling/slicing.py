"""Updates of one number: slice sampling (Neal 2003), and overrelaxation where that would crawl."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

WIDEST = 20.0
MOST_REFLECTED = 0.9  # reflections alone would never change the distance from the mode
MOST_REFLECTED_NEAR_A_BOUND = 0.6  # where those from the far tail are refused
# A trace's variance over half its squared jump is about this even if only slicing holds it back.
OWN_LAG = 1.1
FARTHEST_MODE = 10  # in standard deviations from the centre

LogDensity = Callable[[float], float]


@dataclass
class Tuning:
    """What warm-up has taught about one move. It is fixed afterwards."""

    width: float = 2.0
    trace: list[float] = field(default_factory=list)
    centre: float = 0.0
    sd: float = 0.0
    reflected: float = 0.0  # the share of steps

    def settle(self, log_density: LogDensity) -> None:
        """Reflect just often enough to cancel the autocorrelation."""
        trace, self.trace = np.array(self.trace[len(self.trace) // 4 :]), []
        if len(trace) > 1 and (jump := float(np.mean(np.diff(trace) ** 2))):
            self.centre, self.sd = float(trace.mean()), float(trace.std())
            ends = (log_density(self.centre + side * 4 * self.sd) for side in (-1, 1))
            most = MOST_REFLECTED if min(ends) > -math.inf else MOST_REFLECTED_NEAR_A_BOUND
            self.reflected = min(2 * self.sd**2 / jump - OWN_LAG, most)

    def mode(self, log_density: LogDensity) -> float | None:
        """Of a parabola. Its points ignore the current value, so a reflection is reversible."""
        low, high = log_density(self.centre - self.sd), log_density(self.centre + self.sd)
        bend = 2 * log_density(self.centre) - low - high
        if abs(high - low) < 2 * bend * FARTHEST_MODE < math.inf:
            return self.centre + self.sd * (high - low) / (2 * bend)
        return None


class Slicer:
    """Shrinks a randomly placed interval without stepping out, which is exact at any width."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.adapting = True
        self.tunings: dict[str, Tuning] = defaultdict(Tuning)

    def step_spread(self, move: str, log_density: LogDensity, start: float) -> float:
        """For a spread that may lie against 0, whose square root is nearly normal even then."""

        def of_root(root: float) -> float:
            return log_density(root * root) + math.log(root) if root > 0 else -math.inf

        return self.step(move, of_root, math.sqrt(start)) ** 2

    def step(self, move: str, log_density: LogDensity, start: float) -> float:
        """The next value; `move` names the tuning to use."""
        random, tuning = self.rng.random, self.tunings[move]
        height = log_density(start) + math.log1p(-random())
        if not math.isfinite(height):
            raise FloatingPointError(f"the density of {move} is not finite")
        if tuning.trace and not self.adapting:
            tuning.settle(log_density)
        if random() < tuning.reflected and (mode := tuning.mode(log_density)) is not None:
            return 2 * mode - start if log_density(2 * mode - start) >= height else start
        low = start - tuning.width * random()
        high = low + tuning.width
        while not log_density(value := low + (high - low) * random()) >= height:
            if value < start:
                low = value
            else:
                high = value
        if self.adapting:
            tuning.width = min(0.9 * tuning.width + 0.1 * 8 * abs(value - start), WIDEST)
            tuning.trace.append(value)
        return value
