"""What a rule is. Probabilities and wrong decisions follow from its outcomes, whatever the rule."""

from typing import Protocol

from ..sampling.draws import mean_over_draws
from ..support import BoolArray, FloatArray

DRAWS_AT_ONCE = 64


class Rule(Protocol):
    def outcomes(self, merit: FloatArray) -> BoolArray:
        """Who is accepted in each draw; both are (draw, paper), and higher merit is better."""

    def choose(self, merit: FloatArray) -> FloatArray:
        """The same for one estimate, as 1 or 0; papers tied at the cut share what is left."""


def acceptance_probability(rule: Rule, merit: FloatArray) -> FloatArray:
    """Share of draws in which each paper is accepted; `merit` is (draw, paper)."""
    starts = range(0, len(merit), DRAWS_AT_ONCE)
    return mean_over_draws(rule.outcomes(merit[at : at + DRAWS_AT_ONCE]) for at in starts)


def expected_wrong(chosen: FloatArray, probability: FloatArray) -> float:
    """Papers wrongly in, plus papers wrongly out."""
    return float((chosen * (1 - probability) + (1 - chosen) * probability).sum())
