"""A table of decisions may give an accepted paper less than it asked for."""

from collections.abc import Mapping

import pandas as pd

from ..readers.tables.headers import vocabulary, words
from ..readers.tables.money import parse_amounts
from ..support import InputError, quoted, stop
from .competition import Competition
from .ids import as_listed

_MONEY = vocabulary("award awarded amount granted funded funding approved budget cost offered")
LEAST_SHARE = 0.1  # of the cost, below which a number is more likely a score or a rank


def require_whole_awards(competition: Competition, columns: Mapping[str, dict[str, str]]) -> None:
    """Only the cost is charged, so a column of other awards must not pass without a word."""
    if "cost" not in competition.papers:
        return
    costs = competition.papers["cost"][competition.fixed == 1]
    for header, cells in columns.items():
        listed = {as_listed(costs.index, paper): text for paper, text in cells.items()}
        own = {paper: text for paper, text in listed.items() if paper in costs.index}
        is_money = bool(_MONEY.intersection(words(header)))
        try:
            awards = parse_amounts(own, lambda paper: f"The decisions, paper {quoted(paper)}")
        except InputError:
            if is_money:
                raise
            continue
        share = (pd.Series(awards, dtype=float) / costs).dropna()
        is_money |= share.between(LEAST_SHARE, 1).all()
        if is_money and len(papers := share.index[share != 1]):
            raise stop(
                "The decisions' column {column!q} seems to award {papers:8} another amount than "
                "their cost, which is what the budget would be charged. Put those amounts in the "
                "column of costs, with {--details:FILE}; or, if it is no award, delete the column.",
                column=header,
                papers=list(papers),
            )
