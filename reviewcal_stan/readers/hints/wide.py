"""Columns of a wide table that stand for something else than they were taken for."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...support import FloatArray, Notice
from .. import notices
from ..extract import Extract, Matrix
from ..options import Options
from ..shape.summaries import FOREIGN, figures, is_summary
from ..tables import Table, key
from ..tables.headers import CRITERION_WORDS, SUMMARY_WORDS, suggests, unnumbered, vocabulary, words
from ..tables.values import MARKERS, bare_numbers, holds_numbers
from ..validate.reading import Reading

_SERIAL = re.compile(r"[0-9]+|(?<=[a-z _])[A-Z]$")  # of Judge 1, or JudgeA
_OF_A_PERSON = vocabulary("age years experience seniority gender sex confidence expertise minutes")
_OF_A_POST = vocabulary(
    "room panel table group team grade class level year taught no number alter jahre berufsjahre "
    "erfahrung raum gruppe edad años grupo sala âge groupe salle"
)
# One of these words casts doubt on an assessor's header, though some are surnames too.
_DOUBTFUL = (FOREIGN | CRITERION_WORDS) | vocabulary(
    "round rounds stage phase cycle age year years months weeks duration budget amount cost costs "
    "resubmission revision version diff difference delta gap rounded normalised normalized "
    "agreed moderated adjusted calibrated scaled corrected percentile eligible eligibility "
    "shortlisted withdrawn runde dauer differenz gerundet quality merit"
)


def of_matrix(matrix: Matrix, options: Options) -> Iterator[Notice]:
    table, assessors = matrix.table, matrix.assessors
    yield from _of_slots(table, assessors)
    if options.confirm_reviewers:
        return
    names, values = [table.header[c] for c in assessors], bare_numbers(table.cells[:, assessors]).T
    affixes = Counter(b.replace(a, "*") for a in names for b in names if a in b != a and a[1:])
    for pattern, count in affixes.most_common(1):
        is_marked = len(key(pattern)) > 2 or re.fullmatch(r"\*[\W_]+[0-9]\W*", pattern)
        if count > 1 and 4 * count > len(names) and is_marked:
            doubt = "seems to be another's second round, or to be worked out from their scores"
            yield notices.ODD_ASSESSOR(doubt=doubt, column=pattern)
            return
    if crossed := _crossed(names):
        yield notices.TWO_IN_A_HEADER(example=names[0], counts=crossed)
        return
    doubts = dict(_of_numbers(names, values))
    yield from (notices.ODD_ASSESSOR(doubt=doubt, column=name) for name, doubt in doubts.items())
    if odd := [name for name in _oddly_named(names) if name not in doubts]:
        yield notices.ODD_NAMES(alike=len(names) - len(odd), count=len(names), columns=odd)


def of_papers(reading: Reading) -> Iterator[Notice]:
    """Where the papers are columns, one of them may describe the assessor."""
    rows = reading.rows
    own = pd.Series(reading.score.values[rows]).groupby(
        reading.paper.labels[reading.paper.codes[rows]]
    )
    low, middle, high = own.min(), own.median(), own.max()
    odd = set(_oddly_named(list(middle.index)))
    odd |= {n for n in middle.index if n.endswith(("?", "？")) or _is_of_a_person(n)}
    if len(middle) > 2:
        odd |= set(middle.index[middle > 2 * high.nlargest(2).iloc[-1]])
        odd |= set(middle.index[(high <= 1) & (low == 0) & (high.median() > 4) & (own.size() > 3)])
    if odd and len(odd) < len(middle):
        yield notices.ODD_PAPERS(columns=sorted(odd))


def _is_of_a_person(name: str) -> bool:
    own = set(words(name))
    return bool(own) and (own <= _OF_A_POST or (len(own) < 4 and bool(own & _OF_A_PERSON)))


def _crossed(names: list[str]) -> str:
    """`2 by 3`, for headers that are each a round and a judge, or a judge and a criterion."""
    parts = [words(name) for name in names]
    for at in range(1, min(map(len, parts))):
        for split in (at, -at):
            pairs = {(tuple(own[:split]), tuple(own[split:])) for own in parts}
            first, second = (Counter(side) for side in zip(*pairs, strict=True))
            is_full = len(pairs) >= max(4, 0.75 * len(first) * len(second))
            if is_full and min(len(first), len(second)) > 1:
                return f"{len(first)} by {len(second)}"
    return ""


def _of_numbers(names: list[str], values: FloatArray) -> Iterator[tuple[str, str]]:
    """What else each line of (assessor, paper) numbers seems to be."""
    table = pd.DataFrame(values.T)
    kinds, counts, sums = table.nunique().to_numpy(), table.count(axis=1), table.sum(axis=1)
    are_places = (table.min() == 1) & (table.max() <= len(table)) & (kinds > 0.6 * table.count())
    highest = np.fmax.reduce(values, axis=1, initial=-np.inf)
    for at, name in enumerate(names):
        given, ceiling = ~np.isnan(values[at]), np.delete(highest, at).max(initial=0)
        if doubt := _doubt(name, values[at, given], np.delete(values[:, given], at, 0), ceiling):
            yield name, doubt
        elif len(names) > 2:
            own, usual = table[at], np.median(np.delete(kinds, at))
            if kinds[at] == 2 and own.count() >= 6 and own.max() <= 2 < usual:
                yield name, "has two small values, where the others have many"
            elif are_places[at] and not are_places.all() and kinds[at] > 3:
                means = ((sums - own) / (counts - 1)).rank()
                is_reversed = means.nunique() > 1 and own.rank().corr(means) < -0.85
                if is_reversed or kinds[at] >= max(8, 0.8 * len(table), 1.2 * usual):
                    yield name, "ranks or numbers the rows"


def _doubt(name: str, own: FloatArray, others: FloatArray, ceiling: float) -> str | None:
    """On more evidence than chance would give a person."""
    rows = (~np.isnan(others)).sum(axis=0) > 1
    own, others = own[rows], others[:, rows]
    gaps = np.fmax.reduce(others, initial=-np.inf) - np.fmin.reduce(others, initial=np.inf)
    if np.sum(gaps > 0) >= 4 and figures(own, others, "gap", 0.051):
        return "holds the gap of the others"
    if len(own) >= 4 and ceiling > 0 and np.mean(own > 2 * ceiling) > 0.3:
        return "holds much larger numbers than the others"
    return "is named like a criterion, a detail or a sum" if _DOUBTFUL & {*words(name)} else None


def _oddly_named(names: list[str]) -> list[str]:
    """Quiz, among JudgeA, JudgeB and JudgeC."""
    patterns = [_SERIAL.sub("0", name) for name in names]
    usual, count = Counter(patterns).most_common(1)[0]
    odd = [name for name, own in zip(names, patterns, strict=True) if own != usual]
    return odd if len(odd) < count > 2 else []


def _of_slots(table: Table, assessors: list[int]) -> Iterator[Notice]:
    """Beside a matrix's columns, a few labels that never come twice in a row: who gave each."""
    beside: dict[str, list[int]] = {}
    for column, name in enumerate(unnumbered(table.header)):
        if column not in assessors and {column - 1, column + 1}.intersection(assessors):
            beside.setdefault(name, []).append(column)
    for name, columns in beside.items():
        cells = table.cells[:, columns]
        could_be_chance = len(table) < 20 and holds_numbers(cells.ravel())
        if len(columns) < 2 or (could_be_chance and not suggests(name, "reviewer")):
            continue
        rows = [[cell for cell in row if cell.lower() not in ("", *MARKERS)] for row in cells]
        labels = [cell for row in rows for cell in row]
        if len(set(labels)) < 0.75 * len(labels) and all(len({*r}) == len(r) for r in rows):
            yield notices.NAMES_BESIDE_SCORES(column=name)


def of_further_scores(extract: Extract) -> Iterator[Notice]:
    """Beside pairs of reviewer and score, a column of scores that has no reviewer."""
    reviews = pd.DataFrame(
        {"paper": extract.cells["paper"], "score": bare_numbers(extract.scores[0])}
    ).dropna()
    papers, scores = reviews["paper"], reviews["score"]
    reviews["slot"] = reviews.groupby("paper").cumcount()
    others = reviews.pivot(index="slot", columns="paper", values="score")
    means, found = others.mean(), []
    for name, cells in extract.others.items():
        values = pd.Series(bare_numbers(cells)[reviews.index], reviews.index).groupby(papers)
        own = values.first()
        is_alike = own.dropna().between(scores.min() - 1, scores.max() + 1).all()
        is_alike &= (scores % 1).any() or not (own % 1).any()
        if not is_alike or own.nunique() < 2 or values.nunique().max() > 1:
            continue
        is_long = own.count() >= 10  # or one reviewer may be the highest throughout
        summaries = "mean sum median min max gap count" if is_long else "mean sum"
        is_named_so = SUMMARY_WORDS.intersection(words(name)) or is_summary(name)
        if is_named_so or figures(own.to_numpy(), others.to_numpy(), summaries, 0.051):
            continue
        follows = is_long and means.nunique() > 1 and own.corr(means) > 0.6
        if follows or suggests(name, "score"):
            found.append(name)
    if found:
        yield notices.UNSIGNED_SCORES(count=len(found), columns=found)
