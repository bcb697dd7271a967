"""Counts in sentences, and text in spreadsheets."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable

FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")


def count_of(count: int, noun: str) -> str:
    """`1 paper`, `1,200 papers`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def as_cell(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return FORMULA.sub("'", text)


def from_cell(text: str) -> str:
    """Without that apostrophe."""
    return bare if text[:1] == "'" and FORMULA.match(bare := text.lstrip("'")) else text


def as_word(text: str) -> str:
    """To paste into this system's shell."""
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def as_command(words: Iterable[str]) -> str:
    return " ".join(map(as_word, ["reviewcal", *words]))
