"""Counts in sentences, and users' text in spreadsheets, terminals and commands."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from itertools import islice

# A spreadsheet that splits at semicolons or tabs disregards the quotes of our commas, and so may
# start a cell after any of those, or after a line break.
FORMULA = re.compile(r"""^(?=\s*[=+\-@]|[\t\r])|(?<=[;\t\r\n])(?=[ "]*[=+\-@])""")
GUARD = re.compile(r"""^'+(?=[\s']*[=+\-@]|[\t\r])|(?<=[;\t\r\n])'+(?=[ "]*[=+\-@])""")
# What a terminal obeys, and the marks that reverse the direction of all that follows.
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def count_of(count: int, noun: str) -> str:
    """`1 paper`, `1,200 papers`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    """A cell for a message: on one line, short, and harmless to a terminal."""
    shown = "".join(c if c.isprintable() else "?" for c in " ".join(text[:400].split()))
    return f'"{shown if len(shown) <= 70 else shown[:67] + "..."}"'


def listing(texts: Iterable[str], most: int = 12) -> str:
    first = list(islice(texts, most + 1))
    return ", ".join([*map(quoted, first[:most]), *["..."] * (len(first) > most)])


def as_cell(text: str) -> str:
    """With an apostrophe in front of whatever a spreadsheet would run as a formula."""
    return FORMULA.sub("'", text)


def from_cell(text: str) -> str:
    """Without those apostrophes."""
    return GUARD.sub("", text)


def printable(text: str) -> str:
    r"""With each control character spelt out, as in `\x1b`."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def as_word(text: str) -> str:
    """To paste into this system's shell."""
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def as_command(words: Iterable[str]) -> str:
    return " ".join(map(as_word, ["reviewcal", *words]))
