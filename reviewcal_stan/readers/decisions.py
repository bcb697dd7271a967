"""Decisions that are already made: a table of `paper` and `decision`."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from ..reviews.decision import Decision, decision_named
from ..support import InputError, quoted
from .shape.columns import one_of
from .shape.statuses import is_gone
from .tables import Document, Sheet, Table, as_text, key
from .tables.headers import roles_in, vocabulary, words
from .tables.ids import tidy_id

_UNDECIDED = ("undecided", "unspecified", "nodecision", "submitted", "pending")
_WORDS = {word: each for each in (Decision.ACCEPT, Decision.REJECT) for word in (each, each.done)}
_ANSWERS = {"yes": Decision.ACCEPT, "no": Decision.REJECT}
_DOUBTS = vocabulary("if unless maybe pending not or round stage phase review")
_WAITING = re.compile(r"\b(wait(ing)? ?list(ed)?|reserve|stand ?by|backup|alternate|substitute)\b")
# Any other word after "Accepted" might take the acceptance back.
_KINDS = vocabulary(
    "as an the and for in to with is by conference journal workshop symposium proceedings findings "
    "main track session oral poster spotlight highlight talk lightning flash keynote plenary "
    "presentation paper full long short regular extended abstract note demo demonstration tutorial "
    "panel research industry student virtual online notable top best award shepherd shepherded "
    "shepherding minor revision revisions changes funding funded publication min minutes"
)


def _decision_in(said: str) -> Decision | None:
    """`Accepted as poster` is one. `Accept if revised` and `accept/reject` are not."""
    if is_gone(said) or key(said) == Decision.WITHDRAW:
        return Decision.REJECT if "reject" in said.casefold() else Decision.WITHDRAW
    first, *rest = own = words(said) or [""]
    if "?" in said or _DOUBTS.intersection(own) or _WORDS.keys() & rest:
        return None
    if _WAITING.search(" ".join(own)):
        is_denied = _WORDS.get(first) is Decision.REJECT or {"no", "from", "off"} & set(own)
        return None if is_denied else Decision.WAITLIST
    is_known = all(word in _KINDS or len(word) == 1 or _is_small(word) for word in rest)
    return _WORDS.get(first) if is_known or _WORDS.get(first) is Decision.REJECT else None


def _is_small(word: str) -> bool:
    """The 2 of `Track 2`, and no amount."""
    return len(word) < 3 and word.isdigit()


def is_name_for(decision: Decision, name: str) -> bool:
    """The review system will go by the name, so it must not say the opposite."""
    own = words(name)
    said = {(_WORDS | _ANSWERS).get(word) for word in own if word in _WORDS or own == [word]}
    if "not" in own:
        return Decision.ACCEPT not in said or decision is Decision.REJECT
    return said <= {None, decision} and _decision_in(name) in (None, decision)


def _name(decision: Decision, said: str, kind: str) -> str:
    """As it was given, if it says more than the decision does."""
    if decision not in _WORDS.values():
        return ""
    return said if words(said)[1:] else kind


def read_decisions(
    source: Document | Mapping[Any, Any],
    check_ids: Callable[[Iterable[str]], object] = list,
) -> dict[str, tuple[Decision, str]]:
    """Each paper's decision, and its name. An undecided paper is left out.

    A document has the columns `paper` and `decision`, or `decided` as in papers.csv.
    `check_ids` is given the ids on all of a table's rows.
    """
    known: dict[str, Decision] = {}
    if isinstance(source, Mapping):
        records = [{"paper": paper, "decision": said} for paper, said in source.items()]
        if not records:
            return {}
        table = Sheet.of_records("The decisions", records).table(0)
    else:
        table = _table(source)
    if isinstance(source, Mapping) or source.path is None:  # from Python
        known = {"true": Decision.ACCEPT, "false": Decision.REJECT}

    papers = table.joined(one_of(table, "paper"))
    if isinstance(source, Mapping):  # as a number, 3.10 is 3.1
        check_ids(as_text(paper) for paper in source if not isinstance(paper, str))
    else:
        check_ids(map(tidy_id, papers))
    decisions: dict[str, tuple[Decision, str]] = {}
    kinds = table.named("decidedas")
    first_row: dict[str, int] = {}
    columns = [table.named("decision", "decided", "status"), table.named("decided")]
    if not any(decision_named(said) or said.casefold() in known for said in set(columns[1])):
        columns.pop()  # it says when, or whether, the decision was made
    for row, said in chain.from_iterable(map(enumerate, columns)):
        if not said or key(said) in _UNDECIDED:
            continue
        paper, decision = tidy_id(papers[row]), known.get(said.casefold()) or _decision_in(said)
        if decision is None:
            raise InputError(
                f"{table.place(row)}: decision {quoted(said)} is not accept, reject, waitlist or "
                "withdrawn. Write one of those, or leave the cell empty for an undecided paper. A "
                "kind of acceptance can go in a column headed decided_as."
            )
        if not paper:
            raise InputError(f"{table.place(row)}: there is a decision but no paper. Fill it in.")
        first_row.setdefault(paper, row)
        first, _ = decisions.setdefault(paper, (decision, _name(decision, said, kinds[row])))
        if first is not decision:
            raise InputError(
                f"{table.place(row)}: paper {quoted(paper)} is both {first.done} and "
                f"{decision.done}; see also {table.unit} {table.numbers[first_row[paper]]}. Keep "
                "one decision."
            )
    return decisions


def columns_beside(document: Document) -> dict[str, dict[str, str]]:
    """Column -> paper -> text, for the columns beside the decisions that may hold an award."""
    table = _table(document)
    papers = list(map(tidy_id, table.joined(one_of(table, "paper"))))
    is_ours = table.find("qualitysd") is not None  # papers.csv, with the user's columns at its end
    start = max(table.found("selected") or [0]) if is_ours else 0
    return {
        header: dict(zip(papers, table.column(column), strict=True))
        for column, header in enumerate(table.header)
        if column >= start and column not in one_of(table, "paper")
    }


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
