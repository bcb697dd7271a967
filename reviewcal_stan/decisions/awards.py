"""A table of decisions may give an accepted paper less than it asked for."""

import re
from collections.abc import Mapping

import pandas as pd

from ..readers.tables.headers import vocabulary, words
from ..readers.tables.money import is_amount, parse_amounts
from ..support import InputError, quoted, stop
from .competition import Competition
from .ids import as_listed

_MONEY = vocabulary("award awarded amount granted funded funding approved budget cost offered")
_NO_MONEY = vocabulary("date id number code score points rank votes")
_ABBREVIATED = re.compile(r"(?i)(?!100 ?%)\D{0,4}[0-9.,]+ ?[km%]")
_LESS = re.compile(r"(?i)\b((reduced|cut) to|part(ial|ially|ly)?[ -](fund|award))")
LEAST_SHARE = 0.1  # of the cost, below which a number is more likely a score or a rank


def require_whole_awards(competition: Competition, columns: Mapping[str, dict[str, str]]) -> None:
    """Only the cost is charged, so a column of other awards must not pass without a word."""
    if "cost" not in competition.papers:
        return
    costs = competition.papers["cost"][competition.fixed == 1]
    for header, cells in columns.items():
        listed = {as_listed(costs.index, paper): text for paper, text in cells.items()}
        own = {paper: text for paper, text in listed.items() if paper in costs.index}
        if papers := _awarded_otherwise(set(words(header)), own, costs):
            raise stop(
                "The decisions' column {column!q} seems to award {papers:8} another amount than "
                "their cost, which is what the budget would be charged. If it does, put those "
                "amounts in the column of costs, with {--details:FILE}. Then delete this column.",
                column=header,
                papers=papers,
            )


def _awarded_otherwise(header: set[str], cells: dict[str, str], costs: pd.Series) -> list[str]:
    is_money = bool(header & _MONEY) and not header & _NO_MONEY
    if in_words := [
        paper
        for paper, text in cells.items()
        if _LESS.search(text) or (is_money and _ABBREVIATED.fullmatch(text))
    ]:
        return in_words
    amounts = {paper: text for paper, text in cells.items() if is_amount(text)}
    try:
        awards = parse_amounts(amounts, lambda paper: f"The decisions, paper {quoted(paper)}")
    except InputError:
        if is_money:
            raise
        return []
    share = (pd.Series(awards, dtype=float) / costs).dropna()
    is_money |= share.between(LEAST_SHARE, 1).all() and not header & (_NO_MONEY | {"year"})
    return list(share.index[share != 1]) if is_money else []
