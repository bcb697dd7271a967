"""`reviewcal compare`."""

from pathlib import Path
from typing import Any

import click
import pandas as pd

from ..decisions.settings import READING
from ..evaluation import comparison
from ..outputs.files import csv_writer
from ..outputs.folder import COMPARISON, publish, require_room
from ..support import Edge, printable
from ..support.notices import details, sentences
from . import shared
from .read import input_options, read_and_describe

HEADINGS = {
    "npll_mass": "The probability given to each held-out score (NPLL of its cell)",
    "npll": "The density given to each held-out score (NPLL)",
    "rmse": "The error of the predicted score, in points (RMSE)",
}


def _print(table: pd.DataFrame) -> None:
    """A ranking for each measure. The density is shown only if a model has nothing better."""
    for name, heading in HEADINGS.items():
        columns = {
            f"{name}_test": "score",
            f"{name}_behind": "behind the best",
            f"{name}_behind_se": "standard error",
        }
        rows = table.dropna(subset=f"{name}_test").sort_values(f"{name}_test", kind="stable")
        if len(rows) and (name != "npll" or rows["npll_mass_test"].isna().any()):
            shown = rows[["model", "method", *columns]].rename(columns=columns)
            if table["at_risk"].any():
                shown["at risk"] = rows["at_risk"].map({True: "yes", False: "no"})
            if "places_changed" in table:
                shown["places changed"] = rows["places_changed"]
            text = shown.to_string(index=False, float_format="{:.4f}".format)
            click.echo(printable(f"\n{heading}:\n{text}"))


@click.command(cls=shared.Command)
@shared.files_argument
@click.option(
    "--models", metavar="A,B,C", help="Such as bpb,jensen:map,mine.stan.  [default: all that apply]"
)
@click.option("--split", default="holdout", show_default=True, type=click.Choice(comparison.SPLITS))
@click.option("--folds", default=10, show_default=True, help="For K-fold.")
@click.option("--workers", type=int, help="Refits at a time.  [default: one a core]")
@click.option("--accept", metavar="N|P%", help="Places: count those that each model changes.")
@shared.out_option(shared.DEFAULT_OUT)
@shared.sampling_options(chains=2)
@input_options
def compare(file: tuple[Path, ...], out: Path, **options: Any) -> int:
    """Score models on held-out reviews from FILE, and write compare.csv."""
    reviews = read_and_describe(file, **{name: options.pop(name) for name in READING})
    require_room(out, [COMPARISON], file)
    table, _, noticed = comparison.compared(reviews, **options)
    kept = publish(out, {COMPARISON: csv_writer(table)})
    _print(table)
    legend = ["Smaller is better."]
    if "places_changed" in table:
        legend.append(f"Places changed are counted against {table.attrs['recommended']}.")
    notes = sentences(details(noticed), Edge.TERMINAL)
    shared.tell([*legend, *notes, f"Wrote {out / COMPARISON}.", *shared.checks([*kept, *noticed])])
    click.echo()
    shared.tell([table.attrs["conclusion"]])
    return 0 if table.attrs["converged"] else shared.NOT_CONVERGED
