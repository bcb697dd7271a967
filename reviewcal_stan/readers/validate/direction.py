"""Which end of the scale is the good one, where the header or the scores' labels say so."""

import re
from collections.abc import Sequence

import numpy as np

from ...support import FloatArray, InputError, joined, quoted, stop, text
from ..options import Unclear
from ..tables.headers import words

Labels = Sequence[tuple[float, str]]

# From the worst to the best.
_LEVELS = (
    "poor|weak|bad|worst|terrible|unacceptable|unsatisfactory|inadequate|insufficient|reject"
    "|mangelhaft|ungenügend|schlecht",
    "fair|average|satisfactory|adequate|borderline",
    "good|strong|accept|gut",
    "excellent|outstanding|exceptional|best",
)
# These may measure something bad, such as risk, so they never overrule --lower-is-better.
_AMOUNTS = {"disagree": 0, "agree": 3, "low": 0, "lowest": 0, "high": 3, "highest": 3, "top": 3}
_LEVEL = {word: level for level, own in enumerate(_LEVELS) for word in own.split("|")}
_WORD = rf"\b(?:(?:very|the|extremely|strong|weak) )?(?:{'|'.join([*_LEVEL, *_AMOUNTS])})\b"
_VALUE = r"(?<![\w.])(?:(?<!\d )-)?[0-9]{1,3}(?:\.[0-9]+)?(?![0-9])"
_RANGE = re.compile(rf"({_VALUE}) ?(?:-|to) ?({_VALUE})[ ,:(]+({_WORD}) ?(?:-|to) ?({_WORD})")
_WORD_FIRST = re.compile(rf"({_WORD}) ?(?:[=:] ?|\((?=-?[0-9]+\)))({_VALUE})")
_VALUE_FIRST = re.compile(rf"({_VALUE}) ?(?:[=:(-]|is|being|means|for)? ?({_WORD})")
_NEGATION = re.compile(
    r"(?i)\b(not|no|non|never|cannot|\w+n['’]t|unable|hard to|below|above|nicht)\b"
)
_BETTER = re.compile(
    r"\b(?:(low|lower|lowest|smaller|less)|high|higher|highest|larger|more)"
    r"(?: (?:scores?|numbers?|values?))?(?: ?= ?| is | are | the | )(?:(better|best)|worse|worst)\b"
)


def check_direction(labels: Labels, lower_is_better: bool, where: str) -> None:
    """Stop if labels such as `1: accept` contradict the direction that was asked for."""
    verdicts = [(value, said) for value, label in labels if (said := _verdict(label))]
    for stated in (verdicts, labels):
        if ends := _contradiction(stated, lower_is_better):
            (good, praise), (bad, blame) = ends
            doubt = f"the labels say that {good:g} means {praise} and {bad:g} means {blame}"
            raise _other_way(f"{where}: {doubt}.", lower_is_better)


def check_header(header: str, scores: FloatArray, lower_is_better: bool, where: str) -> None:
    """Stop if a header such as `Score (1 = excellent, 5 = poor)` contradicts that direction."""
    text = " ".join(re.sub("[−–—]", "-", header.casefold()).split())
    anchors = _anchors(text)
    if match := _BETTER.search(text):
        wrong = (bool(match[1]) == bool(match[2])) != lower_is_better
    elif is_rank(header) and not anchors:
        wrong = not lower_is_better
    elif len(anchors) == 1:
        wrong = _one_end_contradicts(*anchors[0], scores, lower_is_better)
    else:
        wrong = _contradiction(anchors, lower_is_better) is not None
    if wrong:
        raise _other_way(f"{where}: the scores are headed {quoted(header)}.", lower_is_better)


def is_rank(header: str) -> bool:
    own = set(words(header))
    return (
        bool(own & {"rank", "ranking", "place", "placing", "position", "platz", "rang"})
        and len(own) < 5
    )


def shows_direction(labels: Labels) -> bool:
    """Whether we know the words of two labels that differ in how good they are."""
    return len({found[0] for _, label in labels if (found := _level(label, False))}) > 1


def _other_way(evidence: str, lower_is_better: bool) -> InputError:
    if lower_is_better:
        return stop("{evidence} Drop {--lower-is-better}.", evidence=evidence)
    return Unclear(joined([evidence, text("Add {--lower-is-better}.")]), lower_is_better=True)


def _verdict(label: str) -> str:
    found = set(re.findall(r"(?<!un)(accept|reject)", label.casefold()))
    return found.pop() if len(found) == 1 and not _NEGATION.search(label) else ""


def _level(label: str, lower_is_better: bool) -> tuple[int, str] | None:
    """How good a label is, and the word that says so."""
    if verdict := _verdict(label):
        return _LEVEL[verdict], verdict
    known = _LEVEL if lower_is_better else _LEVEL | _AMOUNTS
    own = re.findall(r"[^\W\d]+", label[:60].casefold())[:3]
    found = {known[word]: word for word in own if word in known}
    if len(found) != 1 or _NEGATION.search(label[:60]):
        return None
    return found.popitem()


def _contradiction(labels: Labels, lower_is_better: bool) -> Labels | None:
    """The best and the worst label, if all of their values lie the wrong way round."""
    levels: dict[int, list[tuple[float, str]]] = {}
    for value, label in labels:
        if found := _level(label, lower_is_better):
            levels.setdefault(found[0], []).append((value, found[1]))
    if len(levels) < 2:
        return None
    good, bad = levels[max(levels)], levels[min(levels)]
    wrong = min(good)[0] > max(bad)[0] if lower_is_better else max(good)[0] < min(bad)[0]
    return (good[0], bad[0]) if wrong else None


def _anchors(text: str) -> Labels:
    if match := _RANGE.search(text):
        return [(float(match[1]), match[3]), (float(match[2]), match[4])]
    word_first = [(float(value), word) for word, value in _WORD_FIRST.findall(text)]
    value_first = [(float(value), word) for value, word in _VALUE_FIRST.findall(text)]
    return max(word_first, value_first, key=len)


def _one_end_contradicts(
    value: float, label: str, scores: FloatArray, lower_is_better: bool
) -> bool:
    level, _ = _level(label, lower_is_better) or (1, "")
    given = scores[~np.isnan(scores)]
    if level not in (0, len(_LEVELS) - 1) or not len(given):
        return False
    at_bottom = value <= min(1, given.min())
    if not at_bottom and value < given.max():
        return False
    return (at_bottom == (level > 0)) != lower_is_better
