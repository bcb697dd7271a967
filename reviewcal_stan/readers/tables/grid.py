"""Grids of text: a `Sheet` as it stands in the file, and a `Table` once its header is known."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...support import BoolArray, InputError, IntArray, Notice, quoted
from .. import notices
from .limits import check_cells

TextArray = NDArray[np.object_]

HEADER_SEARCH_ROWS = 50
MERGED = "\u2060"  # stands in a cell that is merged with the one above; trimmed, it is empty
LEVELS = " › "  # joins the names in a header of two rows; the lower says what the column is
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def as_text(value: Any) -> str:
    """A typed cell as a person would write it: 12.0 is `12`, and anything missing is empty."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float | np.floating):
        if math.isnan(value):
            return ""
        return str(int(value)) if float(value).is_integer() else str(value)
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def trim(text: str) -> str:
    return text.strip() if text.isascii() else text.translate(_INVISIBLE).strip()


def key(header: str) -> str:
    """A header without case, spaces or punctuation: `Paper_ID` is `paperid`."""
    return re.sub(r"[^\w#]|_", "", header.rpartition(LEVELS)[2].casefold())


def grade_key(grade: str) -> str:
    """What is left of a grade when case, spacing and the kind of dash are ignored."""
    return " ".join(grade.casefold().replace("−", "-").replace("–", "-").split())


def each(cells: TextArray, function: Callable[[str], Any], dtype: type = object) -> NDArray[Any]:
    """`function` of every cell, called once for each distinct text."""
    codes, texts = pd.factorize(cells.ravel())
    return np.array([function(text) for text in texts], dtype=dtype)[codes].reshape(cells.shape)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells as text, (row, column), padded with empty strings."""

    where: str  # for messages: the file, and the sheet where there are several
    cells: TextArray
    name: str = ""
    lengths: IntArray | None = None  # cells on each row, where a separator decides that
    ends_mid_row: bool = False
    first_row: int = 1  # the number of the top row; 0 where the header is not a row
    unit: str = "row"
    original: Sheet | None = None  # before any flag changed it

    @classmethod
    def of(cls, where: str, rows: Iterable[Sequence[str]], name: str = "") -> Sheet:
        flat: list[str] = []
        counts: list[int] = []
        remaining = iter(rows)
        # Small batches: a million live row lists would keep the garbage collector busy.
        while batch := list(islice(remaining, 256)):
            counts += map(len, batch)
            flat += chain.from_iterable(batch)
            check_cells(len(counts), max(counts[-256:]), where)
        lengths = np.array(counts, dtype=np.intp)
        width = int(lengths.max(initial=0))
        check_cells(len(lengths), width, where)
        values = np.fromiter(flat, dtype=object, count=len(flat))
        if len(values) == len(lengths) * width:
            return cls(where, values.reshape(len(lengths), width), name, lengths)
        cells = np.full((len(lengths), width), "", dtype=object)
        cells[np.arange(width) < lengths[:, None]] = values
        return cls(where, cells, name, lengths)

    @classmethod
    def of_values(cls, where: str, rows: Iterable[Iterable[Any]], name: str = "") -> Sheet:
        texts = ([as_text(value) for value in row] for row in rows)
        return replace(cls.of(where, texts, name), lengths=None)

    @classmethod
    def of_records(cls, where: str, records: Sequence[Mapping[str, Any]]) -> Sheet:
        header = list(dict.fromkeys(chain.from_iterable(records)))
        check_cells(len(records), len(header), where)
        rows = ([record.get(name) for name in header] for record in records)
        return replace(cls.of_values(where, chain([header], rows)), first_row=0, unit="record")

    def top_rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that could be the header, with their positions."""
        rows = enumerate([trim(cell) for cell in row] for row in self.cells)
        filled = ((position, row) for position, row in rows if any(row))
        return islice(filled, HEADER_SEARCH_ROWS if self.first_row else 1)

    def find_header(self, fits: Callable[[list[str]], object]) -> int | None:
        return next((position for position, row in self.top_rows() if fits(row)), None)

    def table(self, position: int, header: Sequence[str] | None = None) -> Table:
        """What lies below row `position`, less empty rows and repeats of the header."""
        names = [trim(cell) for cell in self.cells[position]] if header is None else list(header)
        body = self.cells[position + 1 :]
        kept = np.flatnonzero(~_rows_among(body, [""] * len(names), names))
        table = Table(
            self.where,
            names,
            body if len(kept) == len(body) else body[kept],
            kept + position + 1 + self.first_row,
            self.unit,
            sheet=self if header is None else None,
            top=position,
            origins=[[column] for column in range(len(names))],
        )
        if above := self._rows_above(position + 1 if header else position, table):
            table.skipped["title row{s}"] = above
        if self.lengths is None or header is not None or not len(kept):
            return table
        return self._aligned(table, self.lengths[kept + position + 1], self.lengths[position])

    def _rows_above(self, end: int, table: Table) -> int:
        """Count title rows. Data up there, as after sorting with the header, must not be lost."""
        above = [(position, row) for position, row in self.top_rows() if position < end]
        for position, row in above:
            filled = [column for column, cell in enumerate(row) if cell]
            if len(filled) >= 3 and any(row[column] in table.cells[:, column] for column in filled):
                raise InputError(
                    f"{self.where}, row {position + self.first_row}: this looks like data, but "
                    "stands above what was taken as the header or the first review. Move it, mend "
                    "it or delete it. If the sheet holds several tables, keep only the scores."
                )
        return len(above)

    def _aligned(self, table: Table, lengths: IntArray, width: int) -> Table:
        """Refuse rows whose cells may have slid into other columns."""
        long = lengths > width
        if long.all() and np.ptp(lengths) == 0:  # a separator at the end of every row is harmless
            long = ~_rows_among(table.cells[:, width:], [""] * (table.cells.shape[1] - width))
        if long.any():
            row = int(long.argmax())
            stray = "If the separator at the row's end is a stray one, delete it. "
            if any(table.cells[row, width:]):
                stray = ""
            raise InputError(
                f"{table.place(row)}: there are {lengths[row]} cells, but the header has {width}. "
                f"{stray}Put quotes around any cell that holds the separator, such as a decimal "
                "comma."
            )
        short = lengths < width
        if self.ends_mid_row and short[-1] and short.sum() == 1:
            raise InputError(
                f"{table.place(len(table) - 1)}: the file ends in the middle of this row, so it "
                "looks cut off. Export it again, or complete the row."
            )
        if not short.any():
            return table
        first = int(table.numbers[short.argmax()])
        return table.noting(notices.SHORT_ROWS(count=int(short.sum()), first=first))


def _rows_among(cells: TextArray, *wanted: list[str]) -> BoolArray:
    """Which rows are one of these, give or take stray spaces."""
    if not cells.shape[1]:
        return np.ones(len(cells), dtype=bool)
    starts = {row[0] for row in wanted}
    found = np.fromiter(map(starts.__contains__, map(str.strip, cells[:, 0])), bool, len(cells))
    found[found] = [list(map(str.strip, row)) in wanted for row in cells[found]]
    return found


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of text. Rows remember their number in the file.

    The reasons in `skipped` follow a count, and mark their plural as in `review{s}`.
    """

    where: str
    header: list[str]
    cells: TextArray
    numbers: NDArray[Any]
    unit: str = "row"
    skipped: Counter[str] = field(default_factory=Counter)
    notices: tuple[Notice, ...] = ()
    under: TextArray | None = None  # once melted, the header that each row stood under
    other_sheets: int = 0
    sheet: Sheet | None = None  # unless its columns have been rearranged
    top: int = 0  # the position of the header there
    origins: Sequence[Sequence[int]] = ()  # for each column, those of the sheet that it came from

    def __len__(self) -> int:
        return len(self.cells)

    def place(self, row: int) -> str:
        across = "row" if self.unit == "column" else "column"  # as it stands in the file
        column = "" if self.under is None else f", {across} {quoted(self.under[row])}"
        return f"{self.where}, {self.unit} {self.numbers[row]}{column}"

    def find(self, *keys: str) -> int | None:
        """The first column with one of these keys, trying them in turn."""
        own = [key(name) for name in self.header]
        return next((own.index(wanted) for wanted in keys if wanted in own), None)

    def found(self, *keys: str) -> list[int]:
        """The same as a role's columns."""
        return [] if (column := self.find(*keys)) is None else [column]

    def column(self, column: int | None) -> TextArray:
        """Trimmed cells; all empty for a column that is not there."""
        if column is None:
            return np.full(len(self), "", dtype=object)
        return each(self.cells[:, column], trim)

    def joined(self, columns: Sequence[int]) -> TextArray:
        """The ids that these columns make together; empty where any of them is."""
        ids, *parts = map(self.column, columns)
        for part in parts:
            ids = np.where((ids == "") | (part == ""), "", ids + "/" + part)
        return ids

    def named(self, *keys: str) -> TextArray:
        return self.column(self.find(*keys))

    def without(self, rows: BoolArray, reason: str, count: int | None = None) -> Table:
        if not rows.any():
            return self
        skipped = self.skipped + Counter({reason: int(rows.sum()) if count is None else count})
        return replace(self.only(~rows), skipped=skipped)

    def only(self, rows: BoolArray | IntArray) -> Table:
        under = None if self.under is None else self.under[rows]
        return replace(self, cells=self.cells[rows], numbers=self.numbers[rows], under=under)

    def with_columns(self, columns: Mapping[str, Sequence[str] | TextArray]) -> Table:
        """The same rows with these columns in place of their own."""
        check_cells(len(self), len(columns), self.where)
        cells = np.empty((len(self), len(columns)), dtype=object)
        for position, column in enumerate(columns.values()):
            cells[:, position] = column
        return replace(self, header=list(columns), cells=cells, sheet=None)

    def noting(self, *more: Notice) -> Table:
        return replace(self, notices=(*self.notices, *more))
