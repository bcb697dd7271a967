"""Places and money as the chair types them: one figure, or one for each track."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import pandas as pd

from ..readers.tables import key
from ..readers.tables.money import parse_amounts
from ..support import BoolArray, InputError, Setting, joined, listing, quoted, stop, text

PerTrack = float | str | Mapping[str, float | str] | None
THRESHOLD_HINT = text("To accept all that are better than a score, use {--threshold}.")


def by_track(
    flag: Setting, given: PerTrack, papers: pd.DataFrame, competing: BoolArray
) -> dict[str | None, object]:
    """Track -> its figure as given, or None -> the one figure."""
    tracks = papers["track"] if "track" in papers else pd.Series("", papers.index)
    known, needed = set(tracks) - {""}, sorted(set(tracks[competing]))
    if isinstance(given, Mapping):
        pairs = [(str(track), amount) for track, amount in given.items()]
    elif (
        isinstance(given, str) and "=" in given and not re.match(r"\s*[<>=]*\s*[-0-9.]+\s*$", given)
    ):
        pairs = _pairs(flag, given, known)
    else:
        return {None: given}
    if not known:
        raise stop(
            "{flag} gives a figure for each track, but no track was read. Name its column with "
            "{--track}, add it with {--details}, or give one number.",
            flag=flag,
        )
    if "" in needed:
        lost = papers.index[competing & (tracks == "")][0]
        raise stop(
            "The paper {paper!q} has no track. Give it one, or give {flag} one number.",
            paper=lost,
            flag=flag,
        )
    names = [track for track, _ in pairs]
    faults = [f'there is no track "{name}"' for name in names if name not in known]
    faults += [f'"{name}" is given twice' for name in names if names.count(name) > 1]
    faults += [f'"{name}" is left out' for name in needed if name not in names]
    if faults:
        raise stop(
            "{flag} must name each track once, but {fault}. The tracks are: {tracks}.",
            flag=flag,
            fault=faults[0],
            tracks=", ".join(needed),
        )
    return dict(sorted(pairs))


def _pairs(flag: Setting, text: str, known: set[str]) -> list[tuple[str, Any]]:
    """A track's name may hold commas or =, and an amount commas, so known names are tried first."""
    name = "|".join([*map(re.escape, sorted(known, key=len, reverse=True)), "[^=]+?"])
    figure = r"[^,=]+?(?:,[0-9]+[^,=]*?)*?" if flag.name == "budget" else r"[^,=]+?"
    # A figure ends at the first comma after which a known name, or else any name, follows.
    follows = "|".join([*map(re.escape, known), "[^,=]+"])
    end = rf"\s*(?:,?\s*$|,(?=\s*(?:{follows})\s*=))"
    part = rf"\s*({name})\s*=\s*({figure}){end}"
    if re.sub(part, "", text).strip():
        raise stop('{flag} {given!q} is not clear. Write it as "A=30,B=31".', flag=flag, given=text)
    return re.findall(part, text)


def places_in(amount: object, reviewed: int, label: Setting) -> int:
    text = str(amount).strip()
    if re.fullmatch(r"[0-9]{1,12}(\.0+)?", text) and text != "1.0":
        return int(float(text))
    if share := re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?|\.[0-9]+)\s*%", text):
        if Fraction(share[1]) > 100:
            raise stop("{label} is more than all of the papers. Give at most 100%.", label=label)
        return math.floor(Fraction(share[1]) * reviewed / 100 + Fraction(1, 2))
    fault = 'is neither a count, such as 40, nor a share, such as "25%".'
    if re.fullmatch(r"0?\.[0-9]+|1\.0", text):
        fault = f'is not a count. For a share, write "{float(text) * 100:g}%".'
    raise InputError(joined([label, fault, THRESHOLD_HINT]))


def column_of(name: str, columns: Mapping[str, dict[str, str]]) -> dict[str, float] | None:
    """Paper -> amount, from the column with this name or part of one; None if there is none."""
    found = [h for h in columns if key(h) == key(name)] or [
        h for h in columns if key(name) in key(h) != ""
    ]
    if len(found) > 1 and name not in found:
        raise InputError(
            f'"{name}" could be any of the columns {listing(found)}. Name one in full.'
        )
    if not found or not key(name):
        return None
    header = name if name in found else found[0]
    return parse_amounts(
        columns[header], lambda paper: f"Column {quoted(header)}, paper {quoted(paper)}"
    )
