"""Arguments that mean the same wherever they appear are described once, here."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar, Unpack, cast, get_args, get_origin

Function = TypeVar("Function", bound=Callable[..., Any])

HEADING = "\n\nParameters\n----------"
SHARED = """
reviews : Reviews
    From `read_reviews`.
fit : Fit
    From `fit` or `load`.
simulation : Simulation
    What the fit was fitted to.
prior : mapping, optional
    New numbers for priors, such as ``{"bias_sd": (0, 1)}``. ``Fit.summary()["priors"]`` has
    their names and families.
seed : int
    The same seed gives the same result.
workers : int, optional
    Fits at a time; by default one a core. It changes no result.
progress : bool
    Show a progress bar.
label : str, optional
    For the legend.
ax : Axes, optional
    To draw on; by default new ones.
accept : int, str or mapping, optional
    The places: a count, a share such as "25%", or one for each track ("A=30,B=31" or a mapping).
decided : mapping, path or DataFrame, optional
    Papers that are "accept", "reject", "waitlist" or "withdrawn"; or a meeting-log.csv.
discuss : str or pair, optional
    The range of `p_accept` that is left to the meeting; 0.1 to 0.9 by default.
lottery : bool
    Draw lots at the line, by the Swiss NSF's rule.
lottery_seed : int, optional
    The seed of that draw; by default it comes from the hash of the reviews.
threshold : float, optional
    The score that a quality must be better than. With `budget`, it replaces the usual limit on
    leftover money.
budget : float, str or mapping, optional
    The money: one amount, one for each track, or the column that holds each track's.
cost : str, optional
    The column, of the reviews or of `details`, with what each paper costs.
details : path or DataFrame, optional
    A table of `paper` with any of title, track, cost and status.
status : str, list or mapping, optional
    What a status of your own there means: "Retracted=withdrawn", or "On hold=competing"."""


def _entries(section: str) -> dict[str, str]:
    """Each entry of a numpydoc section, under each of the names that it describes."""
    found = re.finditer(r"\n\**(\w+(?:, \w+)*).*(?:\n    .*)+", section)
    return {name: entry[0] for entry in found for name in entry[1].split(", ")}


def _spelt_out(function: Function) -> Function:
    """`**options: Unpack[Options]` shows each keyword to `help`, and takes no other."""
    signature = inspect.signature(function)
    *named, last = signature.parameters.values()
    if get_origin(last.annotation) is not Unpack:
        return function
    for name, kind in get_args(last.annotation)[0].__annotations__.items():
        named.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        )
    signature = signature.replace(parameters=named)

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        signature.bind(*arguments, **keywords)
        return function(*arguments, **keywords)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return cast(Function, checked)


def documented(function: Function) -> Function:
    """Complete its section of parameters, in the order of its signature."""
    function = _spelt_out(function)
    summary, *later = re.split(r"(?=\n\n\w+\n-+\n)", inspect.cleandoc(function.__doc__ or ""))
    own = later.pop(0).removeprefix(HEADING) if later and later[0].startswith(HEADING) else ""
    entries = _entries(SHARED) | _entries(own)
    section = dict.fromkeys(entries.get(n, "") for n in inspect.signature(function).parameters)
    function.__doc__ = "".join([summary, HEADING, *section, *later])
    return function
