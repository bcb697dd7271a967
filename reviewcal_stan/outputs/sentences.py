"""The results in a chair's words, for the report and the terminal. They name no reviewer."""

import numpy as np

from ..decisions.agenda import Agenda
from ..posterior import Posterior
from ..reviews import Reviews
from ..support import count_of

NEXT_REVIEWS = 8


def raw_scores(reviews: Reviews) -> dict[str, str]:
    """Each paper's scores, best first, so that their order says nothing of who gave them."""
    design = reviews.design
    order = np.lexsort((-reviews.scale.sign * design.score, design.paper))
    grade = {value: name for name, value in reviews.source.grades.items()}
    words = [grade.get(score) or f"{score:g}" for score in design.score[order].tolist()]
    ends = design.first_review.tolist()
    return {
        paper: ", ".join(words[ends[i] : ends[i + 1]]) for i, paper in enumerate(reviews.paper_ids)
    }


def top_paper(agenda: Agenda) -> str:
    """So that a reversed scale is noticed."""
    best, reviews = agenda.papers.iloc[0], agenda.reviews
    lower = reviews.scale.lower_is_better
    scores = raw_scores(reviews)[best["paper"]].split(", ")
    shown = ", ".join(scores) if len(scores) <= 12 else f"from {scores[0]} to {scores[-1]}"
    remedy = "without --lower-is-better" if lower else "with --lower-is-better"
    if reviews.source.grades:
        remedy = "with --grades in the other order"
    return (
        f"{'Lower' if lower else 'Higher'} scores count as better. The top paper is "
        f"{best['paper']}, with raw scores {shown}. If those are poor scores, rerun {remedy}."
    )


def cut(agenda: Agenda) -> list[str]:
    summary = agenda.summary
    if not agenda.has_probabilities:
        return []
    tracks = ", ".join(f"{track} {places}" for track, places in summary["places_by_track"].items())
    groups, (low, high) = summary["groups"], summary["discuss"]
    lines = [
        f"For {count_of(summary['places'], 'place')}{f' ({tracks})' if tracks else ''}: "
        f"{groups['accept']:,} to accept, {groups['discuss']:,} to discuss "
        f"(p_accept {low:g} to {high:g}) and {groups['reject']:,} to reject.",
        f"Compared with raw means, the ranking changes who gets "
        f"{count_of(summary['places_changed_from_raw_mean'], 'place')}.",
    ]
    if agenda.cut.decided:
        lines.append(
            "Already decided: {already_accepted} accepted, {already_rejected} rejected.".format(
                **summary
            )
        )
    for draw in summary["lottery"]["draws"] if summary["lottery"] else ():
        where = "Lottery" if draw["track"] is None else f"Lottery in track {draw['track']}"
        lines.append(
            f"{where}: {count_of(draw['places'], 'place')} drawn among "
            f"{count_of(draw['entrants'], 'paper')}, with seed {summary['lottery']['seed']}."
            if draw["entrants"]
            else f"{where}: no draw is needed."
        )
    return lines


def next_reviews(agenda: Agenda) -> str:
    papers = agenda.papers.dropna(subset="review_priority").sort_values("review_priority")
    names = ", ".join(papers["paper"].head(NEXT_REVIEWS))
    return f"One more review would help most on: {names}." if names else ""


def convergence(fit: Posterior) -> str:
    provenance = fit.provenance
    if fit.failure:
        advice = "Try another method or model." if fit.is_point else "Try more --draws."
        return f"{fit.failure} {advice}"
    if not (figures := provenance.diagnostics):
        return "The calculation converged. It gives one estimate a paper, with no uncertainty."
    return (
        f"The sampling converged: {count_of(provenance.chains, 'chain')} of {provenance.draws:,} "
        f"draws agree (largest R-hat {figures.quality_max_rhat:.3f}), and each quality rests on "
        f"at least {figures.quality_min_ess_bulk:,.0f} effective draws."
    )
