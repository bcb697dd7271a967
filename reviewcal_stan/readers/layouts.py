"""A table that no system wrote: find its header and its layout, and read it as a long table."""

from dataclasses import replace

import numpy as np

from ..support import InputError, Setting, stop, text
from .extract import Extract, Roles
from .hints.columns import of_criteria
from .hints.layouts import of_further_scores
from .options import REQUIRED, Options
from .roles.columns import check_not_merged, choose_all
from .shape import blocks, forms, matrix
from .shape.select import filled_down
from .shape.summaries import without_summaries
from .tables import Document, Sheet, Table, key
from .tables.headers import ANYBODY, ANYTHING, is_total, named_by, roles_in
from .validate.statuses import with_statuses_applied


def read(document: Document, options: Options) -> Extract:
    if not document.sheets:
        raise InputError(
            f"{document.where} is empty or holds no table. It needs a header, such as "
            "paper,reviewer,score, and then one review a row."
        )
    if options.transpose:
        if form := forms.melted_form(document, options):
            return _long(*form, options)
        document = forms.transposed(document)
    found = {sheet: _header(sheet, options) for sheet in document.sheets}
    most = max(count for _, count in found.values())
    is_long = most == len(REQUIRED) or options.columns.keys() & {"reviewer", "score"}
    may_be_matrix = options.format == "matrix" or not (is_long or options.format or options.author)
    if may_be_matrix and (matrices := matrix.find(document, options)):
        return matrix.read(document.table(matrices), options)
    table = document.table([(sheet, row) for sheet, (row, n) in found.items() if n == most])
    if options.author:
        named = {"reviewer": np.full(len(table), options.author, object)}
        table = table.with_columns(dict(zip(table.header, table.cells.T, strict=True)) | named)
    return _long(*blocks.melted_blocks(table, options), options)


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


def _long(table: Table, known: Roles, options: Options) -> Extract:
    """`known` has the roles that the layout has settled."""
    flags = {role: names for role, names in options.columns.items() if role not in known}
    roles = choose_all(table, replace(options, columns=flags), known)
    named = ("paper", "reviewer", "title", "track", "criterion")
    table = filled_down(table, [column for role in named for column in roles.get(role, ())])
    author = text("be an author's. If each assessor has a column, use {--format:matrix}")
    for role, vague, doubt in (
        ("reviewer", ANYBODY, author),
        ("paper", ANYTHING, "number the reviews"),
    ):
        if role in flags or role in known:
            continue
        header = table.header[roles[role][0]]
        if key(header) in vague and len(set(table.joined(roles["paper"]))) == len(table) > 1:
            raise stop(
                "{where} seems to have one row a paper, so {header!q} may {doubt}. "
                "Name the {role}'s column with {setting}.",
                where=table.where,
                header=header,
                doubt=doubt,
                role=role,
                setting=Setting(role),
            )
        check_not_merged(table, role, roles[role][0])
    table = without_summaries(table, roles, options.confirm_reviewers)
    extract = Extract.of("table", with_statuses_applied(table, roles), roles)
    extract.people = table.cells[:, roles["reviewer"][-1]]
    of_criteria(extract, table, roles, is_guessed="score" not in {*flags, *known})
    if table.under is not None and extract.others:
        of_further_scores(extract)
    return extract
