"""`reviewcal compare`."""

from functools import partial
from pathlib import Path

import click

from ..evaluation import comparison
from ..outputs import files
from ..reviews import Reviews
from . import shared
from .read import input_options, read_and_describe

PRINTED = [
    "model",
    "method",
    "npll_mass_test",
    "rmse_test",
    "difference",
    "difference_se",
    "compared_by",
]


@click.command()
@shared.file_argument
@click.option(
    "--models", metavar="A,B,C", help="Such as bpb,jensen:map.  [default: all that apply]"
)
@click.option("--split", default="holdout", show_default=True, type=click.Choice(comparison.SPLITS))
@click.option("--folds", default=10, show_default=True, help="For K-fold.")
@click.option("--workers", type=int, help="Refits at a time.  [default: one a core]")
@shared.out_option(shared.DEFAULT_OUT)
@shared.sampling_options(chains=2)
@input_options
def compare(
    file: Path,
    models: str | None,
    split: str,
    folds: int,
    workers: int | None,
    out: Path,
    seed: int,
    draws: int | None,
    chains: int,
    reader: partial[Reviews],
) -> int:
    """Score models on held-out reviews from FILE, and write compare.csv."""
    reviews = read_and_describe(file, reader)
    files.require_room(out, [files.COMPARISON], [file])
    table = comparison.compare(
        reviews,
        models=models,
        split=split,
        folds=folds,
        seed=seed,
        draws=draws,
        chains=chains,
        workers=workers,
    )
    path = files.export_comparison(table, out)
    click.echo(
        "\n" + table[PRINTED].to_string(index=False, float_format="{:.3f}".format, na_rep="")
    )
    shared.tell(
        ["Smaller is better.", *table.attrs["notes"], f"Wrote {path}."], [table.attrs["conclusion"]]
    )
    return 0 if table.attrs["converged"] else shared.NOT_CONVERGED
