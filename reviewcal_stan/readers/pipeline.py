"""The five steps of a reading, and the one place where a doubt stops it."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

from ..reviews.preview import Preview
from ..reviews.table import Reviews
from ..support import CHECK, InputError, Notice, Setting, Text, joined, text
from . import hints, previews
from .extract import Extract, combined
from .options import Options, Unclear
from .roles.asking import require_header
from .roles.plain import with_roles
from .shape.layouts import shaped
from .shape.select import parts_of
from .stops import Mendable, questions, settled, stopped
from .systems import read_export
from .tables import Document, as_text, open_document
from .validate.assemble import validated


@dataclass
class Attempt:
    """What is known so far, which a stop reports."""

    preview: Preview | None = None
    notices: list[Notice] = field(default_factory=list)


def read(sources: list[Any], keywords: dict[str, Any]) -> Reviews:
    """Where a stop's answer is no guess, the steps after opening are tried again with it."""
    if not sources:
        raise InputError("There is nothing to read. Give a path or a DataFrame.")
    options = Options.of(keywords)
    documents = [open_document(source, options.encoding) for source in sources]
    asked: list[Text] = []
    added: dict[str, Any] = {}
    while True:
        attempt = Attempt()
        try:
            reviews = _read(documents, Options.of(keywords | added), attempt)
            break
        except InputError as error:
            asked.append(error.text)
            if not isinstance(error, Unclear) or not error.mend.keys() - added.keys():
                asked += questions(settled(attempt.notices, options.confirm))
                raise InputError(stopped(asked, attempt.preview)) from None
            added |= error.mend
            tried = joined(Setting(*each) for each in error.mend.items())
            asked.append(text("What follows is with {tried}.", tried=tried))
    doubts = questions(reviews.source.notices)
    if not (asked or doubts):
        return reviews
    remarks = [n.text(private=True) for n in reviews.source.notices if n.kind.level is CHECK]
    if doubts or remarks:
        raise InputError(stopped([*asked, *doubts, *remarks], reviews.preview))
    command = f"This command reads {reviews.counts}:"
    raise Mendable(joined([stopped(asked, reviews.preview), command], "\n"), added)


def _read(documents: list[Document], options: Options, attempt: Attempt) -> Reviews:
    extracts: list[Extract] = []
    for document, author in parts_of(documents, options):
        own = replace(options, author=as_text(author))
        attempt.preview = next(map(previews.of_sheet, document.grids and document.sheets), None)
        try:
            if not (extract := read_export(document, own)):
                long = shaped(document, own)
                attempt.preview = previews.of_table(long.table, long.known)
                extract = with_roles(long, own)
        except InputError as error:
            if isinstance(error, Unclear) and error.so_far:
                attempt.preview = previews.of_table(*error.so_far)
            require_header(document)
            raise
        extracts.append(extract)
        attempt.notices += [*document.notices, *extract.notices, *hints.of_layout(extract, own)]
    attempt.preview = previews.of_table(extracts[0].table, extracts[0].roles)
    name, sha256 = _identity(documents)
    reading = validated(combined(extracts), options, name or "The DataFrame")
    noticed = [*attempt.notices, *reading.extract.notices, *hints.of_reading(reading)]
    reviews = reading.reviews(name, sha256, settled(noticed, options.confirm))
    reviews.preview = replace(attempt.preview, paper=reading.first_paper())
    return reviews


def _identity(documents: list[Document]) -> tuple[str, str]:
    """The input's name and hash. The names of several files may be the reviewers'."""
    names = [as_text(document.path.name) for document in documents if document.path]
    hashes = sorted(document.sha256 for document in documents)
    if len(names) > 1:
        return f"{len(names)} files", hashlib.sha256("".join(hashes).encode()).hexdigest()
    return "".join(names), hashes[0]
