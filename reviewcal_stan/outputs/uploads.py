"""Files for the review system: the recorded decisions, and for HotCRP tags that only chairs see."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from ..decisions.results import Results
from ..readers.shape.statuses import is_gone
from ..reviews.decision import Decision, kind_in
from ..reviews.table import Reviews
from ..support import stop
from .folder import HOTCRP, OPENREVIEW

PROBABILITY = "~~reviewcal_p"
DISCUSS = "~~reviewcal_discuss"


def _is_number(paper: str) -> bool:
    return paper.isascii() and paper.isdigit()


def require_hotcrp_ids(reviews: Reviews) -> None:
    """HotCRP reads anything else in that column as a search, which could tag other papers."""
    for paper in reviews.papers.index:
        if not _is_number(paper):
            raise stop(
                "{--hotcrp-tags} needs HotCRP's paper numbers, and {paper!q} is not one. Fit a "
                "HotCRP export, or leave that out.",
                paper=paper,
            )


def tag_file(results: Results) -> str:
    lines = ["paper,action,tag", *(f"all,cleartag,{tag}" for tag in (PROBABILITY, DISCUSS))]
    papers = results.papers.dropna(subset="p_accept").sort_values("paper", key=lambda c: c.map(int))
    for paper, chance, group in papers[["paper", "p_accept", "group"]].itertuples(index=False):
        lines.append(f"{paper},tag,{PROBABILITY}#{round(100 * chance)}")
        if group == "discuss":
            lines.append(f"{paper},tag,{DISCUSS}")
    return "\n".join(lines) + "\n"


def decision_files(results: Results) -> dict[str, str]:
    """By name. They hold only what people have decided, and never what the list proposes."""
    system, decided, files = results.reviews.source.format, list(_decided(results)), {}
    if decided and (system.startswith("HotCRP") or results.round.settings["hotcrp_tags"]):
        # HotCRP matches a name by its words, so `Accepted` can set `Conditionally accepted`. It
        # takes `yes` and `no` only where the site has one decision of that kind.
        rows = [(p, "decision", name or ("yes" if is_in else "no")) for p, is_in, name in decided]
        files[HOTCRP] = _csv([("paper", "action", "decision"), *rows])
    if decided and system.startswith("OpenReview"):
        files[OPENREVIEW] = _csv(
            (paper, _for_openreview(is_in, name))
            for paper, is_in, name in decided
            if not is_gone(name)  # a desk rejection is no decision there
        )
    return files


def _decided(results: Results) -> Iterator[tuple[str, bool, str]]:
    """Each accepted or rejected paper, whether it is accepted, and the name of its decision."""
    states, names = results.competition.decided, results.competition.decided_as
    papers = states.index[states.isin([Decision.ACCEPT.state, Decision.REJECT.state])]
    for paper in sorted(filter(_is_number, papers), key=int):
        yield paper, states[paper] == Decision.ACCEPT.state, names[paper]


def _for_openreview(is_accepted: bool, name: str) -> str:
    """Its defaults are `Accept (Oral)`, `Accept (Poster)` and `Reject`."""
    if re.match(r"(Accept|Reject)\b", name):
        return name
    kind = kind_in(name) or "Poster" * is_accepted
    kind = kind.title() if kind.casefold() in ("oral", "poster") else kind
    return ("Accept" if is_accepted else "Reject") + f" ({kind})" * bool(kind)


def _csv(rows: Iterable[Iterable[str]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()
