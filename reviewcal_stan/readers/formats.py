"""Finding the reader that knows a document."""

from collections.abc import Callable

from ..support import InputError
from .layouts import matrix, plain
from .layouts.extract import Extract
from .options import Options
from .systems import cmt, easychair, hotcrp, indico, openreview, pretalx, unusable
from .tables import Document

# In the order in which they are tried: the most distinctive first.
FORMATS: dict[str, Callable[[Document, Options], Extract | None]] = {
    "hotcrp": hotcrp.read,
    "openreview": openreview.read,
    "indico": indico.read,
    "easychair": easychair.read,
    "cmt": cmt.read,
    "pretalx": pretalx.read,
    "table": plain.read,
    "matrix": matrix.read,
}


def extract(document: Document, options: Options) -> Extract:
    for name in [options.format] if options.format else FORMATS:
        if name == "table" and "reviewer" not in options.columns:
            unusable.refuse(document)
        if found := FORMATS[name](document, options):
            for flag, owner in (("groups", "openreview"), ("subreviewers", "easychair")):
                if getattr(options, flag) and name != owner:
                    raise InputError(
                        f"--{flag} is only for {owner} exports, and {document.where} was read as "
                        f"{found.format}. Drop --{flag}."
                    )
            return found
    if options.format not in (None, "table"):
        unusable.refuse(document)
        raise InputError(
            f"{document.where} does not have the layout that --format {options.format} reads. "
            "Drop --format to have it recognised, or see the project's docs/inputs.md for what "
            "to export."
        )
    return plain.read_closest(document, options)
