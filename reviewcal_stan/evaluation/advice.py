"""Which model to use. The best predictor need not rank best, so that is not always the first."""

from ..decisions.competition import Competition
from ..decisions.orders import changes, merit_of
from ..decisions.pools import chosen
from ..fitting.fit import posterior_of
from ..fitting.notices import MISLED
from ..models import DEFAULT, MODELS
from ..reviews.table import Reviews
from ..sampling.retries import Effort
from ..support import Edge, FloatArray
from ..support.workers import parallel_map
from .entries import Entry
from .standings import LEAST_GAIN, Standing


def recommend(reviews: Reviews, results: list[Standing], at_risk: list[bool]) -> tuple[Entry, str]:
    """The best that is not at risk, or the default if that is as good; and a sentence on why."""
    default = MODELS[DEFAULT].for_confidence(reviews.has_confidence)

    def is_default(result: Standing) -> bool:
        return result.entry.model == default and not result.entry.is_point

    # A short run of the default is no reason to fall back on a point estimate.
    sound = (result.scored.converged or is_default(result) for result in results)
    safe = [r for r, ok, risky in zip(results, sound, at_risk, strict=True) if ok and not risky]
    if not safe:
        reason = "is recommended, since every model here is at risk or has not converged."
        return Entry(default, "gibbs"), f"{DEFAULT} {reason}"
    best, reason = safe[0], ""
    usual = next(filter(is_default, safe), None)
    if usual is None:
        reason = " among these models"
    elif usual is not best:
        gain, error, _ = best.gain_over(usual)
        reason = f": it predicts clearly better than the default, {DEFAULT}"
        if gain <= max(2 * error, LEAST_GAIN):
            best, reason = usual, ": it is the default, and no model is clearly better"
    if at_risk[0]:
        reason = ", since the best predictor is at risk of ranking these papers badly"
    return best.entry, f"{best.entry.label} is recommended{reason}."


def risk_of(labels: list[str]) -> str:
    return (
        f"{MISLED(model=', '.join(labels)).worded(Edge.PAGE)} Held-out reviews cannot show this "
        "fault, since a bias that has swallowed a topic still predicts them."
    )


def places_changed(
    reviews: Reviews,
    competition: Competition,
    entries: list[Entry],
    recommended: Entry,
    seed: int,
    effort: Effort,
    workers: int | None,
    progress: bool,
) -> tuple[list[int], list[bool]]:
    """Fitted to all the reviews: how many places each fills differently, and if it converged."""

    def listed(entry: Entry) -> tuple[FloatArray, bool]:
        fit = posterior_of(reviews, entry.model, entry.method, seed, {}, effort)
        return chosen(competition.pools, merit_of(fit), len(competition.papers)), not fit.failure

    needed = list(dict.fromkeys([*entries, recommended]))
    done = parallel_map(listed, needed, workers=workers, label="Whole fits", progress=progress)
    reference, _ = done[needed.index(recommended)]
    done = done[: len(entries)]
    return [changes(own, reference) for own, _ in done], [converged for _, converged in done]
