"""A table that no system wrote: find its header and its layout, and make it a long table."""

from dataclasses import replace

import numpy as np

from ...support import InputError
from ..extract import Shaped
from ..options import REQUIRED, Options
from ..tables import Document, Sheet
from ..tables.headers import is_total, named_by, roles_in
from . import blocks, forms, matrix


def shaped(document: Document, options: Options) -> Shaped:
    if not document.sheets:
        raise InputError(
            f"{document.where} is empty or holds no table. It needs a header, such as "
            "paper,reviewer,score, and then one review a row."
        )
    if options.transpose:
        if form := forms.melted_form(document, options):
            return Shaped(*form)
        document = forms.transposed(document)
    found = {sheet: _header(sheet, options) for sheet in document.sheets}
    most = max(count for _, count in found.values())
    is_long = most == len(REQUIRED) or options.columns.keys() & {"reviewer", "score"}
    may_be_matrix = options.format == "matrix" or not (is_long or options.format or options.author)
    if may_be_matrix and (matrices := matrix.find(document, options)):
        return matrix.shaped(document.table(matrices), options)
    table = document.table([(sheet, row) for sheet, (row, n) in found.items() if n == most])
    if options.author:
        table = replace(
            table,
            header=[*(name if name != "reviewer" else "" for name in table.header), "reviewer"],
            cells=np.column_stack([table.cells, np.full(len(table), options.author, object)]),
            origins=[*table.origins, []],
        )
    return Shaped(*blocks.melted_blocks(table, options))


def _header(sheet: Sheet, options: Options) -> tuple[int, float]:
    """The first of the rows that name the most required roles, and how many that is."""
    counts, widths = {}, {}
    for position, row in sheet.top_rows():
        named = roles_in(row) | ({"reviewer"} if options.author else set())
        if len(repeated := roles_in(list(blocks.repeated(row, options)))) > 1:
            named |= repeated
        for role in REQUIRED:
            named |= {role for flag in options.columns.get(role, ()) if named_by(flag, row)}
        if len(named) == len(REQUIRED):
            return position, len(named)
        counts[position] = len(named) + any(map(is_total, row)) / 2
        widths[position] = sum(map(bool, row))
    position = max(counts, key=counts.__getitem__)
    wide = next(row for row in widths if widths[row] > max(widths.values()) / 2)
    return position if counts[position] >= 2 else wide, counts[position]
