"""What `fit` and `decide` share: the flags of the cut, and the closing summary."""

from pathlib import Path

import click

from ..decisions.agenda import Agenda
from ..decisions.cut import Accept, CutOptions
from ..outputs import files, sentences
from ..support import InputError
from . import shared

cut_options = shared.bundle(
    "options",
    CutOptions,
    click.option("--accept", metavar="N|P%", help='Places: 40, 25%, or per track "A=30,B=31".'),
    click.option("--decided", metavar="FILE", help="A table of paper,decision already settled."),
    click.option("--discuss", metavar="LO:HI", help="p_accept to discuss.  [default: 0.1:0.9]"),
    click.option("--lottery", is_flag=True, help="Draw lots at the line, by the Swiss NSF's rule."),
    click.option("--lottery-seed", type=int, help="Seed of the draw.  [default: the fit's seed]"),
)
tags_option = click.option(
    "--hotcrp-tags", is_flag=True, help="Also write chair-only tags for HotCRP."
)


def require_cut(accept: Accept, is_point: bool) -> None:
    if accept is None and not is_point:
        raise InputError("Say how many papers can be accepted: --accept 40, or --accept 25%.")


def finish(agenda: Agenda, written: list[Path], tags_wanted: bool) -> int:
    fitted, decision = agenda.fit, agenda.summary
    names = [path.name for path in written]
    no_tags = files.why_no_tags(fitted) if tags_wanted and not fitted.is_point else ""
    private = ", ".join(name for name in names if name in files.CONFIDENTIAL)
    method = {"nuts": "NUTS", "gibbs": "Gibbs", "map": "MAP"}.get(
        fitted.provenance.method, "closed form"
    )
    shared.tell(
        [f"Fitted {fitted.provenance.model} by {method}.", sentences.top_paper(agenda)],
        [*sentences.cut(agenda), decision["notes"][-1], sentences.next_reviews(agenda)],
        [f"Calibration: {decision['verdict']}. {decision['verdict_text']}"],
        [*fitted.provenance.notes, no_tags, *(f"Warning: {w}" for w in fitted.provenance.warnings)],
        [sentences.convergence(fitted)],
        [
            f"Wrote {', '.join(names)} in {written[0].parent}. Start with report.html.",
            f"Do not share {private}: they identify reviewers.",
        ],
    )
    return shared.NOT_CONVERGED if fitted.failure else 0
