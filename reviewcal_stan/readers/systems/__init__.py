"""A reader for each review system. It knows the shape and the roles, and joins at `validate`."""

from ...support import Setting, stop
from ..extract import Extract
from ..options import Options
from ..tables import Document
from . import cmt, easychair, hotcrp, indico, openreview, pretalx, unusable

# In the order in which they are tried: the most distinctive first.
SYSTEMS = {
    "hotcrp": hotcrp.read,
    "openreview": openreview.read,
    "indico": indico.read,
    "easychair": easychair.read,
    "cmt": cmt.read,
    "pretalx": pretalx.read,
}


def read_export(document: Document, options: Options) -> Extract | None:
    """None for a table that no system wrote."""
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
    for flag, owner in (("groups", "OpenReview"), ("subreviewers", "EasyChair")):
        if getattr(options, flag) and not (found and found.format.startswith(owner)):
            raise stop(
                "{flag} is only for {owner} exports, and {where} is none. Drop {flag}.",
                flag=Setting(flag),
                owner=owner,
                where=document.where,
            )
    return found
