"""An `Extract` becomes `Reviews`: the validation that all formats share."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from ...reviews import PLAIN_DATA, Scale, stan_name
from ...reviews.table import Reviews, Source
from ...support import BoolArray, FloatArray, InputError, Setting, quoted, stop
from .. import notices
from ..extract import Extract, short
from ..hints.columns import unused_weights
from ..hints.ids import of_restarts, of_reviewers, of_self_ratings, of_spellings
from ..hints.scores import of_ranks, of_scores, of_values, of_zeros
from ..options import Options
from ..tables import TextArray, each, grade_key, trim
from ..tables.ids import Ids, read_ids, tidy_id
from ..tables.money import is_amount
from ..tables.values import MARKERS, SAMPLE, Numbers, parse_numbers
from .checks import check_one_scale, check_slots
from .direction import check_direction, check_header, doubt_of_labels, is_rank
from .remarks import find_remarks
from .repeats import one_row_each

MOST_GROUPS = 30
TRUTHS = {"true": "1", "false": "0"}
CONFIDENCE_GRADES = (
    ("low", "medium", "high"),
    ("none", "low", "medium", "high", "expert"),
    ("very low", "low", "medium", "high", "very high"),
)


def assemble(extract: Extract, options: Options, name: str, sha256: str) -> Reviews:
    where = name or "The DataFrame"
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
    of_values(extract, "confidence", confidence, paper)
    covariates = _covariates(extract, scored)
    further = {f"values of {quoted(name)}": values for name, values in covariates.items()}
    further["confidences"] = confidence
    rows = one_row_each(extract, options.repeats, paper, reviewer, score, further)
    kept = np.full_like(score.values, np.nan)
    kept[rows] = score.values[rows]
    is_sum = len(extract.scores) > 1 or "criterion" in extract.cells
    scale = _scale(extract, options, replace(score, values=kept), grades, is_sum)
    if extract.is_plain and not (options.scale or grades):
        of_zeros(extract, parts, paper, scale)
    if scale.origin == "assumed" and not grades:
        of_values(extract, "score", kept, paper)
        of_scores(extract, kept, reviewer)
        if not scale.lower_is_better:
            of_ranks(extract, kept, reviewer)
    details: dict[str, Ids] = {
        role: Ids.of(extract.cells[role], _one_line)
        for role in ("title", "track")
        if role in extract.cells
    }
    papers = _papers(paper, details, extract.place)
    people = chain(reviewer.labels, extract.people)
    if remarks := find_remarks(paper, scored, ~reviewer.empty, people):
        papers = papers.drop(index=remarks)
        extract.skipped["row{s} of other text"] += len(remarks)
        extract.notice(notices.OTHER_TEXT, labels=remarks)

    if not options.confirm_reviewers:
        of_reviewers(extract, paper[rows], reviewer[rows])
        extract.notices += check_slots(paper[rows], reviewer[rows], where)
    forms = details.get("track") if extract.forms is None else Ids.of(extract.forms)
    if forms is not None and options.scale is None and extract.scale is None and not grades:
        check_one_scale(forms[rows], paper[rows], score.values[rows], where)
    of_spellings(extract, "paper", paper)
    of_spellings(extract, "reviewer", reviewer[rows])
    amounts = _amounts(paper, extract.others)
    if extract.is_plain:
        of_restarts(extract, paper, reviewer, rows, options.confirm_reviewers)
        of_self_ratings(extract, paper[rows], reviewer[rows])
        extract.notices += unused_weights(extract, extract.cells.get("criterion"))
        if amounts:
            extract.notice(notices.AMOUNTS, columns=list(amounts))
        if unread := [name for name in extract.others if name and name not in amounts]:
            extract.notice(notices.UNREAD_COLUMNS, columns=unread)

    table = pd.DataFrame(
        {
            "paper": paper[rows].categorical(),
            "reviewer": reviewer[rows].categorical(),
            "score": score.values[rows],
            "confidence": confidence[rows],
            **{name: values[rows] for name, values in covariates.items()},
        }
    )
    source = Source(
        extract.format,
        name,
        sha256,
        {role: ", ".join(map(short, own)) for role, own in extract.headers.items()},
        {
            reason.replace("{s}", "" if count == 1 else "s"): count
            for reason, count in extract.skipped.items()
            if count
        },
        {} if is_sum else {grade: float(rank) for rank, grade in enumerate(grades, start=1)},
        tuple(dict.fromkeys(extract.notices)),
        amounts,
        tuple(covariates),
        _groupings(paper, extract.others),
    )
    return Reviews(table, scale, papers, source)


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
    extract.notices += doubt_of_labels(parts[0].labels, options.lower_is_better)
    for header in () if grades else extract.headers["score"]:
        check_header(header, parts[0].values, options.lower_is_better, where)
        if is_rank(header):
            extract.notice(notices.PLACES)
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


def _amounts(paper: Ids, columns: dict[str, TextArray]) -> dict[str, dict[str, str]]:
    """The columns that may hold a paper's cost, kept as text until --cost asks for one."""

    def by_paper(cells: TextArray, rows: slice) -> pd.DataFrame:
        pairs = pd.DataFrame({"paper": paper.codes[rows], "text": each(cells[rows], trim)})
        return pairs[pairs["text"] != ""].drop_duplicates()

    amounts: dict[str, dict[str, str]] = {}
    for header, cells in columns.items():
        sample = by_paper(cells, slice(1000))
        numeric = len(sample) and sample["text"].map(is_amount).mean() > 0.5
        if header and numeric and sample["paper"].duplicated().mean() < 0.25:
            own = amounts[header] = {}
            for code, text in by_paper(cells, slice(None)).sort_values("text").to_numpy().tolist():
                label = paper.labels[code]
                own[label] = f"{own[label]} and {text}" if label in own else text
    return amounts


def _groupings(paper: Ids, columns: dict[str, TextArray]) -> dict[str, dict[str, str]]:
    """The columns that sort the papers into a few groups, and so could be their track."""
    groupings = {}
    for header, cells in columns.items():
        if header and len(set(cells[:SAMPLE])) <= MOST_GROUPS:
            group = Ids.of(cells, _one_line)
            own = np.zeros(len(paper.labels), int)
            own[paper.codes] = group.codes
            if 1 < len(group.labels) <= MOST_GROUPS and (own[paper.codes] == group.codes).all():
                groupings[header] = dict(zip(paper.labels, group.labels[own], strict=True))
    return groupings


def _one_line(text: str) -> str:
    return " ".join(tidy_id(text).split())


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
