"""HotCRP's bulk-assignment files: of tags that only chairs see, and of recorded decisions."""

from ..decisions.results import Results
from ..reviews.decision import Decision
from ..reviews.table import Reviews
from ..support import stop

PROBABILITY = "~~reviewcal_p"
DISCUSS = "~~reviewcal_discuss"
DECISION_NAMES = {
    d.state: d.done.capitalize() for d in (Decision.ACCEPT, Decision.REJECT)
}  # HotCRP's defaults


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


def decision_file(results: Results) -> str:
    """Only what people have decided, and never what the list proposes. Empty if there is none."""
    names = results.competition.decided.map(DECISION_NAMES).dropna()
    papers = sorted(filter(_is_number, names.index), key=int)
    rows = "".join(f"{paper},decision,{names[paper]}\n" for paper in papers)
    return rows and "paper,action,decision\n" + rows
