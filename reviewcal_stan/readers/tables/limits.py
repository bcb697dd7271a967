"""Bounds on input, far above real use, so that a hostile or broken file is refused quickly."""

from ...support import InputError

MOST_FILE_BYTES = 1_000_000_000
MOST_UNPACKED_BYTES = 1_000_000_000
MOST_MEMBERS = 10_000
MOST_CELLS = 50_000_000
MOST_NESTING = 100


def check_cells(rows: int, columns: int, where: str) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{where} spans {rows:,} rows and {columns:,} columns, over the limit of "
            f"{MOST_CELLS:,} cells. Delete stray cells and the columns that are not needed."
        )


def too_deep(where: str) -> InputError:
    return InputError(
        f"{where} is nested more than {MOST_NESTING} levels deep, which no export is. "
        "Export the reviews again."
    )
