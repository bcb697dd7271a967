"""Columns that were read as they should not be, or that were not read and should be."""

import re
from collections.abc import Iterator
from itertools import compress, takewhile

import numpy as np
import pandas as pd

from ...support import Notice
from .. import notices
from ..extract import Extract, Roles
from ..shape.columns import per_review
from ..tables import Table, each
from ..tables.headers import ANYTHING, WEIGHTS, is_whole_score, names_a_sum, words
from ..tables.values import ROUNDING, SAMPLE, bare_numbers, weights_in
from ..validate.reading import Reading


def not_read(reading: Reading) -> Iterator[Notice]:
    if reading.amounts:
        yield notices.AMOUNTS(columns=list(reading.amounts))
    if unread := [name for name in reading.extract.others if name and name not in reading.amounts]:
        yield notices.UNREAD_COLUMNS(columns=unread)


def of_criteria(table: Table, roles: Roles, is_guessed: bool) -> Iterator[Notice]:
    """The score against the columns of numbers beside it."""
    score, *more = roles["score"]
    if more or not (others := per_review(table, roles)):
        return
    name, other = table.header[score], table.header[others[0]]
    if is_guessed and not is_whole_score(name):
        yield notices.ONE_CRITERION(score=name, other=other, columns=[name, other])
    sides = range(score - 1, -1, -1), range(score + 1, len(table.header))
    left, right = (sorted(takewhile(others.__contains__, side)) for side in sides)
    parts = left if len(left) >= len(right) else right
    values = bare_numbers(table.cells[:, [score, *parts]])
    total, values = np.split(values[~np.isnan(values[:, 0])], [1], axis=1)
    names = [table.header[part] for part in parts]
    wrong = np.abs(np.nansum(values, axis=1) - total[:, 0]) > ROUNDING
    if not (1 < len(parts) < len(wrong) - 1 and wrong.any() and all(names)):
        return
    if (weights := weights_in(total[:, 0], values)) is None:
        if names_a_sum(name) or wrong.mean() < 0.3:
            yield notices.WRONG_TOTAL(count=int(wrong.sum()), score=name, columns=names)
    elif 1 < np.count_nonzero(weights) < len(parts):
        omitted = list(compress(names, weights == 0))
        yield notices.PARTIAL_TOTAL(score=name, omitted=omitted, columns=names)


def unused_weights(extract: Extract) -> list[Notice]:
    """By their name, or as the numbers that go with each criterion, or as shares in headers."""
    named, criterion = [], extract.cells.get("criterion")
    for header, cells in extract.others.items():
        own = set(words(header))
        if own & WEIGHTS or not (criterion is None or cells is criterion or own & ANYTHING):
            values = pd.Series(bare_numbers(each(cells[:SAMPLE], lambda text: text.rstrip("% "))))
            groups = values if criterion is None or own & WEIGHTS else criterion[:SAMPLE]
            if values.nunique() > 1 and values.groupby(groups).nunique().max() == 1:
                named.append(header)
    headers = extract.headers["score"] if criterion is None else pd.unique(criterion[:SAMPLE])
    shares = {name: share[1] for name in headers if (share := re.search(r"([0-9]+) ?%", name))}
    if len(set(shares.values())) > 1:
        named += shares
    return [notices.UNUSED_WEIGHTS(columns=named)] if named else []
