"""Earlier rounds are gathered, checked against the current one, and attached to it."""

import difflib
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..posterior import Posterior, storage
from ..readers import read_reviews
from ..readers.options import several
from ..reviews import Scale
from ..reviews.table import Reviews
from ..support import Notice, as_path, quoted, stop
from . import notices

Round: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Reviews | Posterior
History: TypeAlias = Round | Sequence[Round] | None

SAME_ROUND = 0.8  # of the smaller round's reviews, with the same paper, reviewer and score
HARDLY_ANY = 0.2  # of the current reviewers
# This many scores reach near their scale's ends; and ends this share of the range apart differ.
ENOUGH_SCORES, OTHER_ENDS = 50, 0.3
ALIKE, MOST_COMPARISONS, MOST_NAMED = 0.85, 250_000, 10


def with_history(
    reviews: Reviews, history: History, read: Callable[..., Reviews] = read_reviews
) -> Reviews:
    """The same reviews, with these rounds added to any that they have."""
    if not (rounds := [_opened(each, read) for each in several(history)]):
        return reviews
    scale = reviews.scale
    for number, each in enumerate(rounds):
        _require_same_scale(reviews, each)
        for other in rounds[:number]:
            _require_same_scale(other, each)
        if scale.origin == "assumed":  # a few scores show little of their scale
            low, high = min(scale.low, each.scale.low), max(scale.high, each.scale.high)
            scale = replace(scale, low=low, high=high)
    tables, count = [], 0
    for table in (each.all_rounds() for each in (reviews, *rounds)):
        tables.append(table.assign(round=table["round"] + count))
        count += table["round"].max() + 1
    earlier = _counted_once(pd.concat(tables, ignore_index=True)).query("round > 0")
    earlier = earlier.assign(round=pd.factorize(earlier["round"], sort=True)[0] + 1)
    noticed = list(reviews.source.notices)
    if alike := _alike(reviews.reviewer_ids, pd.Index(earlier["reviewer"].unique())):
        pairs = [f"{quoted(now)} and {quoted(then)}" for now, then in alike.items()]
        noticed.append(
            notices.SPELT_OTHERWISE(count=len(pairs), pairs="; ".join(pairs[:MOST_NAMED]))
        )
    if earlier.empty:
        noticed.append(notices.SAME_ROUND())
    source = replace(reviews.source, notices=tuple(dict.fromkeys(noticed)))
    return Reviews(reviews.to_frame(), scale, reviews.papers, source, earlier)


def earlier_rounds(reviews: Reviews) -> list[Reviews]:
    """Its history, to give to other reviews."""
    return [Reviews(table, reviews.scale) for _, table in reviews.history.groupby("round")]


def _opened(source: Round, read: Callable[..., Reviews]) -> Reviews:
    if isinstance(source, str | os.PathLike):
        path = storage.file_at(as_path(source))
        if path.suffix == ".nc" or storage.is_saved_fit(path):
            return storage.load(path, storage.reviews_of)
    if isinstance(source, Posterior):
        return source.reviews
    return source if isinstance(source, Reviews) else read(source)


def _require_same_scale(later: Reviews, earlier: Reviews) -> None:
    ours, theirs = later.scale, earlier.scale
    grades = later.source.grades.items()
    if ours.lower_is_better != theirs.lower_is_better:
        cause = "direction"
    elif any(earlier.source.grades.get(grade, value) != value for grade, value in grades):
        cause = "order of grades"
    elif _differ(ours, theirs, later.design.score, earlier.all_rounds()["score"].to_numpy()):
        cause = "scale"
    else:
        return
    first, second = (
        f"{each.source.name or name} has scores from {each.design.score.min():g} to "
        f"{each.design.score.max():g}, on a scale of {each.scale}"
        for each, name in ((later, "This round"), (earlier, "An earlier round"))
    )
    raise stop(
        "The history has another {cause}, so its biases do not carry over. {first}. {second}. If "
        "the rounds were scored alike, read them with the same {--scale}, {--lower-is-better} and "
        "{--grades}. If not, leave that round out.",
        cause=cause,
        first=first,
        second=second,
    )


def _differ(ours: Scale, theirs: Scale, scores: np.ndarray, earlier: np.ndarray) -> bool:
    if "assumed" not in (ours.origin, theirs.origin):
        return (ours.low, ours.high) != (theirs.low, theirs.high)
    # How far each set of scores reaches beyond the other, at either end.
    beyond = np.array([earlier.min() - scores.min(), scores.max() - earlier.max()])
    most = OTHER_ENDS * max(np.ptp(scores), np.ptp(earlier))
    return bool(
        (len(earlier) >= ENOUGH_SCORES and beyond.max() > most)
        or (len(scores) >= ENOUGH_SCORES and -beyond.min() > most)
    )


def _counted_once(table: pd.DataFrame) -> pd.DataFrame:
    """Where two rounds are one, even but for late reviews, each paper stays in the first only."""
    review, size = ["paper", "reviewer", "score"], table["round"].value_counts()
    twice = table.merge(table, on=review, suffixes=("", "_again")).query("round < round_again")
    kept = np.ones(len(table), bool)
    for (first, again), shared in twice.value_counts(["round", "round_again"]).items():
        if shared >= SAME_ROUND * min(size[first], size[again]):
            repeated = table["paper"].isin(table["paper"][table["round"] == first])
            kept &= ~(repeated & (table["round"] == again)).to_numpy()
    return table[kept]


def _alike(current: pd.Index, earlier: pd.Index) -> dict[str, str]:
    """Newcomers whose id is nearly that of someone who has not returned."""

    def plain(name: str) -> tuple[tuple[int, ...], str]:
        """Ids with other numbers are other people, and so may be those of one mail domain."""
        text = unicodedata.normalize("NFKD", name.casefold().partition("@")[0].removesuffix(".0"))
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
        numbers = tuple(map(int, re.findall("[0-9]{1,30}", text)))
        return numbers, " ".join(sorted(re.findall(r"[^\W0-9_]+", text)))

    absent: dict[tuple[int, ...], dict[str, str]] = {}
    for name in earlier.difference(current):
        numbers, letters = plain(name)
        absent.setdefault(numbers, {})[letters] = name
    pairs, newcomers = {}, current.difference(earlier)
    for name in newcomers:
        numbers, letters = plain(name)
        known = absent.get(numbers, {})
        if letters not in known and len(known) * len(newcomers) <= MOST_COMPARISONS:
            letters = next(iter(difflib.get_close_matches(letters, known, 1, ALIKE)), letters)
        if letters in known:
            pairs[name] = known[letters]
    return pairs


def of_history(reviews: Reviews) -> list[Notice]:
    if reviews.history.empty:
        return []
    noticed, found = [], int(np.count_nonzero(reviews.earlier_load))
    if found < HARDLY_ANY * reviews.n_reviewers:
        noticed.append(notices.FEW_RETURN(found=found, count=reviews.n_reviewers))
    scores = reviews.design.score, reviews.history["score"].to_numpy()
    assumed = replace(reviews.scale, origin="assumed")
    if _differ(assumed, assumed, *scores):
        now, then = (f"{own.min():g} to {own.max():g}" for own in scores)
        noticed.append(notices.OTHER_RANGE(now=now, then=then))
    return noticed
