"""Each file or sheet goes to the reader that knows it, and their reviews are put together."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..reviews.table import Reviews
from ..support import InputError, Setting, stop
from . import layouts, notices
from .extract import Extract, combined
from .options import Options
from .roles.asking import require_header
from .shape.select import selected
from .systems import cmt, easychair, hotcrp, indico, openreview, pretalx, unusable
from .tables import Document, as_text, key, open_document
from .tables.headers import vocabulary
from .validate.assemble import assemble

# In the order in which they are tried: the most distinctive first.
SYSTEMS = {
    "hotcrp": hotcrp.read,
    "openreview": openreview.read,
    "indico": indico.read,
    "easychair": easychair.read,
    "cmt": cmt.read,
    "pretalx": pretalx.read,
}
FORMATS = (*SYSTEMS, "table", "matrix")
CHOICES = {"format": FORMATS, "repeats": ("latest", "mean"), "reviewer_from": ("sheet", "file")}
_NO_REVIEWERS = vocabulary("summary overview total totals results ranking instructions template")


def read_all(sources: list[Any], options: Options) -> Reviews:
    for name, allowed in CHOICES.items():
        if (given := getattr(options, name)) not in (None, *allowed):
            raise InputError(f'There is no {name} "{given}". Choose from {", ".join(allowed)}.')
    if not sources:
        raise InputError("There is nothing to read. Give a path or a DataFrame.")
    parts, documents = [], [open_document(source, options.encoding) for source in sources]
    paths = {document.path.resolve() for document in documents if document.path}
    for document in documents:
        for author, part in _by_author(selected(document, options), options.reviewer_from, paths):
            try:
                parts.append(_extract(part, replace(options, author=as_text(author))))
            except InputError:
                require_header(part)
                raise
            parts[-1].notices += part.notices
    if len({(str(part.scale), str(part.grades)) for part in parts}) > 1:
        raise InputError("The files state different scales, so they cannot be read as one.")
    names = [as_text(document.path.name) for document in documents if document.path]
    name, sha256 = "".join(names), min(document.sha256 for document in documents)
    if len(names) > 1:  # they may name reviewers
        hashes = "".join(sorted(document.sha256 for document in documents))
        name, sha256 = f"{len(names)} files", hashlib.sha256(hashes.encode()).hexdigest()
    return assemble(combined(parts), options, name, sha256)


def _by_author(document: Document, by: str | None, paths: set[Path]) -> list[tuple[str, Document]]:
    if by is None:
        return [("", document)]
    if by == "file" and (path := document.path):
        alike = len({each.stem for each in paths}) < len(paths)
        return [(f"{path.resolve().parent.name}/{path.stem}" if alike else path.stem, document)]
    own = [sheet for sheet in document.sheets if key(sheet.name) not in {"", *_NO_REVIEWERS}]
    if by == "file" or not own:
        raise InputError(f"{document.where} has no {by} whose name could be the reviewer's.")
    if len(own) < len(document.sheets):
        document = replace(document, notices=(*document.notices, notices.SUMMARY_SHEETS()))
    return [(sheet.name, replace(document, grids=[sheet], json=None)) for sheet in own]


def _extract(document: Document, options: Options) -> Extract:
    name = "table" if options.author or options.transpose else options.format
    tried = (read(document, options) for own, read in SYSTEMS.items() if name in (None, own))
    if not (found := next(filter(None, tried), None)):
        if name in SYSTEMS or not (name == "matrix" or "reviewer" in options.columns):
            unusable.refuse(document)
        if name in SYSTEMS:
            raise stop(
                "{where} does not have the layout that {--format:{name}} reads. Drop {--format} to "
                "have it recognised, or see the project's docs/inputs.md for what to export.",
                where=document.where,
                name=name,
            )
        found = layouts.read(document, options)
    for flag, owner in (("groups", "OpenReview"), ("subreviewers", "EasyChair")):
        if getattr(options, flag) and not found.format.startswith(owner):
            raise stop(
                "{flag} is only for {owner} exports, and {where} was read as {kind}. Drop {flag}.",
                flag=Setting(flag),
                owner=owner,
                where=document.where,
                kind=found.format,
            )
    return found
