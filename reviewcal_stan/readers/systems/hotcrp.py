"""HotCRP: the Scores, Reviews and command-line CSVs, and the two JSON forms with reviews."""

import re
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from ...support import InputError
from .. import notices
from ..extract import Extract
from ..options import Options
from ..roles.columns import choose_all
from ..shape.statuses import without_gone
from ..tables import Document, Table, as_text, each, key
from ..tables.records import Record, first_object, mapping, objects, table_of
from ..tables.values import NUMBER
from ..validate.direction import check_direction

_LAYOUTS = (
    ("paper", "title", "reviewername", "email"),
    ("pid", "review", "email", "round"),
)
_LETTER_SCALES = ("DCBA", "EDCBA", "ZYX")  # worst to best


def read(document: Document, options: Options) -> Extract | None:
    root = mapping(document.json)
    first_review = first_object(document.json, "reviews")
    if "reviewform" in root and "papers" in root:
        papers = objects(root["papers"], "papers", document.where)
        extract = _from_json(document, options, [p for p in papers if "error" not in p])
        extract.withheld = [as_text(paper.get("pid")) for paper in papers if "error" in paper]
        return extract
    if {"pid", "rid"} <= first_review.keys():
        reviews = objects(root.get("reviews", document.json), "reviews", document.where)
        papers = [{"pid": review.get("pid"), "reviews": [review]} for review in reviews]
        (extract := _from_json(document, options, papers)).notice(notices.UNMARKED)
        return extract
    layouts = (*_LAYOUTS, ("paper", "email")) if options.format else _LAYOUTS
    if not (found := next(filter(None, (document.with_keys(*keys) for keys in layouts)), None)):
        return None
    table = document.table(found)
    if table.find("field") is not None and table.find("data") is not None:
        table = _widened(table)
    extract = _extract("HotCRP CSV", table, options, {})
    extract.notices += [notices.UNMARKED(), notices.METAREVIEWS()]
    return extract


def _widened(table: Table) -> Table:
    """`--narrow` has a row for each field of each review; comments are among them."""
    ids = {name: table.named(name) for name in ("pid", "review", "email", "status")}
    reviews: dict[tuple[str, ...], int] = {}
    fields: dict[str, dict[int, str]] = {}
    rows = zip(table.named("field"), table.named("data"), *ids.values(), strict=True)
    for row, (field, data, *review) in enumerate(rows):
        if field != "comment":
            first = reviews.setdefault(tuple(review), row)
            if fields.setdefault(field, {}).setdefault(first, data) != data:
                raise InputError(
                    f"{table.place(row)}: this review already has another value for this field. "
                    "Keep the right one."
                )
    firsts = np.array(list(reviews.values()), dtype=np.intp)
    columns = {name: [cells.get(row, "") for row in firsts] for name, cells in fields.items()}
    return table.only(firsts).with_columns(columns | {name: ids[name][firsts] for name in ids})


def _from_json(document: Document, options: Options, papers: list[Record]) -> Extract:
    form = mapping(mapping(document.json).get("reviewform"))
    records = []
    for paper in papers:
        status = as_text(paper.get("status"))
        about = {"pid": paper.get("pid"), "decision": "withdrawn" if status == "draft" else status}
        if "title" in paper:
            about["title"] = paper["title"]
        reviews = objects(paper.get("reviews"), "reviews", document.where)
        records += [{**_review(review), **about} for review in reviews] or [{**about, "email": ""}]
    table = table_of(document.where, records, "pid")
    if not any("@" in email for email in table.named("email")):
        raise InputError(
            f"{document.where} has no review with its reviewer's e-mail address. Download it "
            "again as a chair, who may see who wrote each review."
        )
    # A field answers to its abbreviation as well as to its name.
    names = {short: as_text(mapping(field).get("name")) or short for short, field in form.items()}
    table = replace(table, header=[names.get(name, name) for name in table.header])
    by_key = {key(short): name for short, name in names.items()}
    columns = {role: [by_key.get(key(n), n) for n in own] for role, own in options.columns.items()}
    fields = {names[short]: mapping(field) for short, field in form.items()}
    return _extract("HotCRP JSON", table, replace(options, columns=columns), fields)


def _review(review: Record) -> Record:
    fields = {name: None if value is False else value for name, value in review.items()}
    for rating in ("ratings", "user_rating"):  # of the review, by others
        fields.pop(rating, None)
    # Whoever reviews with a token has no address, and cannot be followed from paper to paper.
    fields["email"] = fields.pop("reviewer_email", None) or f"anonymous-{review.get('rid')}"
    if review.get("draft") and review.get("status") in (None, "complete"):
        fields["status"] = "draft"
    return fields


def _extract(format: str, table: Table, options: Options, form: dict[str, Record]) -> Extract:
    known = {"paper": table.found("pid", "paper"), "reviewer": table.found("email")}
    roles = choose_all(table, options, known)
    # Con may stand for Contribution, but X, Y and Z are the letters of expertise.
    short = table.find("con", "exp") if "confidence" not in {*roles, *options.columns} else None
    if short is not None and set(table.column(short)) <= {"X", "Y", "Z", ""}:
        roles["confidence"] = [short]
    elif short is not None:
        table = table.noting(notices.MAYBE_CONFIDENCE(column=table.header[short]))
    table = without_gone(table, roles, table.named("decision"))
    status = each(table.named("status"), key)
    unfinished = (status != "") & (status != "complete")
    subreview = (status == "approved") | (status == "delivered") | (status == "pendingapproval")
    table = table.without(subreview, "subreview{s} that HotCRP does not count as submitted")
    table = table.without(unfinished[~subreview], "draft or unstarted review{s}")

    meta = np.isin(each(table.named("rtype", "type"), key), ["5", "meta", "metareview"])
    table = table.without(meta, "metareview{s}, which rest on the other reviews")
    extract = Extract.of(format, table, roles)
    labels = form.get(table.header[roles["score"][0]], {}).get("values")
    for role in {"score", "confidence"} & roles.keys():
        symbols = _symbols(form.get(table.header[roles[role][0]], {}))
        if symbols and all(re.fullmatch(r"-?[0-9]{1,9}", symbol) for symbol in symbols):
            if role == "score" and isinstance(labels, list):
                extract.scale = (min(map(float, symbols)), max(map(float, symbols)))
                pairs = list(zip(map(float, symbols), map(as_text, labels), strict=True))
                check_direction(pairs, options.lower_is_better, table.where)
        elif symbols:
            extract.grades[role] = symbols
            if role == "score":
                extract.scale = (1.0, float(len(symbols)))
        else:
            used = {cell.upper() for cell in table.column(roles[role][0]) if cell}
            letters = {cell for cell in used if len(cell) == 1 and not NUMBER.fullmatch(cell)}
            if letters and len(letters) > len(used) / 2:
                fitting = (tuple(order) for order in _LETTER_SCALES if letters <= set(order))
                extract.grades[role] = next(fitting, ())
    return extract


def _symbols(field: Record) -> tuple[str, ...]:
    """A field's symbols from worst to best; earlier letters are better."""
    values, symbols, start = field.get("values"), field.get("symbols"), field.get("start")
    if not isinstance(values, list) or len(values) < 2:
        return ()
    if isinstance(symbols, list) and len(symbols) == len(values):
        return tuple(map(as_text, symbols))
    if start in tuple(ascii_uppercase):
        return tuple(ascii_uppercase[ascii_uppercase.index(start) :][: len(values)][::-1])
    first = start if isinstance(start, int) else 1
    return tuple(str(first + step) for step in range(len(values)))
