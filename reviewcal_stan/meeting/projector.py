"""One paper at a time: first who must leave the room, and only then its scores.

A slide holds nothing of another paper, not even in a link, and its first step holds no figure.
"""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd

from ..decisions.conflicts import Conflicts
from ..decisions.flags import MEANINGS, OF_THE_CUT
from ..decisions.results import Results
from ..outputs.appeal import appeal
from ..outputs.page import template
from ..reviews.decision import Decision

KEPT = ("token", "track", "only")  # from slide to slide


def slide(results: Results, asked: Mapping[str, str]) -> str:
    """`asked` has those, and perhaps a `paper`, a `move` from it, and `scores` for step two."""
    table = results.table.sort_values("rank", kind="stable", na_position="last")
    paper, conflicts = _paper(table, asked), Conflicts.of(results.round.settings, results.reviews)
    kept = {name: asked[name] for name in KEPT if name in asked}
    row = table.loc[paper] if paper in table.index else None
    is_open = row is not None and "scores" in asked and "move" not in asked
    flags = row["flags"].split("; ") if row is not None and is_open else []
    return template(Path(__file__).with_name("projector.html")).render(
        paper=paper,
        is_known=row is not None,
        title="" if row is None else row.get("title", ""),
        leaving=conflicts.leaving_for(paper) if conflicts.papers else None,
        lines=appeal(results, paper) if is_open else None,
        flags={name: text for name, text in (MEANINGS | OF_THE_CUT).items() if name in flags},
        kept=kept,
        decisions=Decision,
        link=lambda **more: "?" + urlencode(kept | more),
    )


def _paper(table: pd.DataFrame, asked: Mapping[str, str]) -> str:
    """Empty beyond either end of the agenda."""
    paper, move = asked.get("paper", "").strip(), asked.get("move")
    if paper and (not move or paper not in table.index):
        return paper
    if move == "previous":
        table = table[::-1]
    if paper:
        table = table.iloc[table.index.get_loc(paper) + 1 :]
    if "track" in asked and "track" in table:
        table = table[table["track"] == asked["track"]]
    if asked.get("only") == "discuss":
        table = table[table["group"] == "discuss"]
    return next(iter(table.index), "")
