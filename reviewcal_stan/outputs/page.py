"""report.html: one offline page that can go on the meeting screen.

Nothing that identifies a reviewer, or belongs to a single review's calibration, may enter it.
"""

import io
import math
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from .. import plots
from ..decisions.agenda import Agenda
from ..decisions.explanations import parts
from ..decisions.flags import MEANINGS
from .sentences import convergence, cut, next_reviews, raw_scores

MOVES = ["bias", "weighting", "shrinkage"]
SHOWN = [
    "rank",
    "paper",
    "title",
    "track",
    "n_reviews",
    "raw_mean",
    "raw_rank",
    "quality",
    "quality_low",
    "quality_high",
    "rank_low",
    "rank_high",
    "p_accept",
    "group",
    "flags",
    "review_priority",
    "decided",
    "lottery_group",
    "lottery_chance",
    "lottery_result",
]


def render(agenda: Agenda) -> str:
    import jinja2

    fit = agenda.fit
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    digits = max(0, 2 - math.floor(math.log10(fit.reviews.scale.span / 1.5)))
    return pages.get_template("page.html").render(
        summary=fit.summary(),
        decision=agenda.summary,
        failure=fit.failure,
        cautions=fit.provenance.warnings,
        cut=cut(agenda),
        convergence=convergence(fit),
        next_reviews=next_reviews(agenda),
        flags={n: m for n, m in MEANINGS.items() if agenda.papers["flags"].str.contains(n).any()},
        figures=_figures(agenda),
        data={"digits": digits, **_rows(agenda, digits)},
    )


def _rows(agenda: Agenda, digits: int) -> dict[str, Any]:
    papers = agenda.papers
    table = papers[[name for name in SHOWN if name in papers]].set_index("paper", drop=False)
    # The moves of a paper with one review would be that reviewer's own bias.
    moves = parts(agenda.fit)[MOVES][agenda.reviews.design.paper_load > 1]
    table = table.join(moves).assign(scores=pd.Series(raw_scores(agenda.reviews)))
    table = table.round(max(4, digits + 1)).astype(object)
    return {"columns": list(table), "rows": table.where(table.notna(), None).to_numpy().tolist()}


def _figures(agenda: Agenda) -> dict[str, str]:
    fit = agenda.fit
    figures = {"raw": _svg(lambda ax: plots.raw_against_calibrated(fit, ax=ax))}
    if fit.model.removes_bias:
        figures["biases"] = _svg(lambda ax: plots.bias_spread(fit, ax=ax))
    if not fit.is_point:
        figures["intervals"] = _svg(lambda ax: plots.intervals(agenda.papers, count=20, ax=ax))
        figures["check"] = _svg(lambda ax: plots.predictive_check(fit, ax=ax))
    return figures


def _svg(draw: Callable[[Any], object]) -> str:
    """Inline SVG with real text. It leaves pyplot and the user's settings alone."""
    import matplotlib
    import matplotlib.style
    from matplotlib.figure import Figure

    settings = {"svg.fonttype": "none", "svg.hashsalt": "reviewcal"}
    text = io.StringIO()
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser supplies the fonts
        figure = Figure(figsize=(4.8, 3.9), layout="constrained")
        draw(figure.subplots())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=unsigned)
    svg = text.getvalue()
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg[svg.index("<svg") :], count=2)
