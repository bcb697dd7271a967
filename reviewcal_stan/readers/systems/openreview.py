"""OpenReview: notes from API v1 or v2, with the groups that say who is behind each signature."""

import re
from collections import Counter
from typing import Any

from ...support import InputError, Notice, listing, stop
from .. import notices
from ..extract import Extract
from ..options import Options
from ..roles.columns import choose_all
from ..shape.statuses import without_gone
from ..tables import Document, as_text, open_document
from ..tables.headers import suggests
from ..tables.records import Record, first_object, mapping, objects, table_of

_REVIEW = ("Official_Review", "Review")
_RENAMED = re.compile(r"(?!\w*(Meta|Ethic))(\w+_)?Review")
_GONE = re.compile(r"(Withdrawn|Desk_Rejected)_\w+$")
_PAPER_NUMBER = re.compile(r"/[A-Za-z_]+([0-9]+)/(?=-/|\w+/-/)")
_SCRIPT = "the script in the project's docs/inputs.md saves"


def read(document: Document, options: Options) -> Extract | None:
    first = first_object(document.json, "notes")
    if "forum" not in first or not _invitations(first):
        return None
    where = document.where
    submissions, replies = _sorted_notes(document)
    reviews, remarks = _reviews_among(replies, where)
    deleted = sum(bool(note.get("ddate")) for note in reviews)
    reviews = [note for note in reviews if not note.get("ddate")]
    numbers = {as_text(note.get("forum")): _paper_number(note) for note in reviews}
    for forum, note in submissions.items():
        submissions[forum] = {**note, "number": note.get("number") or numbers.get(forum) or forum}
    groups = _groups(document, options)
    records = []
    for note in reviews:
        submission = submissions.get(as_text(note.get("forum")), {})
        about = _about(submission) if submission else {"paper number": _paper_number(note)}
        # Who reviewed a withdrawn paper does not matter, and its groups may be gone.
        person = "-" if about.get("paper status") == "withdrawn" else _person(note, groups, where)
        fields = {name: value for name, value in _content(note).items() if name != "title"}
        records.append({**fields, **about, "signature": person, "review form": _form(note)})
    records += [_about(note) for forum, note in submissions.items() if forum not in numbers]

    table = table_of(where, records, "paper number")
    known = {"paper": table.found("papernumber"), "reviewer": table.found("signature")}
    roles = choose_all(table, options, known)
    table = without_gone(table, roles, table.named("paperstatus"))
    version = "v2" if "invitations" in first else "v1"
    extract = Extract.of(f"OpenReview {version}", table, roles)
    extract.skipped["deleted review{s}"] += deleted
    extract.skipped["comment{s} or other note{s}"] += len(replies) - len(reviews) - deleted
    extract.notices += remarks
    if len({_form(note) for note in reviews}) > 1 and "track" not in roles:
        extract.forms = table.named("reviewform")
    people = set(extract.cells["reviewer"]) - {""}
    if 0 < (addresses := sum("@" in person for person in people)) < len(people):
        extract.notice(notices.ADDRESSES, count=addresses)
    if not submissions:
        extract.notice(notices.NO_SUBMISSIONS, name="")
    return extract


def _sorted_notes(document: Document) -> tuple[dict[str, Record], list[Record]]:
    """Submissions by forum, and all other notes."""
    root, where = mapping(document.json), document.where
    notes = objects(root.get("notes", document.json), "notes", where)
    if isinstance(count := root.get("count"), int) and count > len(notes):
        raise InputError(
            f"{where} holds {len(notes):,} of {count:,} notes, so it is only one page; "
            f"{_SCRIPT} them all."
        )
    submissions, replies = {}, []
    for note in notes:
        details = mapping(note.get("details"))
        replies += objects(details.get("replies") or details.get("directReplies"), "replies", where)
        if note.get("id") == note.get("forum") and not _form(note):
            submissions[as_text(note.get("forum"))] = note
        else:
            replies.append(note)
    return submissions, replies


def _form(note: Record) -> str:
    """The name of its review form; empty if it is no review."""
    kinds = (name.rpartition("/-/")[2] for name in _invitations(note))
    return next(filter(_RENAMED.fullmatch, kinds), "")


def _reviews_among(replies: list[Record], where: str) -> tuple[list[Record], list[Notice]]:
    """Those on the main form, and on any other that asks for the same score of other papers."""
    counts = Counter(filter(None, map(_form, replies)))
    if not counts:
        kinds = {name.rpartition("/")[2] for note in replies for name in _invitations(note)}
        raise InputError(
            f"{where} has no Official_Review notes, only {listing(sorted(kinds)) or 'papers'}. "
            f"Saving submissions with to_json() drops their replies; {_SCRIPT} them with their "
            "reviews."
        )
    main = next(
        (name for name in _REVIEW if name in counts), max(sorted(counts), key=counts.__getitem__)
    )
    reviews = [note for note in replies if _form(note) == main]
    papers, remarks = {as_text(note.get("forum")) for note in reviews}, []
    scores = {name for note in reviews for name in _content(note) if suggests(name, "score")}
    for form in sorted(counts.keys() - {main}):
        notes = [note for note in replies if _form(note) == form]
        if all(
            scores & _content(n).keys() and as_text(n.get("forum")) not in papers for n in notes
        ):
            reviews += notes
            remarks.append(notices.FURTHER_FORM(count=len(notes), form=form))
        else:
            remarks.append(notices.UNREAD_FORM(count=len(notes), form=form, main=main))
    return reviews, remarks


def _texts(value: Any) -> list[str]:
    return [as_text(item) for item in (value if isinstance(value, list) else [value]) if item]


def _invitations(note: Record) -> list[str]:
    return _texts(note.get("invitations") or note.get("invitation"))


def _content(note: Record) -> Record:
    """v2 wraps each value as {"value": ...}."""
    fields = mapping(note.get("content")).items()
    return {name: item.get("value") if isinstance(item, dict) else item for name, item in fields}


def _paper_number(review: Record) -> str:
    """A review's own `number` counts reviews; the paper's is in the invitation."""
    match = _PAPER_NUMBER.search(" ".join(_invitations(review)))
    return match[1] if match else as_text(review.get("forum"))


def _about(submission: Record) -> Record:
    content = _content(submission)
    # A reversed withdrawal restores the venue id but may leave its invitation behind.
    marks = _texts(content.get("venueid")) or _invitations(submission)
    gone = submission.get("ddate") or any(map(_GONE.search, marks))
    rejected = any("/Rejected_" in mark for mark in marks)
    return {
        "paper number": submission["number"],
        "paper status": "withdrawn" if gone else "rejected" if rejected else "",
        **{name: content[name] for name in ("title", "track") if name in content},
    }


def _groups(document: Document, options: Options) -> dict[str, list[str]] | None:
    if options.groups is not None:
        document = open_document(options.groups)
    elif "groups" not in mapping(document.json):
        if (path := document.beside("groups.json")) is None:
            return None
        document = open_document(path)
    if "id" not in first_object(document.json, "groups"):
        raise InputError(f"{document.where} holds no OpenReview groups; {_SCRIPT} them.")
    groups = objects(mapping(document.json).get("groups", document.json), "groups", document.where)
    return {as_text(group.get("id")): _texts(group.get("members")) for group in groups}


def _person(review: Record, groups: dict[str, list[str]] | None, where: str) -> str:
    """An anonymous signature belongs to one paper, so it must be traced to a profile."""
    signature = ", ".join(_texts(review.get("signatures")))
    if signature and "/" not in signature:
        return signature
    if groups is None:
        raise stop(
            "{where}: signatures such as {example!q} change from paper to paper, so they do not "
            "say who reviewed. Put groups.json beside this file, or name it with {--groups:FILE}; "
            "{script} it, with a programme chair's login.",
            where=where,
            example=signature[-60:],
            script=_SCRIPT,
        )
    members = groups.get(signature, [])
    if len(members) != 1 or "/" in members[0]:
        problem = "is not one person" if members else "has no group with a member"
        raise stop(
            "{place}: the signature {name!q} {problem} in the file of groups. Give a complete one "
            "with {--groups:FILE}; {script} it, with a programme chair's login.",
            place=f"{where}, paper {_paper_number(review)}",
            name=signature[-60:],
            problem=problem,
            script=_SCRIPT,
        )
    return members[0]
