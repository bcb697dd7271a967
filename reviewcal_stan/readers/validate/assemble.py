"""An `Extract` becomes a `Reading`: the validation that all formats share."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from ...reviews import PLAIN_DATA, Scale, stan_name
from ...support import BoolArray, FloatArray, InputError, Setting, quoted, stop
from .. import notices
from ..extract import Extract, short
from ..options import Options
from ..tables import each, grade_key, trim
from ..tables.ids import Ids, one_line, read_ids
from ..tables.values import MARKERS, Numbers, parse_numbers
from .direction import check_direction, check_header
from .reading import Reading
from .remarks import find_remarks
from .repeats import one_row_each

TRUTHS = {"true": "1", "false": "0"}
CONFIDENCE_GRADES = (
    ("low", "medium", "high"),
    ("none", "low", "medium", "high", "expert"),
    ("very low", "low", "medium", "high", "very high"),
)


def validated(extract: Extract, options: Options, where: str) -> Reading:
    paper, reviewer = (read_ids(extract.cells[r], r, extract.place) for r in ("paper", "reviewer"))
    grades = options.grades or extract.grades.get("score", ())
    score, parts = _scores(extract, options, grades, where)
    scored = ~np.isnan(score.values)
    _check_ids(extract, paper, reviewer, scored)
    if not scored.any():
        raise stop(
            "{where} has no review with a score. Export it again once reviews are in, or name "
            "the column that holds them with {--score}.",
            where=where,
        )
    extract.skipped[extract.unscored] += int(np.sum(~scored & ~score.marked & ~reviewer.empty))
    marked = "score{s} marked COI, NA or -" + (", or as missing" if options.missing else "")
    extract.skipped[marked] += int(score.marked.sum())
    confidence = _confidences(extract, scored)
    covariates = _covariates(extract, scored)
    further = {f"values of {quoted(name)}": values for name, values in covariates.items()}
    further["confidences"] = confidence
    rows = one_row_each(extract, options.repeats, paper, reviewer, score, further)
    kept = np.full_like(score.values, np.nan)
    kept[rows] = score.values[rows]
    is_sum = len(extract.scores) > 1 or "criterion" in extract.cells
    score = replace(score, values=kept)
    scale = _scale(extract, options, score, grades, is_sum)
    details: dict[str, Ids] = {
        role: Ids.of(extract.cells[role], one_line)
        for role in ("title", "track")
        if role in extract.cells
    }
    papers = _papers(paper, details, extract.place)
    people = chain(reviewer.labels, extract.people)
    if remarks := find_remarks(paper, scored, ~reviewer.empty, people):
        papers = papers.drop(index=remarks)
        extract.skipped["row{s} of other text"] += len(remarks)
        extract.notice(notices.OTHER_TEXT, labels=remarks)
    return Reading(
        extract,
        options,
        rows,
        paper,
        reviewer,
        score,
        parts,
        confidence,
        covariates,
        scale,
        grades,
        is_sum,
        papers,
    )


def _scores(
    extract: Extract, options: Options, grades: tuple[str, ...], where: str
) -> tuple[Numbers, FloatArray]:
    """Each row's score, and the (criterion, row) parts of which it is the sum."""
    if grades and options.lower_is_better:
        raise stop(
            "{where} has grades, which become numbers with higher better ({worst} is the worst and "
            "{best} the best). Drop {--lower-is-better}; {--grades} sets their order.",
            where=where,
            worst=grades[0],
            best=grades[-1],
        )
    small = options.scale is not None and max(map(abs, options.scale)) < 1000
    parts = [
        parse_numbers(cells, "score", extract.place, grades, small, options.missing)
        for cells in extract.scores.values()
    ]
    for part in parts:
        check_direction(part.labels, options.lower_is_better, where)
    for header in () if grades else extract.headers["score"]:
        check_header(header, parts[0].values, options.lower_is_better, where)
    values = np.array([part.values for part in parts])
    given = ~np.isnan(values)
    if (short := given.any(axis=0) & ~given.all(axis=0)).any():
        raise InputError(
            f"{extract.place(int(short.argmax()))}: only some criteria have a score, so the total "
            "would be too low. Fill in the rest, or empty them all."
        )
    return replace(parts[0], values=values.sum(axis=0)), values


def _confidences(extract: Extract, scored: BoolArray) -> FloatArray:
    if "confidence" not in extract.cells:
        return np.full(len(scored), np.nan)
    cells = np.where(scored, extract.cells["confidence"], "")
    grades = extract.grades.get("confidence", ())
    if not grades and (texts := set(map(grade_key, set(cells))) - MARKERS - {""}):
        grades = next((order for order in CONFIDENCE_GRADES if texts <= set(order)), ())
    if grades:
        key = ", ".join(f"{grade} = {rank}" for rank, grade in enumerate(grades, start=1))
        extract.notice(notices.LABELS, heading="Confidence", pairs=key)
    return parse_numbers(cells, "confidence", extract.place, grades).values


def _covariates(extract: Extract, scored: BoolArray) -> dict[str, FloatArray]:
    """By their headers. Stan has no missing value, so every review needs each."""
    covariates, taken = {}, {*PLAIN_DATA, "title", "track", "quality", "bias"}
    for name in map(short, extract.headers.get("covariate", ())):
        cells = np.where(scored, extract.covariates[name], "")
        if stan_name(name).lower() in taken or not stan_name(name)[:1].isalpha():
            raise stop(
                "{--covariate:{name}}: that name is taken, or does not start with a letter from A "
                "to Z, as Stan needs. Give a column once, or rename it.",
                name=name,
            )
        taken.add(stan_name(name).lower())
        cells = each(cells, lambda text: TRUTHS.get(trim(text).lower(), text))
        covariates[name] = parse_numbers(cells, "covariate", extract.place).values
        if (missing := scored & np.isnan(covariates[name])).any():
            raise InputError(
                f"{extract.place(int(missing.argmax()))}: there is a score but no {quoted(name)}. "
                "A covariate needs a number for every review, so fill it in."
            )
    return covariates


def _check_ids(extract: Extract, paper: Ids, reviewer: Ids, scored: BoolArray) -> None:
    for role, ids in (("paper", paper), ("reviewer", reviewer)):
        if (missing := ids.empty & scored).any():
            raise stop(
                "{place}: there is a score but no {role} under {columns:12}. Fill it in, or name "
                "another column with {setting}.",
                place=extract.place(int(missing.argmax())),
                role=role,
                columns=extract.headers[role],
                setting=Setting(role),
            )


def _scale(
    extract: Extract, options: Options, score: Numbers, grades: tuple[str, ...], is_sum: bool
) -> Scale:
    lower, given = options.lower_is_better, score.values[~np.isnan(score.values)]
    if options.scale:
        scale = Scale(*options.scale, lower)
    elif is_sum:
        scale = Scale.assume(given, lower)
    elif options.grades:
        scale = Scale(1.0, float(len(grades)))
    elif extract.scale:
        scale = Scale(*extract.scale, lower, "file")
    elif grades:
        scale = Scale(1.0, float(len(grades)), lower, "assumed")
    elif extract.usual_scale:
        scale = Scale(*extract.usual_scale, lower, "assumed")
    elif score.top:
        low = 1.0 if 1 < score.top <= 10 and given.min() >= 1 else min(0.0, float(given.min()))
        scale = Scale(low, score.top, lower, "assumed")
    else:
        scale = Scale.assume(given, lower)
    if (off := (score.values < scale.low) | (score.values > scale.high)).any():
        row = int(off.argmax())
        raise stop(
            "{place}: score {score:g} is outside the scale {scale}. Correct it, give the right "
            "{--scale} or, if it stands for no score, add {--missing:{score}}.",
            place=extract.place(row),
            score=score.values[row],
            scale=scale.ends,
        )
    return scale


def _papers(paper: Ids, details: dict[str, Ids], place: Callable[[int], str]) -> pd.DataFrame:
    """Every paper with its title and track. Two of either suggest two papers with one id."""
    columns = {}
    for role, detail in details.items():
        rows = np.flatnonzero(~detail.empty & ~paper.empty)
        own = np.full(len(paper.labels), -1)
        own[paper.codes[rows]] = detail.codes[rows]
        for row in rows[own[paper.codes[rows]] != detail.codes[rows]]:
            one, other = detail.text(row), detail.labels[own[paper.codes[row]]]
            if one.casefold() != other.casefold():
                raise stop(
                    "{place}: paper {paper!q} has the {role} {one!q} here and {other!q} further "
                    "down. If these are two papers, give each its own id. If not, correct the "
                    "{role}, or ignore that column with {nothing}",
                    place=place(row),
                    paper=paper.text(row),
                    role=role,
                    one=one,
                    other=other,
                    nothing=Setting(role, ""),
                )
            if one < other:  # so that the order of the rows cannot matter
                own[paper.codes[row]] = detail.codes[row]
        columns[role] = np.append(detail.labels, "")[own]
    frame = pd.DataFrame(columns, index=pd.Index(paper.labels, dtype=str, name="paper"))
    return frame[paper.labels != ""]
