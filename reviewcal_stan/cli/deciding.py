"""What `fit`, `decide` and `explain` share: the flags of the rule, and of the folder."""

from typing import Any

import click
from click.core import ParameterSource

from . import shared

rule_options = shared.together(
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
    click.option(
        "--decided", metavar="FILE", help="Decisions to add: paper,decision, or a meeting-log.csv."
    ),
    click.option("--discuss", metavar="LO:HI", help="p_accept to discuss.  [default: 0.1:0.9]"),
    click.option("--lottery", is_flag=True, help="Draw lots at the line, by the Swiss NSF's rule."),
    click.option("--lottery-seed", type=int, help="Seed of the draw.  [default: from the reviews]"),
)
folder_options = shared.together(
    click.option("--redraw", is_flag=True, help="Set the folder's draw aside."),
    click.option("--hotcrp-tags", is_flag=True, help="Also write chair-only tags for HotCRP."),
    click.option(
        "--conflicts", metavar="FILE", help="A table of paper,person, or HotCRP's PC conflicts."
    ),
    click.option(
        "--for", "for_", multiple=True, metavar="PERSON", help="Write their page, or all."
    ),
    click.option(
        "--forget", multiple=True, metavar="FLAG", help="Drop a setting that the folder has kept."
    ),
    click.option("--verbose", is_flag=True, help="Print the details too."),
)


def typed(flags: dict[str, Any]) -> dict[str, Any]:
    """Less those that only have their default."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in flags.items() if source(name) is not ParameterSource.DEFAULT
    }
