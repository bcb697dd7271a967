"""What a column's name says about its role."""

from __future__ import annotations

import re

from .tables import key


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _keys(stems: frozenset[str], *endings: str) -> frozenset[str]:
    return frozenset(stem + ending for stem in stems for ending in endings)


_PAPERS = vocabulary(
    "paper submission proposal application manuscript project entry talk poster article item"
)
_PEOPLE = vocabulary("reviewer referee judge assessor rater evaluator grader marker voter juror")
_NUMBERS = ("id", "#", "no", "nr", "num", "number", "code")

# These could as well number the rows, or name an author.
ANYTHING = vocabulary("id # no number")
ANYBODY = vocabulary("email emailaddress member user userid")

# For each role, sets of header keys from the surest to the least sure.
NAMES = {
    "paper": (
        {"paper"},
        _keys(_PAPERS | {"abstract"}, *_NUMBERS) | {"pid", "#paperid"},
        _PAPERS | _keys(_PAPERS, "s"),
        ANYTHING | {"forum", "applicant", "candidate", "team"},
    ),
    "reviewer": (
        {"reviewer"},
        _keys(_PEOPLE, "email", "mail", "emailaddress"),
        _keys(_PEOPLE, "id", "code"),
        _PEOPLE | _keys(_PEOPLE, "name") | {"pcmember", "panelist", "panellist", "reviewedby"},
        ANYBODY,
    ),
    "title": ({"title"}, _keys(_PAPERS | {"abstract"}, "title")),
    "track": ({"track"}, {"trackname", "tracktitle"}),
}

# `ove`, `mer`, `exp` and `con` are how HotCRP abbreviates.
SCORE_WORDS = vocabulary(
    "score scores rating ratings overall grade merit evaluation recommendation verdict vote "
    "mark points assessment ove mer"
)
CONFIDENCE_WORDS = vocabulary("confidence confident expertise certainty familiarity conf con exp")
CRITERION_WORDS = vocabulary(
    "novelty originality clarity relevance significance soundness presentation impact "
    "feasibility innovation approach correctness reproducibility methodology writing"
)
SUMMARY_WORDS = vocabulary(
    "mean average avg median total totals rank ranking sd std stdev stddev variance deviation"
)
PROSE_WORDS = vocabulary("comment comments remark remarks justification summary text notes")
_LONGEST_NAME = 4  # words; anything longer is a question, which may mention other things in passing


def words(header: str) -> list[str]:
    """`finalScore_2` is final, score, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def is_question(header: str) -> bool:
    return len(words(header)) > _LONGEST_NAME


def suggests(header: str, role: str) -> bool:
    """Whether a column of this name could play the role."""
    if role in NAMES:
        return any(key(header) in names for names in NAMES[role])
    own = set(words(header))
    if not is_question(header) and own & (SUMMARY_WORDS - {"total"} | PROSE_WORDS | {"min", "max"}):
        return False
    if role == "confidence":
        return bool(own & CONFIDENCE_WORDS) or key(header) == "revexp"
    if own & CONFIDENCE_WORDS or (own & CRITERION_WORDS and not is_question(header)):
        return False
    return bool(own & SCORE_WORDS) or key(header) in {"overallscore", "overallrating", "ovemer"}


def roles_in(row: list[str]) -> set[str]:
    """Which of paper, reviewer and score this row seems to name."""
    short = [cell for cell in row if len(cell) < 200 and not cell.isdigit()]
    roles = ("paper", "reviewer", "score")
    return {role for role in roles if any(suggests(cell, role) for cell in short)}
