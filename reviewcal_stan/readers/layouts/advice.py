"""What a table's cells suggest when its headers do not say. It is only ever offered, never used."""

import re
from collections.abc import Iterable, Mapping
from itertools import permutations, product

import pandas as pd

from ...support import InputError
from ..options import Unclear
from ..tables import Table, TextArray, each, quoted, trim
from ..tables.headers import (
    ANYTHING,
    PAPER_WORDS,
    PEOPLE_WORDS,
    ROUND_WORDS,
    is_whole_score,
    names_a_sum,
    suggests,
    vocabulary,
    words,
)
from ..tables.values import MARKERS, NUMBER, SEVERAL
from .direction import is_rank

SAMPLE = 2000
_PAIRWISE = vocabulary("winner loser won lost better worse preferred chosen choice")


def samples(table: Table) -> str:
    first = (next(filter(None, map(trim, cells[:SAMPLE])), "") for cells in table.cells.T)
    shown = [
        f"{quoted(name)} ({quoted(cell[:30])})"
        for name, cell in zip(table.header, first, strict=False)
        if name
    ]
    return f"Its columns, each with a value: {', '.join(shown[:30])}."


def per_review(table: Table, paper: int | None, columns: Iterable[int]) -> list[int]:
    """Those of these columns that hold numbers, which differ between a paper's rows."""
    found = []
    for column in columns:
        cells = pd.DataFrame(
            table.cells[:SAMPLE, [column if paper is None else paper, column]]
        ).map(trim)
        cells = cells[(cells[1] != "") & ~cells[1].str.lower().isin(MARKERS)].drop_duplicates()
        numbers = len(cells) and cells[1].map(NUMBER.fullmatch).notna().mean() > 0.8
        named = ANYTHING | {"round", "stage", "version"}
        if (
            numbers
            and (paper is None or cells[0].duplicated().any())
            and not named & {*words(table.header[column])}
        ):
            found.append(column)
    return found


def likeliest_score(table: Table, columns: list[int]) -> list[str]:
    """The one that is named as the whole, or else all that are no sum or rank, to be added up."""
    cells = {table.header[column]: table.cells[:SAMPLE, column] for column in columns}
    names = [name for name in cells if not suggests(name, "confidence")]
    whole = (n for n in names if is_whole_score(n) or {"mean", "average", "sum"} & {*words(n)})
    parts = pd.DataFrame({n: pd.to_numeric(cells[n], errors="coerce") for n in names}).fillna(0)
    for name in names:
        before = parts.loc[:, :name].iloc[:, -2::-1].cumsum(axis=1).iloc[:, 1:]
        is_sum = len(parts) > 2 and (before.sub(parts[name], axis=0).abs() < 1e-9).all().any()
        if is_sum or is_rank(name) or names_a_sum(name):
            parts = parts.drop(columns=name)
    return next(([name] for name in whole), list(parts) or names)


def what_is_missing(table: Table, chosen: Mapping[str, int | None]) -> InputError:
    missing = [role for role in ("paper", "reviewer", "score") if chosen[role] is None]
    doubt = f"{table.where} has no column that is clearly the {' or the '.join(missing)}."
    cells, paper = [each(column, trim) for column in table.cells[:SAMPLE].T], chosen["paper"]
    values = [set(column) - {""} for column in cells]
    free = [c for c, name in enumerate(table.header) if c not in chosen.values() and values[c]]
    numeric = per_review(table, None, free)
    named = any(_PAIRWISE & {*own} for own in map(words, table.header) if len(own) < 3)
    if (
        named
        and "score" in missing
        and any(len(a & b) >= len(a) / 2 > 0 for a, b in permutations(values[:30], 2))
    ):
        return InputError(
            f"{table.where} holds pairwise choices, which cannot be calibrated here. We need "
            "scores."
        )
    if (
        any(
            len(re.findall(r"[0-9]\s*(?:[;|\n]|,\s|$)", cells[c][0])) > 1
            for c in range(len(cells))
            if values[c]
        )
        and "reviewer" in missing
    ):
        return InputError(f"{doubt} {SEVERAL}")
    rows = next(c for c in (paper, chosen["reviewer"], 0) if c is not None)
    grid = len(set(numeric) - {rows}) > 1 and "score" in missing
    staged = any(ROUND_WORDS & {*words(name)} for name in table.header)
    mend: dict[str, object] = {}
    if grid and len(values[rows]) > 0.8 * len(cells[rows]):
        mend = {"format": "matrix"} | ({"transpose": True} if rows == chosen["reviewer"] else {})
    elif grid and "reviewer" in missing and (staged or any("" in cells[c] for c in numeric)):
        mend = {"format": "matrix"}  # in which papers recur
    else:
        mend = _roles(table, dict(chosen), cells, free)
    flags = " and ".join(f"--{role} COLUMN" for role in missing)
    way_out = f"Use {flags}; or, for a row a paper and a column an assessor, --format matrix."
    return Unclear(f"{doubt} {samples(table)} {way_out}", **mend)


def _roles(
    table: Table, chosen: dict[str, int | None], cells: list[TextArray], free: list[int]
) -> dict[str, object]:
    """A paper and a reviewer each recur, and seldom together."""
    recurring = [c for c in free if len(set(cells[c])) < len(cells[c]) and all(cells[c])][:30]
    numeric = per_review(table, None, free)

    def fitness(pair: tuple[int, int]) -> tuple[float, ...]:
        paper, reviewer = ({*words(table.header[column])} for column in pair)
        hints = len(paper & (PAPER_WORDS | ANYTHING)) + len(
            reviewer & (PEOPLE_WORDS | {"name", "who", "your"})
        )
        distinct = len(set(zip(*(cells[column] for column in pair), strict=True)))
        share = round(distinct / max(len(cells[0]), 1), 1)
        return share, hints, pair[1] not in numeric, len(set(cells[pair[0]]))

    papers, reviewers = (
        [c] if (c := chosen[role]) is not None else recurring for role in ("paper", "reviewer")
    )
    if not (pairs := [pair for pair in product(papers, reviewers) if pair[0] != pair[1]]):
        return {}
    best = max(pairs, key=fitness)
    scores = likeliest_score(table, per_review(table, best[0], (c for c in free if c not in best)))
    found = {"paper": table.header[best[0]], "reviewer": table.header[best[1]], "score": scores}
    mend: dict[str, object] = {role: name for role, name in found.items() if chosen[role] is None}
    return mend if all(mend.values()) and fitness(best)[0] > 0.25 else {}


def stage(header: str, cells: TextArray) -> dict[str, object]:
    """The stage with the most rows."""
    return {"where": [f"{header}={pd.Series(cells).mode()[0]}"]}
