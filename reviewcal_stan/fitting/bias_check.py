"""Do biases improve the prediction of held-out reviews? A fact about the data, found once."""

import numpy as np

from ..models.gaussian.bound import BoundGaussian
from ..models.gaussian.hierarchical import HIERARCHICAL, UNCALIBRATED
from ..posterior import BiasCheck
from ..reviews import Reviews
from ..sampling import gibbs
from ..sampling.draws import blocks
from ..support import FloatArray
from ..support.workers import cores, thread_map

# Many reviews average away more Monte Carlo error, so they need fewer draws.
DRAWS_TIMES_REVIEWS = 5_000_000
LEAST_DRAWS, MOST_DRAWS = 80, 250
WARMUP = 75


def held_out_log_mass(bound: BoundGaussian, seed: np.random.SeedSequence) -> FloatArray:
    """The log probability of each review's cell, given all other reviews; (review,).

    By importance sampling. The review's own quality and bias are both integrated out, which leaves
    the weights so even that a short chain is enough, and no Pareto smoothing is needed.
    """
    count = min(max(DRAWS_TIMES_REVIEWS // len(bound.raw), LEAST_DRAWS), MOST_DRAWS)
    run = gibbs.sample(bound, seed, chains=1, draws=count, warmup=WARMUP)
    draws = bound.to_user(run.draws)
    weights, masses = np.full((2, len(bound.raw)), -np.inf)
    for block in blocks(draws, len(bound.raw)):
        prediction = bound.leave_one_out(block, with_bias=True)
        log_weight = -prediction.log_likelihood()
        weights = np.logaddexp(weights, _log_sum(log_weight))
        masses = np.logaddexp(masses, _log_sum(log_weight + prediction.log_mass()))
    return masses - weights


def _log_sum(logs: FloatArray) -> FloatArray:
    top = logs.max(axis=0)
    return top + np.log(np.exp(logs - top).sum(axis=0))


def check_biases(reviews: Reviews, seed: np.random.SeedSequence) -> BiasCheck:
    """The default model's mean gain a review over `uncalibrated`, with its standard error."""
    problems = [
        BoundGaussian(
            model.for_confidence(reviews.has_confidence),
            reviews.design,
            reviews.scale,
            reviews.cells,
        )
        for model in (HIERARCHICAL, UNCALIBRATED)
    ]
    calibrated, uncalibrated = thread_map(
        lambda task: held_out_log_mass(*task),
        list(zip(problems, seed.spawn(2), strict=True)),
        threads=cores(),
    )
    gains = calibrated - uncalibrated
    gain, error = float(gains.mean()), float(gains.std(ddof=1) / np.sqrt(len(gains)))
    # With one reviewer, or one review each, a bias cannot be told from the level or the noise.
    learnable = 1 < reviews.n_reviewers < reviews.n_reviews
    return BiasCheck(gain, error, learnable and gain > 2 * error)
