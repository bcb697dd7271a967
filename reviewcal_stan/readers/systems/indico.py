"""Indico: abstracts.json from the reviewing of abstracts."""

from dataclasses import replace
from statistics import fmean
from typing import Any

from ...support import InputError, quoted
from .. import notices
from ..extract import Extract
from ..options import Options
from ..roles.columns import choose_all
from ..shape.statuses import without_gone
from ..tables import Document, as_text
from ..tables.records import Record, mapping, objects, table_of
from ..tables.values import LARGEST

_MEAN = "mean of the scored questions"


def read(document: Document, options: Options) -> Extract | None:
    root, where = mapping(document.json), document.where
    if not {"abstracts", "questions"} <= root.keys():
        return None
    listed = objects(root["questions"], "questions", where)
    questions = {as_text(question.get("id")): question for question in listed}
    records, merged = [], 0
    for abstract in objects(root["abstracts"], "abstracts", where):
        reviews = objects(abstract.get("reviews"), "reviews", where)
        tracks = {as_text(mapping(review.get("track")).get("title")) for review in reviews}
        about = {
            "friendly_id": abstract.get("friendly_id"),
            "title": abstract.get("title"),
            "state": abstract.get("state"),
            "track": " + ".join(sorted(tracks - {""})),
        }
        place = f"{where}, paper {as_text(abstract.get('friendly_id'))}"
        people: dict[str, list[dict[str, float]]] = {}
        for review in reviews:
            user = mapping(review.get("user"))
            person = as_text(user.get("email") or user.get("id"))
            people.setdefault(person, []).append(_ratings(review, questions, place))
        merged += sum(len(own) > 1 for own in people.values())
        rows = [{**_averaged(own), **about, "user": person} for person, own in people.items()]
        records += rows or [{**about, "user": ""}]

    table = table_of(where, [{_MEAN: None, **record} for record in records], "friendly_id")
    known = {"paper": table.found("friendlyid"), "reviewer": table.found("user"), "score": [0]}
    if not any(table.column(0)) and "score" not in options.columns:
        del known["score"]
        table = replace(table, header=["", *table.header[1:]])
    roles = choose_all(table, options, known)
    table = without_gone(table, roles, table.named("state"))
    extract = Extract.of("Indico", table, roles)
    if roles["score"][0] == 0 and all(0 <= float(cell) <= 5 for cell in table.column(0) if cell):
        extract.usual_scale = (0.0, 5.0)  # Indico's default
    if merged:
        extract.notice(notices.AVERAGED, count=merged)
    scored = {_title(question) for question in listed if not question.get("no_score")}
    if roles["score"][0] == 0 and scored.intersection(extract.headers.get("confidence", ())):
        extract.notice(notices.CONFIDENCE_IN_SCORE)
    return extract


def _title(question: Record) -> str:
    return as_text(question.get("title")).strip()


def _ratings(review: Record, questions: dict[str, Record], place: str) -> dict[str, float]:
    """Numeric answers by question, and their mean as Indico forms it."""
    answers, scored = {}, []
    for rating in objects(review.get("ratings"), "ratings", place):
        question, value = questions.get(as_text(rating.get("question"))), rating.get("value")
        if question is None or value is None or isinstance(value, bool):  # deleted, skipped, yes/no
            continue
        if _is_number(value):
            answers[_title(question)] = value
            scored += [] if question.get("no_score") else [value]
        elif not question.get("no_score"):
            raise InputError(
                f"{place}: the rating {quoted(as_text(value))} for {quoted(_title(question))} is "
                "not a number. Export the file again."
            )
    return {**answers, _MEAN: fmean(scored)} if scored else answers


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) <= LARGEST


def _averaged(reviews: list[dict[str, float]]) -> dict[str, float]:
    names = dict.fromkeys(name for review in reviews for name in review)
    return {name: fmean(own[name] for own in reviews if name in own) for name in names}
