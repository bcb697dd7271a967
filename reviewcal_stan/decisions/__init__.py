"""From a fit to the decision meeting: probabilities, ranks, a lottery, explanations."""
