"""Decisions that are already made: a table of `paper` and `decision`."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from ..reviews.decision import Decision
from ..support import InputError, quoted
from .roles.columns import one_of
from .tables import Document, Sheet, Table, as_text, key
from .tables.headers import roles_in, vocabulary, words
from .tables.ids import tidy_id
from .validate.statuses import is_gone

_UNDECIDED = ("undecided", "unspecified", "nodecision", "submitted", "pending")
_WORDS = {word: each for each in (Decision.ACCEPT, Decision.REJECT) for word in (each, each.done)}
_DOUBTS = vocabulary("if unless maybe pending not or round stage phase review")


def _plain_word(said: str) -> str:
    """`Accepted as poster` is `accepted`. `Accept if revised` and `accept/reject` are not."""
    first, *rest = words(said) or [""]
    if first in _WORDS and "?" not in said and not (_DOUBTS | set(_WORDS)).intersection(rest):
        return first
    return said.casefold()


def read_decisions(
    source: Document | Mapping[Any, Any],
    check_ids: Callable[[Iterable[str]], object] = list,
) -> dict[str, Decision]:
    """By paper. An undecided paper is left out.

    A document has the columns `paper` and `decision`, or `decided` as in papers.csv.
    `check_ids` is given the ids on all of a table's rows.
    """
    known = _WORDS
    if isinstance(source, Mapping):
        records = [{"paper": paper, "decision": said} for paper, said in source.items()]
        if not records:
            return {}
        table = Sheet.of_records("The decisions", records).table(0)
    else:
        table = _table(source)
    if isinstance(source, Mapping) or source.path is None:  # from Python
        known = {**_WORDS, "true": Decision.ACCEPT, "false": Decision.REJECT}

    papers = table.joined(one_of(table, "paper"))
    if isinstance(source, Mapping):  # as a number, 3.10 is 3.1
        check_ids(as_text(paper) for paper in source if not isinstance(paper, str))
    else:
        check_ids(map(tidy_id, papers))
    decisions: dict[str, Decision] = {}
    first_row: dict[str, int] = {}
    columns = [table.named("decision", "decided", "status"), table.named("decided")]
    if not {*known, "withdrawn"} & set(map(str.casefold, columns[1])):
        columns.pop()  # it says when, or whether, the decision was made
    for row, said in chain.from_iterable(map(enumerate, columns)):
        if not said or key(said) in _UNDECIDED:
            continue
        paper, decision = tidy_id(papers[row]), known.get(_plain_word(said))
        if is_gone(said) or key(said) == Decision.WITHDRAW:
            decision = Decision.REJECT if "reject" in said.casefold() else Decision.WITHDRAW
        elif decision is None:
            raise InputError(
                f"{table.place(row)}: decision {quoted(said)} is not accept, reject or withdrawn. "
                "Write one of those, or leave the cell empty for a paper that is undecided."
            )
        if not paper:
            raise InputError(f"{table.place(row)}: there is a decision but no paper. Fill it in.")
        first_row.setdefault(paper, row)
        if decisions.setdefault(paper, decision) != decision:
            raise InputError(
                f"{table.place(row)}: paper {quoted(paper)} is both accepted and rejected, or "
                f"withdrawn; see also {table.unit} {table.numbers[first_row[paper]]}. Keep one "
                "decision."
            )
    return decisions


def _table(document: Document) -> Table:
    def fits(row: list[str]) -> bool:
        keys = list(map(key, row))
        return (
            "paper" in roles_in(row)
            and max(map(keys.count, ("decision", "decided", "status"))) == 1
        )

    found = document.with_header(fits)
    if len(found) != 1:
        raise InputError(
            f"{document.where} should hold one table with one column each for paper and decision, "
            f"and holds {len(found)}. Start it with the header paper,decision or paper,decided."
        )
    sheet, position = found[0]
    return sheet.table(position)
