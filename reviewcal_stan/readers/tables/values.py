"""Cells become numbers: `8: accept`, `+2`, `−1`, `4/5`, `3,5`, and grades in a known order."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...support import BoolArray, FloatArray, InputError, Words, joined, quoted, text
from .grid import TextArray, each, grade_key, trim

MARKERS = frozenset({"coi", "na", "n/a", "-", "—"})
_NO_SCORE = re.compile(
    r"\W*(conflict|coi\b|abst[ae]|recus|n/?a\b"
    r"|(no|not|cannot|can't|unable to) (score|rate|review|assess|judge|opinion|applicable))",
    re.IGNORECASE,
)
LARGEST, ROUNDING = 1e9, 0.06
SAMPLE = 2000  # rows, for telling what kind of thing a column holds
SNSF_GRADES = ("D", "C", "BC", "B", "AB", "A")

NUMBER = re.compile(
    r"""(?P<number> [-+−–]? (?: [0-9]+ (?:[.,][0-9]+)? | [.,][0-9]+ ) (?:e[-+]?[0-9]+)? )
        (?: \s* (?P<percent>%) | \s*/\s* (?P<top>[0-9]{1,6}) )?
        (?: (?: \s*:(?![0-9]) | \s*[(=](?=\s*[^\W\d]) | (?:\s[-–—]|[.)])(?=\s+[^\W\d]) )
            (?P<label>.*) )?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[-+−–]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# What a spreadsheet makes of 4/5 or 4.5 when it takes them for a day.
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d{2,4}|\d\d?[-. ]+"
    r"(jan|feb|mar|mär|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\.?([- ]\d+)?",
    re.IGNORECASE,
)
_MOMENT = re.compile(r"[0-9]{1,4}([-./][0-9]{1,4}){2}[ T,]+[0-9]{1,2}:[0-9]{2}")
_GROUPED = (
    "could have a decimal mark or a thousands separator. Write it without grouping and with a "
    "decimal point."
)
_OR_SCALE = text("Or settle it with {--scale:LO:HI}.")
SEVERAL = "One cell seems to hold several scores. Give each a row: paper,reviewer,score."


@dataclass(frozen=True, eq=False)
class Numbers:
    values: FloatArray  # NaN where empty or marked
    marked: BoolArray  # COI, NA or a dash
    top: float | None = None  # the 5 of 4/5
    labels: list[tuple[float, str]] = field(default_factory=list)


def holds_numbers(cells: TextArray) -> bool:
    counts = Counter(map(grade_key, cells[:SAMPLE]))
    given = [text for text in counts if text and text not in MARKERS]
    numbers = sum(counts[text] for text in given if NUMBER.fullmatch(text))
    return numbers > 0.8 * sum(counts[text] for text in given)


def holds_times(cells: TextArray) -> bool:
    return bool(_MOMENT.match(next(filter(None, map(trim, cells[:SAMPLE])), "")))


def are_scores(cells: TextArray, grades: Sequence[str]) -> BoolArray:
    known = set(map(grade_key, grades or assumed_grades(cells)))
    return each(cells, lambda text: grade_key(text) in known or NUMBER.fullmatch(trim(text)), bool)


def assumed_grades(cells: TextArray) -> tuple[str, ...]:
    return SNSF_GRADES if {"ab", "bc"} & set(map(grade_key, set(cells.ravel()))) else ()


def bare_numbers(cells: TextArray) -> FloatArray:
    """NaN for anything but a bare number; only for telling summaries apart."""

    def number(text: str) -> float:
        plain = grade_key(trim(text)).replace(",", ".")
        return float(plain) if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", plain) else np.nan

    return each(cells, number, float)


def parse_numbers(
    cells: TextArray,
    role: str,
    place: Callable[[int], str],
    grades: Sequence[str] = (),
    below_thousand: bool = False,
    missing: Sequence[str] = (),
) -> Numbers:
    """Read a column, or name its first unreadable cell. `grades` count from 1."""
    codes, raw = pd.factorize(cells)
    texts = [trim(text) for text in raw]

    def refusal(code: int, problem: Words) -> InputError:
        row = int((codes == code).argmax())
        return InputError(joined([f"{place(row)}: {role} {quoted(texts[code])}", problem]))

    ranks = {grade_key(grade): rank for rank, grade in enumerate(grades, start=1)}
    values = np.full(len(texts), np.nan)
    marked = np.zeros(len(texts), dtype=bool)
    matches: dict[int, re.Match[str]] = {}
    for code, cell in enumerate(texts):
        plain = grade_key(cell)
        if plain in ranks:
            values[code] = ranks[plain]
        elif plain in ("", "nan", *MARKERS, *missing):
            marked[code] = plain not in ("", "nan")
        elif not grades and (match := NUMBER.fullmatch(cell)) and not _DATE.fullmatch(cell):
            value = float(grade_key(match["number"]).replace(",", "."))
            marked[code] = f"{value:g}" in missing or bool(_NO_SCORE.match(match["label"] or ""))
            if not marked[code]:
                matches[code], values[code] = match, value
            if abs(values[code]) > LARGEST:
                raise refusal(code, f"is too large to be a {role}. Correct it.")
        else:
            raise refusal(code, _why_unreadable(cell, role, grades, texts))

    if not below_thousand and (doubtful := _doubtful_separator(matches)) is not None:
        raise refusal(doubtful, joined([_GROUPED, _OR_SCALE if role == "score" else ""]))
    top = _common_top(matches, values, refusal)
    labels = [(values[code], match["label"]) for code, match in matches.items() if match["label"]]
    return Numbers(values[codes] + 0.0, marked[codes], top, labels)


def _why_unreadable(cell: str, role: str, grades: Sequence[str], cells: list[str]) -> Words:
    if role == "covariate":
        return "is not a number. Write one for every review, such as 1 for yes and 0 for no."
    mend = text("Correct it, or leave the cell empty to skip that review.")
    if len(re.findall(r"[0-9.]+(?:\s*[;,|\n]|\W*$)", cell)) > 1:
        return f"is not one number. {SEVERAL}"
    if role == "confidence":
        mend = text("Correct it, leave the cell empty, or use {--no-confidence}.")
    if grades:
        return joined([f"is not one of the grades {', '.join(grades)}.", mend])
    if _DATE.fullmatch(cell):
        return (
            "is a date, probably made by a spreadsheet out of 4/5 or 4.5. Go back to the original "
            "export, or type the number again."
        )
    if role == "score" and not any(map(NUMBER.fullmatch, cells)):
        return text(
            "is not a number. If these are grades ({found:12}), list them from worst to best, as "
            "in {--grades:C,B,A}; or name another column with {--score}.",
            found=sorted({each for each in cells if each and grade_key(each) not in MARKERS}),
        )
    return text(
        "is not a number. {mend} If it stands for no score, name it with {--missing}.", mend=mend
    )


def _doubtful_separator(matches: dict[int, re.Match[str]]) -> int | None:
    """A cell such as 1,234, unless other cells show that its mark is the decimal one."""
    numbers = {code: match["number"] for code, match in matches.items()}
    grouped = {code: text for code, text in numbers.items() if _THOUSANDS.fullmatch(text)}
    others = "".join(text for code, text in numbers.items() if code not in grouped)
    decimal = {mark for mark in ".," if mark in others} or {"."}
    return next((code for code, text in grouped.items() if text[-4] not in decimal), None)


def _common_top(
    matches: dict[int, re.Match[str]], values: FloatArray, refusal: Callable[[int, str], InputError]
) -> float | None:
    """What the cells are out of, where they say so."""
    tops = {
        code: float(match["top"] or 100)
        for code, match in matches.items()
        if match["top"] or match["percent"]
    }
    if not tops:
        return None
    top = next(iter(tops.values()))
    percent = any(match["percent"] for match in matches.values())
    for code in matches:
        if tops.get(code, None if percent else top) != top or values[code] > top:
            raise refusal(
                code,
                f"does not fit a column that is written out of {top:g}. "
                "Write every cell as a plain number on one scale.",
            )
    return top


def weights_in(total: FloatArray, parts: FloatArray) -> FloatArray | None:
    """With which the (row, part) parts add up to the total, if any do."""
    parts = np.nan_to_num(parts)
    weights = np.linalg.lstsq(parts, total)[0]
    return weights.round(2) if np.abs(parts @ weights - total).max(initial=0) < ROUNDING else None
