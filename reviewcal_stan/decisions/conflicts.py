"""Whose page must leave out which papers."""

from collections.abc import Iterable

import pandas as pd

from ..readers.side_tables import SideTable, read_conflicts
from ..readers.tables import key, listing
from ..readers.tables.ids import tidy_id
from ..support import InputError
from .cut import as_listed

People = str | Iterable[str] | None


def hidden_from(
    conflicts: SideTable | None, people: People, papers: pd.Index
) -> tuple[dict[str, set[str]], list[str]]:
    """Each person's conflicted papers, and warnings."""
    asked = [people] if isinstance(people, str) else list(map(str, people or ()))
    if (conflicts is None) == bool(asked):
        raise InputError(
            "--conflicts FILE and --for PERSON go together; --for all writes every page."
        )
    if conflicts is None:
        return {}, []
    table = read_conflicts(conflicts)
    table["paper"] = [as_listed(papers, paper) for paper in table["paper"]]
    strangers = sorted(set(table["paper"]) - set(papers))
    # An id in another spelling would leave its paper on the page.
    spellings = {_plain(paper): paper for paper in papers}
    for paper in strangers:
        if _plain(paper) in spellings:
            raise InputError(
                f'--conflicts has the paper "{paper}", and the reviews '
                f'"{spellings[_plain(paper)]}". Spell them alike.'
            )
    if len(strangers) == table["paper"].nunique():
        raise InputError("--conflicts names none of the reviewed papers. Check its column of ids.")
    person, name = (table[column].map(_plain_name) for column in ("person", "name"))
    hidden = {}
    for wanted in sorted(set(person)) if "all" in asked else ():
        hidden[table["person"][person == wanted].iloc[0]] = set(table["paper"][person == wanted])
    for given in (each for each in asked if each != "all"):
        found = set(
            person[(person == _plain_name(given)) | ((name == _plain_name(given)) & (name != ""))]
        )
        if len(found) != 1:
            problem = "is the name of several people" if found else "has no row"
            raise InputError(
                f'--for "{given}" {problem} in --conflicts. '
                f"Choose from {listing(sorted(set(table['person'])))}."
            )
        own = table[person == found.pop()]
        hidden[own["person"].iloc[0]] = set(own["paper"])
    unknown = f"--conflicts names papers that are not among the reviews: {listing(strangers, 8)}."
    return hidden, [unknown] if strangers else []


def _plain(paper: str) -> str:
    return key(paper).lstrip("#0")


def _plain_name(person: str) -> str:
    return " ".join(tidy_id(person).casefold().split())
