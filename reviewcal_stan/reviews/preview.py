"""The corner of a file as it stands, with the role that each column was given."""

from dataclasses import dataclass
from html import escape

from ..support import count_of, printable

WIDEST = 16


@dataclass(frozen=True)
class Preview:
    """It names reviewers, so it is shown, and never saved."""

    where: str
    numbers: list[str]  # of the rows in the file
    rows: list[list[str]]  # the header's, and then the first few
    roles: list[str]  # empty where none was given
    private: list[list[bool]]  # the cells that may name a reviewer
    more: int  # columns that are not shown
    paper: str = ""  # one of them, as it was read

    def lines(self) -> list[str]:
        table = [[number, *map(_clipped, row)] for number, row in self._numbered(self.rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
        return [f"{printable(self.where)} begins:", *lines, *self._below()]

    def html(self) -> str:
        """A notebook is saved and passed on, so it hides those cells."""
        rows = [
            ["•••" if hidden and cell else cell for cell, hidden in zip(*pair, strict=True)]
            for pair in zip(self.rows, self.private, strict=True)
        ]
        body = "".join(
            f"<tr><th>{number}</th>{''.join(f'<td>{escape(_clipped(c))}</td>' for c in row)}</tr>"
            for number, row in self._numbered(rows)
        )
        below = "".join(f"<p>{escape(line)}</p>" for line in self._below())
        return f"<table>{body}</table>{below}"

    def _numbered(self, rows: list[list[str]]) -> list[tuple[str, list[str]]]:
        roles = [("Read as", [role or "-" for role in self.roles])] if any(self.roles) else []
        return [*zip(self.numbers, rows, strict=True), *roles]

    def _below(self) -> list[str]:
        more = f"  ... and {count_of(self.more, 'more column')}." if self.more else ""
        return list(filter(None, [more, printable(self.paper)]))


def _clipped(cell: str) -> str:
    line = printable(" ".join(cell[:200].split()))
    return line if len(line) <= WIDEST else line[: WIDEST - 1] + "…"
