"""The input flags that commands share, and `reviewcal read`."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from ..readers import FORMATS, read_reviews
from ..readers.shape.blocks import CELLS
from ..reviews.table import Reviews
from ..support import Edge, as_cell, quoted
from . import shared

# Their values arrive under the names that `read_reviews` takes.
input_options = shared.together(
    click.option("--scale", metavar="LO:HI", help="The ends of the score scale, such as 1:10."),
    click.option("--lower-is-better", is_flag=True, help="Small scores are the good ones."),
    click.option("--no-confidence", is_flag=True, help="Ignore reviewers' confidence."),
    click.option(
        "--format",
        type=click.Choice(list(FORMATS), case_sensitive=False),
        help="The kind of export, if it is not recognised.",
    ),
    click.option("--sheet", metavar="NAME", help="The one sheet of a workbook to read."),
    click.option("--grades", metavar="LIST", help='Grades from worst to best, such as "C,B,A".'),
    click.option(
        "--groups",
        type=shared.PATH,
        metavar="FILE",
        help="OpenReview: the reviewer groups, if not groups.json beside the notes.",
    ),
    click.option(
        "--subreviewers",
        is_flag=True,
        help="EasyChair: credit a review to its subreviewer, not the committee member.",
    ),
    click.option(
        "--confirm-reviewers",
        is_flag=True,
        help='Labels such as "Reviewer 1" are the same person on every paper.',
    ),
    *(
        click.option(
            f"--{role}",
            multiple=role in ("paper", "reviewer", "score"),
            metavar="COLUMN",
            help=f"The column with the {content}.",
        )
        for role, content in (
            ("paper", "paper's id; repeat it to join several"),
            ("reviewer", "reviewer's id; repeat it to join several"),
            ("score", "score; repeat it to add criteria up"),
            ("confidence", "reviewer's confidence"),
            ("track", "paper's track"),
            ("title", "paper's title"),
            ("criterion", "criterion that a row scores"),
        )
    ),
    click.option(
        "--covariate",
        multiple=True,
        metavar="COLUMN",
        help="A column of numbers to keep, for a .stan file of your own; may be repeated.",
    ),
    click.option(
        "--repeats", type=click.Choice(["latest", "mean"]), help="For a review given twice."
    ),
    click.option("--transpose", is_flag=True, help="Rows are assessors, and columns papers."),
    click.option("--ignore", multiple=True, metavar="PATTERN", help="Columns to leave out."),
    click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Read only these rows."),
    click.option("--missing", metavar="LIST", help="Codes for no score, as in --missing=0,-1."),
    click.option("--encoding", metavar="NAME", help="Of a text file, such as gbk."),
    click.option(
        "--reviewer-from", type=click.Choice(["sheet", "file"]), help="Each is one reviewer's."
    ),
    shared.status_option,
    click.option(
        "--confirm",
        multiple=True,
        metavar="DOUBT",
        help="The file is as you gave it; see the stop.",
    ),
)


def read_and_describe(
    file: Path | tuple[Path, ...], verbose: bool = False, **reading: Any
) -> Reviews:
    describe(reviews := read_reviews(file, **reading), verbose)
    return reviews


def describe(reviews: Reviews, verbose: bool) -> None:
    """Say on stderr what was read."""
    if verbose:
        return shared.note(*reviews.account(Edge.TERMINAL, private=True))
    source, scale = reviews.source, reviews.scale
    column = source.columns.get("score", "score")
    scores = (
        "Scores" if column.casefold() in ("score", CELLS) else f"Scores, from {quoted(column)},"
    )
    ends = f"{scale.ends}, and {scale.direction}"
    if grades := list(source.grades):
        ends = f"{grades[0]} to {grades[-1]}, and {grades[-1]} is best"
    shared.note(f"Read {reviews.counts}. {scores} are {ends}.")
    if skipped := ", ".join(f"{count:,} {reason}" for reason, count in source.skipped.items()):
        shared.note(f"Skipped: {skipped}.")
    shared.note(*shared.checks(source.notices))


@click.command(cls=shared.Command)
@shared.files_argument
@input_options
def read(file: tuple[Path, ...], **reading: Any) -> None:
    """Show what is read from FILE: the reviews as CSV, and a summary on stderr."""
    table = read_and_describe(file, verbose=True, **reading).to_frame()
    for name in table.columns.intersection(["paper", "reviewer", "title", "track"]):
        table[name] = table[name].map(as_cell)
    text = table.rename(columns=as_cell).to_csv(
        index=False,
        lineterminator="\n",
        float_format=lambda number: np.format_float_positional(number, trim="-"),
    )
    shared.print_csv(text)
