"""The chair's other tables: papers' details, and conflicts of interest."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..support import InputError, quoted
from .shape.columns import one_of
from .shape.statuses import is_status, statuses_in
from .tables import Table, each, key, open_document, trim
from .tables.headers import roles_in, suggests, unnumbered
from .tables.ids import one_line, read_ids, tidy_reviewer

SideTable: TypeAlias = str | os.PathLike[str] | pd.DataFrame
_PERSON = ("person", "email", "emailaddress", "member", "pcmember", "reviewer", "name")


def _table(
    source: SideTable, fits: Callable[[list[str]], object], header: str
) -> tuple[Table, int]:
    """The table, and its column of papers."""
    document = open_document(source)
    if not (found := document.with_header(lambda row: "paper" in roles_in(row) and fits(row))):
        raise InputError(f"{document.where} has no header such as {header}. Give it one.")
    table = document.table(found)
    return table, one_of(table, "paper")[0]


def read_details(source: SideTable) -> dict[str, Any]:
    """Each row's paper, `columns` as header -> paper -> text, and the headers of the `roles`."""
    table, paper = _table(
        source, lambda row: sum(map(bool, row)) > 1, "paper,title,track,cost,status"
    )
    ids = read_ids(table.cells[:, paper], "paper", table.place)
    roles = {role: column for role in ("title", "track") for column in one_of(table, role)}
    papers = ids.labels[ids.codes]
    columns: dict[str, dict[str, str]] = {}
    for column, header in enumerate(table.header):
        own = columns.setdefault(header, {})
        for row, text in enumerate(map(one_line, statuses_in(table, column))):
            if text and papers[row] and own.setdefault(papers[row], text) != text:
                if column in roles.values() or is_status(header):
                    raise InputError(
                        f"{table.place(row)}: paper {quoted(papers[row])} has another "
                        f"{quoted(header)} further up. Keep one row for each paper."
                    )
                own[papers[row]] += f" and {text}"
    headers = {role: table.header[at] for role, at in roles.items()}
    return {"papers": list(filter(None, papers)), "columns": columns, "roles": headers}


def read_conflicts(source: SideTable) -> dict[str, Any]:
    """`rows` of a paper, a person and HotCRP's name for them; and `unread` columns of people."""
    table, paper = _table(source, lambda row: set(map(key, row)) & set(_PERSON), "paper,person")
    table = _only_conflicts(table)
    papers = read_ids(table.cells[:, paper], "paper", table.place)
    names = (
        table.named("first", "givenname", "firstname")
        + " "
        + table.named("last", "familyname", "lastname")
    )
    people = each(table.named(*_PERSON), tidy_reviewer)
    for row in np.flatnonzero(papers.empty != (people == "")).tolist():
        raise InputError(
            f"{table.place(row)}: a conflict needs both a paper and a person. Fill it in."
        )
    rows = np.column_stack([papers.labels[papers.codes], people, each(names, trim)])
    (own,), kinds = table.found(*_PERSON), unnumbered(table.header)
    unread = [
        name
        for at, name in enumerate(table.header)
        if at > own and kinds[at] == kinds[own] and any(table.column(at))
    ]
    return {"rows": rows[~papers.empty].tolist(), "unread": unread}


def _only_conflicts(table: Table) -> Table:
    """HotCRP's downloads of assignments, scores and preferences also pair papers with people."""
    if table.find("conflicttype", "conflict") is not None:
        kind = each(table.named("conflicttype", "conflict"), key)
        nothing = ["none", "noconflict", "no", "false", "0"]
        if table.find("preference") is not None:
            nothing.append("")
        return table.without(np.isin(kind, nothing), "")
    action = each(table.named("action"), key)
    if (action == "conflict").any():
        return table.without(action != "conflict", "")
    for header in table.header:
        assigns = key(header) == "action" and any("review" in said for said in action)
        if assigns or key(header) in ("review", "preference") or suggests(header, "score"):
            raise InputError(
                f"{table.where} has the column {quoted(header)}, so it seems to list assignments "
                "or scores, and not conflicts. Give a table of paper,person; in HotCRP, download "
                '"PC conflicts".'
            )
    return table
