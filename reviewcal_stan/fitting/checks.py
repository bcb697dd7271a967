"""Two facts about the data, whatever the model and the seed: are biases real, and do piles differ?

Both ask whether what is seen in a reviewer's other papers is seen again in this one.
"""

from functools import partial

import numpy as np

from ..posterior import BiasCheck
from ..reviews import Design
from ..support import FloatArray, IntArray

# A reviewer's other papers are averaged with this many neutral ones: about the ratio of the noise's
# variance to the biases' at NIPS 2014. It affects the checks' power, not their validity.
NEUTRAL_REVIEWS = 5
FALSE_ALARMS = 0.01
TRIALS_TIMES_REVIEWS = 10_000_000
LEAST_TRIALS, MOST_TRIALS = 100, 1000


def _shared(design: Design) -> Design:
    """The papers with several reviews, with standardised scores."""
    shared, _ = design.split(design.paper_load[design.paper] == 1)
    if not len(shared) or not np.ptp(shared.score):
        return shared.with_scores(np.zeros(len(shared)))
    return shared.with_scores((shared.score - shared.score.mean()) / shared.score.std())


def _within(design: Design, values: FloatArray) -> FloatArray:
    """Each value less the mean of its paper; (review,) or (draw, review)."""
    return values - design.paper_mean(values).take(design.paper, axis=-1)


def _elsewhere(design: Design, values: FloatArray) -> FloatArray:
    """The shrunken mean of the same reviewer's values on all other papers."""
    others = design.by_reviewer(values).take(design.reviewer, axis=-1) - values
    return others / (design.reviewer_load[design.reviewer] - 1 + NEUTRAL_REVIEWS)


def check_biases(design: Design) -> BiasCheck:
    """Predict the differences within each paper from its reviewers' differences on the others.

    The gain is in log density a review, over predicting no difference.
    """
    shared = _shared(design)
    seen = _within(shared, shared.score)
    foreseen = _within(shared, _elsewhere(shared, seen))
    if (agreement := (seen * foreseen).sum()) < 1e-9:
        return BiasCheck(0.0, 0.0, False)
    missed = seen - foreseen * agreement / (foreseen**2).sum()
    variance = (seen**2).sum() / (len(shared) - shared.n_papers)
    gains = shared.by_paper(seen**2 - missed**2) / (2 * variance)
    gain = float(gains.sum() / len(shared))
    error = float(gains.std(ddof=1) * np.sqrt(len(gains)) / len(shared))
    return BiasCheck(gain, error, shared.n_papers > 2 and gain > 2 * error)


def piles_differ(design: Design) -> bool:
    """Whether a reviewer's papers are more alike than under 99% of random assignments.

    Likeness is judged by the co-reviewers' scores. Each trial keeps who reviewed what, and draws
    new scores with the spreads that the scores show.
    """
    shared = _shared(design)
    if not shared.score.any() or shared.reviewer_load.max() < 2:
        return False
    rng = np.random.default_rng(0)  # not the fit's seed, so that the answer never varies
    trials = int(np.clip(TRIALS_TIMES_REVIEWS // len(shared), LEAST_TRIALS, MOST_TRIALS))
    load = shared.paper_load[shared.paper]

    def likeness(score: FloatArray) -> FloatArray:
        """Over a reviewer's papers: of what co-reviewers gave, and of the reviewer's own lead."""
        lead = _within(shared, score)
        theirs = score - score.mean() - lead * load / (load - 1)
        return np.array([(each * _elsewhere(shared, each)).sum() for each in (theirs, lead)])

    def effects(owner: IntArray, count: int, variance: float) -> FloatArray:
        return rng.normal(0, np.sqrt(max(variance, 0)), count).take(owner)

    biases = partial(effects, shared.reviewer, shared.n_reviewers)
    # Biases alone make piles look alike, where the same co-reviewers meet again and again.
    of_biases = np.mean([likeness(biases(1)) for _ in range(trials // 5)], axis=0)
    observed, net = likeness(shared.score), [1, -of_biases[0] / of_biases[1]]
    spread = (_within(shared, shared.score) ** 2).sum() / (len(shared) - shared.n_papers)
    bias = np.clip(observed[1] / of_biases[1], 0, spread)

    def trial() -> FloatArray:
        score = effects(shared.paper, shared.n_papers, 1 - spread) + biases(bias)
        score += rng.normal(0, np.sqrt(spread - bias), len(shared))
        return likeness(score / score.std())

    as_alike = 0
    for _ in range(trials):
        as_alike += trial() @ net > observed @ net - 1e-9
        if as_alike >= FALSE_ALARMS * trials:
            return False
    return True
