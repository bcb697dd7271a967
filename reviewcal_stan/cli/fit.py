"""`reviewcal fit`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from .. import api
from ..decisions.options import CutOptions
from ..fitting.fit import require_rankable
from ..fitting.history import with_history
from ..fitting.inference import METHODS
from ..models import DEFAULT, MODELS
from ..outputs.files import Export, paths_among
from ..posterior import storage
from ..reviews.table import Reviews
from ..support import InputError
from . import screen, shared
from .deciding import cut_options, extra_options
from .read import describe, input_options, read_and_describe


def _priors(pairs: tuple[str, ...]) -> dict[str, str]:
    priors = {}
    for pair in pairs:
        name, equals, numbers = (part.strip() for part in pair.partition("="))
        if not equals or name in priors:
            raise InputError(f'--prior "{pair}": give each prior once, as in bias_sd=0,1.')
        priors[name] = numbers
    return priors


@click.command(cls=shared.Command)
@shared.files_argument
@cut_options
@extra_options
@click.option(
    "--model",
    default=DEFAULT,
    show_default=True,
    help=f"A .stan file, or one of {', '.join(MODELS)}.",
)
@click.option("--method", default="auto", show_default=True, type=click.Choice(METHODS))
@shared.out_option(shared.DEFAULT_OUT)
@shared.sampling_options(chains=4)
@click.option("--prior", multiple=True, metavar="NAME=A,B", help="Set a prior's numbers.")
@click.option("--without-reviewer", multiple=True, metavar="ID", help="Leave a reviewer out.")
@click.option(
    "--history",
    multiple=True,
    type=shared.PATH,
    metavar="FILE",
    help="An earlier round's fit.nc or reviews, to calibrate returning reviewers.",
)
@input_options
@shared.verbose_option
def fit(
    file: tuple[Path, ...],
    out: Path,
    prior: tuple[str, ...],
    without_reviewer: tuple[str, ...],
    history: tuple[Path, ...],
    hotcrp_tags: bool,
    conflicts: str | None,
    for_: tuple[str, ...],
    options: CutOptions,
    reader: partial[Reviews],
    verbose: bool,
    **sampling: Any,
) -> int:
    """Calibrate the reviews in FILE, and rank the papers. A rule adds each one's chance."""
    reviews = with_history(reader(file), history, partial(read_and_describe, reader=reader))
    reviews = require_rankable(reviews, without_reviewer)
    describe(reviews, verbose)
    export = Export.of(reviews, out, options, hotcrp_tags, conflicts, for_)
    # A saved fit may be replaced, since the new one keeps its reviews.
    earlier = [path for path in history if not storage.is_saved_fit(path)]
    export.check_ahead(reviews, [*file, *earlier, *paths_among(reader.keywords["groups"])])
    written = export.write(api.fit(reviews, prior=_priors(prior), **sampling))
    shared.tell(screen.of_fit(written, verbose))
    return screen.status_of(written.agenda)
