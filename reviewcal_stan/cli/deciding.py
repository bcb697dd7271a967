"""`reviewcal fit` and `reviewcal decide`."""

from __future__ import annotations

import filecmp
from pathlib import Path
from typing import Any

import click

from .. import fitting, outputs
from ..decisions.agenda import Agenda
from ..decisions.rules import Rules
from ..decisions.tags import require_hotcrp_ids
from ..inference.driver import METHODS, POINT_METHODS, check_method
from ..models import DEFAULT, MODELS, model_named
from ..posterior import load
from ..report import sentences
from ..support.errors import InputError
from . import shared
from .reading import input_options, read_and_describe

DECISION = ("accept", "decided", "discuss", "lottery", "lottery_seed")
decision_options = shared.together(
    click.option("--accept", metavar="N|P%", help='Places: 40, 25%, or per track "A=30,B=31".'),
    click.option("--decided", metavar="FILE", help="A table of paper,decision already settled."),
    click.option("--discuss", metavar="LO:HI", help="p_accept to discuss.  [default: 0.1:0.9]"),
    click.option("--lottery", is_flag=True, help="Draw lots at the line, by the Swiss NSF's rule."),
    click.option("--lottery-seed", type=int, help="Seed of the draw.  [default: the fit's seed]"),
    click.option("--hotcrp-tags", is_flag=True, help="Also write chair-only tags for HotCRP."),
)


def _require_cut(accept: str | None, is_point: bool) -> None:
    if accept is None and not is_point:
        raise InputError("Say how many papers can be accepted: --accept 40, or --accept 25%.")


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
@decision_options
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
    **options: Any,
) -> int:
    """Calibrate the reviews in FILE, and give each paper's chance of being among the best."""
    decision, sampling = shared.take(options, DECISION), shared.take(options, shared.SAMPLING)
    declared, priors = model_named(model), _priors(prior)
    check_method(declared, method)
    _require_cut(
        decision["accept"], (declared.methods[0] if method == "auto" else method) in POINT_METHODS
    )
    reviews = fitting.require_rankable(read_and_describe(file, **options), without_reviewer)
    if without_reviewer:
        click.echo(f"After --without-reviewer, {reviews.n_reviews:,} reviews are left.", err=True)
    rules = Rules.of(reviews, **decision)
    if hotcrp_tags:
        require_hotcrp_ids(reviews)
    inputs = [file, decision["decided"], options["groups"]]
    outputs.require_room(out, [*outputs.ALWAYS, outputs.FIT, *[outputs.TAGS] * hotcrp_tags], inputs)
    agenda = Agenda(
        fitting.fit(reviews, model=model, method=method, prior=priors, **sampling), rules
    )
    return _finish(
        agenda, outputs.export(agenda, out, hotcrp_tags=hotcrp_tags, inputs=inputs), hotcrp_tags
    )


@click.command()
@shared.file_argument
@decision_options
@shared.out_option(None, "The folder to write to.  [default: the fit's folder]")
def decide(file: Path, out: Path | None, hotcrp_tags: bool, **decision: Any) -> int:
    """Apply another cut to the saved fit FILE. It needs neither CmdStan nor the input."""
    file = file / outputs.FIT if file.is_dir() else file
    fitted, out = load(file), out or file.parent
    _require_cut(decision["accept"], fitted.is_point)
    resident = out / outputs.FIT
    if resident.is_file() and not filecmp.cmp(resident, file):
        raise InputError(
            f"{out} holds the results of another fit, {resident}. Choose another --out."
        )
    click.echo("\n".join(fitted.reviews.describe()), err=True)  # no names: it runs in meetings
    agenda = Agenda(fitted, Rules.of(fitted.reviews, **decision))
    inputs = [file, decision["decided"]]
    written = outputs.export(agenda, out, hotcrp_tags=hotcrp_tags, with_fit=False, inputs=inputs)
    return _finish(agenda, written, hotcrp_tags)


def _finish(agenda: Agenda, written: list[Path], tags_wanted: bool) -> int:
    fitted, decision = agenda.fit, agenda.summary
    names = [path.name for path in written]
    no_tags = outputs.why_no_tags(fitted) if tags_wanted and not fitted.is_point else ""
    private = ", ".join(name for name in names if name in outputs.CONFIDENTIAL)
    method = {"nuts": "NUTS", "gibbs": "Gibbs", "map": "MAP"}.get(
        fitted.record["method"], "closed form"
    )
    shared.tell(
        [f"Fitted {fitted.record['model']} by {method}.", sentences.top_paper(agenda)],
        [*sentences.cut(agenda), decision["notes"][-1], sentences.next_reviews(agenda)],
        [f"Calibration: {decision['verdict']}. {decision['verdict_text']}"],
        [*fitted.record["notes"], no_tags, *(f"Warning: {w}" for w in fitted.record["warnings"])],
        [sentences.convergence(fitted)],
        [
            f"Wrote {', '.join(names)} in {written[0].parent}. Start with report.html.",
            f"Do not share {private}: they identify reviewers.",
        ],
    )
    return shared.NOT_CONVERGED if fitted.failure else 0
