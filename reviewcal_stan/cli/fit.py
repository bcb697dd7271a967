"""`reviewcal fit`."""

from functools import partial
from pathlib import Path

import click

from ..decisions.agenda import Agenda
from ..decisions.cut import Cut, CutOptions
from ..fitting.fit import FitOptions, posterior_of, require_rankable
from ..fitting.inference import METHODS, check_method
from ..models import DEFAULT, MODELS, model_named
from ..models.base import POINT_METHODS
from ..outputs import files
from ..outputs.tags import require_hotcrp_ids
from ..reviews import Reviews
from ..sampling.retries import Effort
from ..support import InputError
from . import shared
from .deciding import cut_options, finish, require_cut, tags_option
from .read import input_options, read_and_describe


def _priors(pairs: tuple[str, ...]) -> dict[str, str]:
    priors = {}
    for pair in pairs:
        name, equals, numbers = (part.strip() for part in pair.partition("="))
        if not equals or name in priors:
            raise InputError(f'--prior "{pair}": give each prior once, as in bias_sd=0,1.')
        priors[name] = numbers
    return priors


@click.command()
@shared.file_argument
@cut_options
@tags_option
@click.option("--model", default=DEFAULT, show_default=True, help=f"One of {', '.join(MODELS)}.")
@click.option("--method", default="auto", show_default=True, type=click.Choice(METHODS))
@shared.out_option(shared.DEFAULT_OUT)
@shared.sampling_options(chains=4)
@click.option("--prior", multiple=True, metavar="NAME=A,B", help="Set a prior's numbers.")
@click.option("--without-reviewer", multiple=True, metavar="ID", help="Leave a reviewer out.")
@input_options
def fit(
    file: Path,
    model: str,
    method: str,
    out: Path,
    prior: tuple[str, ...],
    without_reviewer: tuple[str, ...],
    hotcrp_tags: bool,
    seed: int,
    draws: int | None,
    chains: int,
    options: CutOptions,
    reader: partial[Reviews],
) -> int:
    """Calibrate the reviews in FILE, and give each paper's chance of being among the best."""
    declared, priors = model_named(model), _priors(prior)
    check_method(declared, method)
    require_cut(
        options.accept, (declared.methods[0] if method == "auto" else method) in POINT_METHODS
    )
    reviews = require_rankable(read_and_describe(file, reader), without_reviewer)
    if without_reviewer:
        click.echo(f"After --without-reviewer, {reviews.n_reviews:,} reviews are left.", err=True)
    cut = Cut.of(reviews, options)
    if hotcrp_tags:
        require_hotcrp_ids(reviews)
    inputs = [file, options.decided, reader.keywords["groups"]]
    files.require_room(out, [*files.ALWAYS, files.FIT, *[files.TAGS] * hotcrp_tags], inputs)
    settings = FitOptions(model, method, seed, priors, Effort(chains, draws, progress=True))
    agenda = Agenda(posterior_of(reviews, settings), cut)
    return finish(
        agenda, files.export(agenda, out, hotcrp_tags=hotcrp_tags, inputs=inputs), hotcrp_tags
    )
