"""EasyChair: review.csv with or without its header, the zip that holds it, and the workbook."""

import re
from dataclasses import replace

import numpy as np

from ...support import InputError, quoted, text
from .. import notices
from ..extract import Extract
from ..options import Options
from ..roles.columns import choose_all
from ..shape.statuses import without_gone
from ..tables import Document, Sheet, Table, TextArray, each, key, open_document, trim

_MEMBER = "member #"
_IDS = {"paper": [0], "reviewer": [1]}
_NO = ("", "no", "false", "0")
_WHOLE = re.compile(r"[0-9]{1,9}")
_SCORE_LINE = re.compile(r"^[^:\n]+: *[-+−]?[0-9]", re.MULTILINE)
_LABELLED = re.compile(r"(.+?):\s*([-+−]?[0-9].*)|(.+):(.*)")


def read(document: Document, options: Options) -> Extract | None:
    if (table := _reviews(document)) is None:
        return None
    table = _latest_versions(table)
    subreviewers = np.where(
        table.named("revieweremail") != "",
        table.named("revieweremail"),
        each(table.named("reviewerperson#"), lambda person: person and f"person {person}"),
    )
    delegated = subreviewers != ""
    members = table.named("member#", "membername")
    columns = {
        "submission #": table.named("submission#"),
        _MEMBER: np.where(delegated, subreviewers, members) if options.subreviewers else members,
        "member name": table.named("membername"),
    }
    labelled = _labelled_scores(table)
    if "score" in options.columns and table.find("totalscore") is not None:
        labelled["total score"] = table.named("totalscore")
    fields = {name: cells for name, cells in labelled.items() if name not in columns}
    table = _with_submissions(table.with_columns(columns | fields), document)
    roles = choose_all(table, options, _IDS)
    extract = Extract.of("EasyChair", table, roles)
    extract.if_repeated = text(
        "Keep one of the two, or add {--subreviewers} if they are by different subreviewers."
    )
    if delegated.any():
        kind = notices.SUBREVIEWERS if options.subreviewers else notices.DELEGATED
        extract.notice(kind, count=int(delegated.sum()))
    return extract


def _reviews(document: Document) -> Table | None:
    if found := document.with_keys("submission#", "scores"):
        # A workbook may keep superseded reviews on a sheet of the same layout.
        current = [(sheet, row) for sheet, row in found if "supersede" not in key(sheet.name)]
        sheet, position = document.one_of(current or found)
        return sheet.table(position)
    headers = {sheet: header for sheet in document.sheets if (header := _missing_header(sheet))}
    if not headers:
        return None
    sheet, _ = document.one_of([(sheet, 0) for sheet in headers])
    position, names = headers[sheet]
    return sheet.table(position - 1, names)


def _missing_header(sheet: Sheet) -> tuple[int, list[str]] | None:
    """The first row and the header of an older export, going by where the scores stand."""
    for position, row in sheet.top_rows():
        if len(row) < 14 or not all(_WHOLE.fullmatch(row[column]) for column in (0, 1, 2, 4)):
            continue
        versioned = bool(_WHOLE.fullmatch(row[5])) and not _SCORE_LINE.search(row[6])
        versioned |= bool(_WHOLE.fullmatch(row[5])) and bool(_SCORE_LINE.search(row[7]))
        scores = 7 if versioned else 6
        if not any(_SCORE_LINE.search(cell) for cell in sheet.cells[position:, scores][:100]):
            return None
        header = ["#", "submission #", _MEMBER, "member name", "number"]
        header += ["version"] * versioned + ["text", "scores"]
        if not versioned or re.fullmatch(r"-?[0-9.]+", row[8]):
            header.append("total score")
        header += ["first name", "last name", "reviewer email", "reviewer person #"]
        return position, header + [""] * (len(row) - len(header))
    return None


def _latest_versions(table: Table) -> Table:
    if table.find("version") is None or table.find("number") is None:
        return table
    reviews = list(zip(table.named("submission#"), table.named("number"), strict=True))
    latest: dict[tuple[str, str], int] = {}
    versions = table.named("version")
    for row, (review, version) in enumerate(zip(reviews, versions, strict=True)):
        if not _WHOLE.fullmatch(version) or not review[1]:
            raise InputError(
                f"{table.place(row)}: the review's number or its version ({quoted(version)}) is "
                "missing or not a whole number. Export the file again, or delete the row."
            )
        latest[review] = max(latest.get(review, 0), int(version))
    older = [int(own) < latest[review] for review, own in zip(reviews, versions, strict=True)]
    return table.without(np.array(older, dtype=bool), "superseded version{s}")


def _labelled_scores(table: Table) -> dict[str, TextArray]:
    """A column for each label in the `Label: value` lines of the scores cell."""
    fields: dict[str, TextArray] = {}
    for row, cell in enumerate(table.named("scores")):
        for line in filter(None, map(trim, cell.replace("_x000D_", "").splitlines())):
            match = _LABELLED.fullmatch(line) if len(line) < 1000 else None
            label, value = (match[1] or match[3], match[2] or match[4]) if match else ("", "")
            label = " ".join(label.split()).replace("’", "'")
            if label not in fields and len(fields) < 100:
                fields[label] = table.column(None)
            if not label or label not in fields or fields[label][row]:
                raise InputError(
                    f"{table.place(row)}: {quoted(line)} is not a line of the form "
                    '"Label: value" with a label of its own. Export the file again.'
                )
            fields[label][row] = value
    return fields


def _with_submissions(table: Table, document: Document) -> Table:
    """Add titles, tracks and unreviewed papers, and leave out those that are gone."""
    found = document.with_keys("#", "title", "authors")
    if not found and (path := document.beside("submission.csv")):
        found = open_document(path).with_keys("#", "title", "authors")
        if found:
            table = table.noting(notices.SUBMISSIONS(name=path.name))
    if not found:
        return table.noting(notices.NO_SUBMISSIONS(name=" (submission.csv, with its header)"))
    sheet, position = document.one_of(found)
    listed = sheet.table(position)
    row_of = {paper: row for row, paper in enumerate(listed.named("#"))}
    papers = table.column(0)
    if unknown := [row for row, paper in enumerate(papers) if paper not in row_of]:
        raise InputError(
            f"{table.place(unknown[0])}: submission {quoted(papers[unknown[0]])} is not in "
            f"{listed.where}. Export both at the same time, or move the reviews to a folder of "
            "their own."
        )
    unreviewed = sorted(row_of.keys() - set(papers))
    extra = np.full((len(unreviewed), len(table.header)), "", dtype=object)
    extra[:, 0] = unreviewed
    numbers = np.concatenate([table.numbers, np.zeros(len(extra), dtype=int)])
    table = replace(table, cells=np.vstack([table.cells, extra]), numbers=numbers)
    rows = np.array([row_of[paper] for paper in table.column(0)], dtype=np.intp)
    columns = dict(zip(table.header, table.cells.T, strict=True))
    columns["title"] = listed.named("title")[rows]
    if listed.find("trackname", "track") is not None:
        columns["track name"] = listed.named("trackname", "track")[rows]
    deleted = each(listed.named("deleted"), lambda said: said.casefold() not in _NO, bool)
    status = np.where(deleted, "deleted", listed.named("decision"))[rows]
    return without_gone(table.with_columns(columns), _IDS, status)
