"""Microsoft CMT: Reviews.xls, with a sheet for each track, as exported or saved again."""

import re

import numpy as np

from ...support import InputError, Setting, quoted, stop
from .. import notices
from ..extract import Extract, combined
from ..options import Options
from ..roles.columns import choose_all
from ..tables import Document, Table, TextArray, key
from ..tables.values import parse_numbers
from ..validate.direction import check_direction

_QUESTION = re.compile(r"(Q[0-9]+) \((.*?) ?(- Value)?\)")


def read(document: Document, options: Options) -> Extract | None:
    sheets = {sheet: sheet.table(row) for sheet, row in document.with_header(_is_header)}
    if not sheets:
        return None
    tracks = {sheet.name: table for sheet, table in sheets.items() if len(table)}
    if not tracks:
        raise InputError(f"{document.where} has no reviews. Export it again once reviews are in.")
    parts, meanings = {}, {}
    for name, table in tracks.items():
        table, labels = _questions(table)
        known = {"paper": table.found("paperid"), "reviewer": table.found("revieweremail")}
        roles = choose_all(table, options, known)
        part = parts[name] = Extract.of("CMT", table, roles)
        if len(sheets) > 1 and "track" not in roles and "track" not in options.columns:
            part.cells["track"] = np.full(len(table), name, dtype=object)
            part.headers["track"] = ["the sheets"]
        if (said := labels.get(table.header[roles["score"][0]])) is not None and not options.grades:
            values = parse_numbers(part.scores[0], "score", part.place).values
            pairs = zip(values.tolist(), said, strict=True)
            meanings[name] = {label: value for value, label in pairs if label and value == value}
    extract = combined(list(parts.values()))
    extract.notice(notices.UNMARKED)
    for role, names in options.columns.items():
        numbers = [name for name in names if re.fullmatch(r"q[0-9]+", key(name))]
        if numbers and len(extract.headers[role]) > len(names):
            raise stop(
                "{where}: {number} is not the same question in every track. Give {setting} a few "
                "words of the question instead.",
                where=document.where,
                number=numbers[0],
                setting=Setting(role),
            )
    _describe_labels(extract, meanings, options, document.where)
    if others := len(document.sheets) - len(sheets):
        extract.notice(notices.OTHER_SHEETS, count=others)
    return extract


def _is_header(row: list[str]) -> bool:
    return {"paperid", "revieweremail"} <= set(map(key, row)) and any(
        _QUESTION.fullmatch(" ".join(cell.split())) for cell in row
    )


def _questions(table: Table) -> tuple[Table, dict[str, TextArray]]:
    """One column a question, with its value where it has one; and the labels of those values."""
    columns: dict[str, TextArray] = {}
    valued: dict[str, TextArray] = {}
    for column, header in enumerate(table.header):
        name = " ".join(header.replace("_x000D_", "").split())
        into = columns
        if match := _QUESTION.fullmatch(name):
            name, into = f"{match[1]} ({match[2]})", valued if match[3] else columns
        elif name in columns and re.match(r"Q[0-9]+ \(", name):  # Excel cut off its "- Value)"
            into = valued
        if name and name in into:
            raise InputError(f"{table.where} has the column {quoted(name)} twice. Delete one.")
        into[name] = table.column(column)
    labels = {name: columns[name] for name in valued if name in columns}
    return table.with_columns(columns | valued), labels


def _describe_labels(
    extract: Extract, meanings: dict[str, dict[str, float]], options: Options, where: str
) -> None:
    """The chair sets each label's value, so show the pairs and hold them against each other."""
    first: dict[str, tuple[str, float]] = {}
    for track, labels in meanings.items():
        for label, value in labels.items():
            other_track, other = first.setdefault(label, (track, value))
            if other != value and options.scale is None:
                evidence = f"{quoted(label)} is {other:g} in {quoted(other_track)} and {value:g} in"
                extract.notice(notices.DIFFERENT_SCALES, evidence=f"{evidence} {quoted(track)}")
                return
    pairs = sorted({(value, label) for own in meanings.values() for label, value in own.items()})
    check_direction(pairs, options.lower_is_better, where)
    if pairs:
        shown = ", ".join(f"{value:g} = {quoted(label)}" for value, label in pairs[:25])
        extract.notice(notices.LABELS, heading="Labels", pairs=shown)
