"""Files that can be read, but whose plain reading is probably not what their author meant."""

import re

import numpy as np

from ...support import FloatArray, InputError, Notice, quoted, stop
from .. import notices
from ..tables import key
from ..tables.headers import vocabulary
from ..tables.ids import Ids

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERED = re.compile(r"(?P<stem>\D*?)[\W_]*(?P<slot>[0-9]{1,2}|(?<![^\W_])[a-h])\W*")
_SIGNATURE = re.compile(r".*/(Paper|Submission)[0-9]+/\w*Reviewer\w+")
_THINGS = vocabulary("review score rating grade vote mark evaluation report anonreviewer slot")
_ROLES = vocabulary("reviewer referee rev reader")
_MAYBE_PEOPLE = vocabulary("r judge assessor rater evaluator expert marker") | {""}
_MOST_SLOTS = 12
_FEW_PEOPLE, _MANY_PAPERS = 6, 50
_MOST_TRACKS = 200


def slot(label: str) -> tuple[str, int] | None:
    """`Review 2`, `Review B` and `second review` are all ("review", 2)."""
    text = label.casefold()
    if len(text) > 40:
        return None
    for number, ordinal in enumerate(_ORDINALS, start=1):
        text = re.sub(rf"^(?:{ordinal}|{number}(?:st|nd|rd|th))\b(.*)", rf"\1 {number}", text)
    if not (match := _NUMBERED.fullmatch(text)):
        return None
    place = match["slot"]
    return key(match["stem"]), int(place) if place.isdigit() else ord(place) - ord("a") + 1


def check_slots(paper: Ids, reviewer: Ids, where: str) -> list[Notice]:
    """Stop at labels that number each paper's reviews; return a notice of milder doubts."""
    labels = reviewer.used
    if len(labels) >= 2 and all(map(_SIGNATURE.fullmatch, labels)):
        raise stop(
            "{where}: reviewers such as {example!q} are OpenReview signatures, which change from "
            "paper to paper. Save notes.json and groups.json with the script in the project's "
            "docs/inputs.md; or, if each is one person throughout, add {--confirm-reviewers}.",
            where=where,
            example=labels[0],
        )
    if not 2 <= len(labels) <= 2 * _MOST_SLOTS:
        return []
    slots = {label: found for label in labels if (found := slot(label))}
    stems = {stem for stem, _ in slots.values()}
    certain = sum(stem in _THINGS for stem, _ in slots.values()) >= 2
    if not certain:
        if len(slots) < len(labels) or len(labels) > _MOST_SLOTS:
            return []
        # Slots fill from the first: a paper with three reviews has numbers 1, 2 and 3.
        number = np.array([slots.get(label, ("", 0))[1] for label in reviewer.labels])
        load = np.bincount(paper.codes)
        last = np.zeros_like(load)
        np.maximum.at(last, paper.codes, number[reviewer.codes])
        if np.mean((last == load)[load > 0]) < 0.8:
            return []
        is_few = len(labels) <= _FEW_PEOPLE
        is_long = is_few and stems <= _MAYBE_PEOPLE and np.count_nonzero(load) >= _MANY_PAPERS
        if not (stems <= _ROLES or is_long):
            return [notices.NUMBERED_ALIKE()] if is_few and len(stems) == 1 else []
    raise stop(
        "{where}: the reviewers {labels:4} look like places on each paper's list of reviews, not "
        "people, and a place has no bias to correct. Get an export that says who wrote each "
        "review, or name that column with {--reviewer}. If each label is one and the same person "
        "throughout, add {--confirm-reviewers}.",
        where=where,
        labels=sorted(slots),
    )


def check_one_scale(track: Ids, paper: Ids, scores: FloatArray, where: str) -> None:
    """Stop if one track's scores go far beyond a scale that another track fills."""
    order = np.argsort(track.codes, kind="stable")
    groups = np.split(scores[order], np.cumsum(np.bincount(track.codes))[:-1])
    by_size = sorted(range(len(groups)), key=lambda code: -len(groups[code]))[:_MOST_TRACKS]
    codes = [code for code in by_size if len(groups[code]) >= 6]
    # Reviews of one paper agree, so the evidence lies between the counts of papers and of reviews.
    track_of = np.full(len(paper.labels), len(groups))
    track_of[paper.codes] = track.codes
    papers = np.bincount(track_of, minlength=len(groups))
    size = np.sqrt([len(groups[code]) * papers[code] for code in codes])
    low = np.array([groups[code].min() for code in codes])
    high = np.array([groups[code].max() for code in codes])
    for wide, code in enumerate(codes):
        own = np.sort(groups[code])
        inside = (np.searchsorted(own, high, "right") - np.searchsorted(own, low)) / len(own)
        beyond = np.maximum(high[wide] - high, low - low[wide])
        fills_a_scale = (low <= 1) & (high > low) & (beyond >= 0.4 * (high - low))
        far_apart = (high > 0) & (high[wide] > 4 * high)
        unlikely = (inside <= 0.75) & (inside**size < 1e-3)
        if (differs := (fills_a_scale | far_apart) & unlikely).any():
            narrow = int(differs.argmax())
            raise different_scales(
                where,
                f"{quoted(track.labels[codes[narrow]])} has scores from {low[narrow]:g} to "
                f"{high[narrow]:g}, and {quoted(track.labels[code])} from {low[wide]:g} to "
                f"{high[wide]:g}",
            )


def different_scales(where: str, evidence: str) -> InputError:
    return stop(
        "{where}: the tracks seem to use different scales: {evidence}. Fit each track from a file "
        "of its own, or from its own sheet with {--sheet}. If they do share one scale, state it "
        "with {--scale:LO:HI}.",
        where=where,
        evidence=evidence,
    )
