"""Reviewers' labels that may number each paper's reviews, and so stand for nobody."""

import re
from collections.abc import Iterator

import numpy as np

from ...support import Notice
from .. import notices
from ..tables.headers import vocabulary
from ..tables.ids import Ids, id_pattern, slot
from ..tables.values import SAMPLE
from ..validate.reading import Reading

_SIGNATURE = re.compile(r".*/(Paper|Submission)[0-9]+/\w*Reviewer\w+")
_FIRST = re.compile(r"^[^0-9@]+1\W*$")  # Evaluator 1
_THINGS = vocabulary("review score rating grade vote mark evaluation report anonreviewer slot")
_ROLES = vocabulary("reviewer referee rev reader")
_MAYBE_PEOPLE = vocabulary("r judge assessor rater evaluator expert marker") | {""}
_MOST_SLOTS = 12
_FEW_PEOPLE, _MANY_PAPERS = 6, 50


def of_reviewers(reading: Reading) -> Iterator[Notice]:
    paper, reviewer = reading.paper[reading.rows], reading.reviewer[reading.rows]
    labels = reviewer.used
    if len(labels) >= 2 and all(map(_SIGNATURE.fullmatch, labels)):
        yield notices.SIGNATURES(example=labels[0])
    elif len(labels) >= max(10, 1.5 * len(paper.used), 0.95 * len(paper.codes)):
        yield notices.FRESH_REVIEWERS()
    elif 2 <= len(labels) <= 2 * _MOST_SLOTS and _are_slots(paper, reviewer):
        yield notices.SLOTS(labels=sorted(filter(slot, labels)))
    else:
        yield from _among_names(reviewer)


def _are_slots(paper: Ids, reviewer: Ids) -> bool:
    labels = reviewer.used
    slots = {label: found for label in labels if (found := slot(label))}
    stems = {stem for stem, _ in slots.values()}
    if sum(stem in _THINGS for stem, _ in slots.values()) >= 2:
        return True
    if len(slots) < len(labels) or len(labels) > _MOST_SLOTS:
        return False
    # Slots fill from the first: a paper with three reviews has numbers 1, 2 and 3.
    number = np.array([slots.get(label, ("", 0))[1] for label in reviewer.labels])
    load = np.bincount(paper.codes)
    last = np.zeros_like(load)
    np.maximum.at(last, paper.codes, number[reviewer.codes])
    last, load = last[load > 0], load[load > 0]
    if np.mean(last == load) < 0.8:
        return False
    # So does a jury that scores everything, but then no paper has fewer than another.
    is_ragged = len(stems) == 1 and (last == load).all() and (load < load.max()).sum() >= 4
    is_long = len(labels) <= _FEW_PEOPLE and stems <= _MAYBE_PEOPLE and len(load) >= _MANY_PAPERS
    return stems <= _ROLES or is_ragged or is_long


def _among_names(reviewer: Ids) -> Iterator[Notice]:
    labels = reviewer.used
    if len(labels) > SAMPLE:  # a placeholder would be among the busiest
        labels = reviewer.labels[np.argsort(-np.bincount(reviewer.codes))[:SAMPLE]]
    if not (firsts := list(filter(_FIRST.search, labels))):
        return
    patterns = {label: id_pattern(label) for label in labels}
    named = sum("@" in label or "0" not in own for label, own in patterns.items())
    for first in firsts:
        numbered = sorted(label for label, own in patterns.items() if own == patterns[first])
        if 1 < len(numbered) <= _MOST_SLOTS and named > 1:
            yield notices.SOME_NUMBERED(count=len(numbered), ids=numbered)
