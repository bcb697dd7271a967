"""What `fit` and `decide` share: the flags of the cut."""

import click

from ..decisions.options import CutOptions
from . import shared

cut_options = shared.bundle(
    "options",
    CutOptions,
    click.option("--accept", metavar="N|P%", help='Places: 40, 25%, or per track "A=30,B=31".'),
    click.option(
        "--threshold", type=float, metavar="X", help="The score that a quality must beat."
    ),
    click.option(
        "--budget", metavar="AMOUNT", help='Money: 50000, per track "A=9000,B=4000", or a column.'
    ),
    click.option("--cost", metavar="COLUMN", help="The column with what each paper costs."),
    click.option(
        "--details", metavar="FILE", help="A table of paper with title, track, cost or status."
    ),
    click.option("--decided", metavar="FILE", help="A table of paper,decision already settled."),
    click.option("--discuss", metavar="LO:HI", help="p_accept to discuss.  [default: 0.1:0.9]"),
    click.option("--lottery", is_flag=True, help="Draw lots at the line, by the Swiss NSF's rule."),
    click.option("--lottery-seed", type=int, help="Seed of the draw.  [default: the fit's seed]"),
)
extra_options = shared.together(
    click.option("--hotcrp-tags", is_flag=True, help="Also write chair-only tags for HotCRP."),
    click.option(
        "--conflicts", metavar="FILE", help="A table of paper,person, or HotCRP's PC conflicts."
    ),
    click.option(
        "--for", "for_", multiple=True, metavar="PERSON", help="Write their page, or all."
    ),
)
