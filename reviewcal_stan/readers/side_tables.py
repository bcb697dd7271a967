"""The chair's other tables: papers' details, and conflicts of interest."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..support import InputError
from .layouts.columns import guess
from .layouts.statuses import is_gone, is_status
from .tables import Table, each, key, open_document, quoted, trim
from .tables.headers import roles_in
from .tables.ids import read_ids, tidy_id, tidy_reviewer

SideTable: TypeAlias = str | os.PathLike[str] | pd.DataFrame
_PERSON = ("person", "email", "emailaddress", "member", "pcmember", "reviewer", "name")


@dataclass(frozen=True, eq=False)
class Details:
    known: pd.DataFrame  # by paper: any of title, track and status
    columns: dict[str, dict[str, str]]  # every column, as header -> paper -> text


def _table(
    source: SideTable, fits: Callable[[list[str]], object], header: str
) -> tuple[Table, int]:
    """The table, and its column of papers."""
    document = open_document(source)
    if not (found := document.with_header(lambda row: "paper" in roles_in(row) and fits(row))):
        raise InputError(f"{document.where} has no header such as {header}. Give it one.")
    table = document.table(found)
    paper = guess(table, "paper", range(len(table.header)))
    assert paper is not None
    return table, paper


def read_details(source: SideTable) -> Details:
    table, paper = _table(
        source, lambda row: sum(map(bool, row)) > 1, "paper,title,track,cost,status"
    )
    ids, rest = read_ids(table.cells[:, paper], "paper", table.place), range(len(table.header))
    roles = {
        role: guess(table, role, [c for c in rest if c != paper]) for role in ("title", "track")
    }
    papers = ids.labels[ids.codes]
    columns: dict[str, dict[str, str]] = {}
    for column, header in enumerate(table.header):
        own = columns.setdefault(header, {})
        for row, text in enumerate(
            " ".join(tidy_id(cell).split()) for cell in table.cells[:, column]
        ):
            if text and papers[row] and own.setdefault(papers[row], text) != text:
                if column in roles.values() or is_status(header):
                    raise InputError(
                        f"{table.place(row)}: paper {quoted(papers[row])} has another "
                        f"{quoted(header)} further up. Keep one row for each paper."
                    )
                own[papers[row]] += f" and {text}"
    known = pd.DataFrame(index=pd.Index(sorted(set(papers) - {""}), dtype=str))
    for role, at in roles.items():
        if at is not None:
            known[role] = pd.Series(columns[table.header[at]], dtype=object)
    statuses = [columns[header] for header in columns if is_status(header)]
    known["withdrawn"] = [any(is_gone(each.get(p, "")) for each in statuses) for p in known.index]
    return Details(known, columns)


def read_conflicts(source: SideTable) -> pd.DataFrame:
    """`paper`, `person`, and the `name` by which HotCRP also knows them."""
    table, paper = _table(source, lambda row: set(map(key, row)) & set(_PERSON), "paper,person")
    if table.find("conflicttype", "conflict") is not None:
        kind = each(table.named("conflicttype", "conflict"), key)
        table = table.without(np.isin(kind, ["none", "noconflict", "no", "false", "0"]), "")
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
    for row in np.flatnonzero(
        each(people, lambda text: ";" in text or text.count("@") > 1, bool)
    ).tolist():
        raise InputError(
            f"{table.place(row)}: {quoted(people[row])} is several people. Give each a row."
        )
    frame = pd.DataFrame(
        {"paper": papers.labels[papers.codes], "person": people, "name": each(names, trim)}
    )
    return frame[~papers.empty]
