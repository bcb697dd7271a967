"""Checks of what a caller passes. Their messages name the flag."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from .errors import InputError
from .wording import Setting, joined


def as_path(given: str | os.PathLike[str]) -> Path:
    """Every path from outside enters here, so that `~` always means the same."""
    return Path(os.path.expanduser(given))  # noqa: PTH111  (pathlib raises on `~$book.xlsx`)


def as_plain(value: Any) -> Any:
    """As JSON holds it. A path becomes one that any folder can follow."""
    if isinstance(value, Mapping):
        return {str(name): as_plain(each) for name, each in value.items()}
    if isinstance(value, os.PathLike):
        return str(as_path(value).absolute())
    if isinstance(value, np.generic | np.ndarray):
        return as_plain(value.tolist())
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Iterable):
        return [as_plain(each) for each in value]
    return float(value) if isinstance(value, Real) else str(value)


def with_values(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Those that have a value, as plain data."""
    plain = as_plain(keywords).items()
    return {name: v for name, v in plain if v is not None and v is not False and v not in ([], {})}


def require_whole(name: str, value: object, least: int, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        rule = f"must be a whole number, {least} or more, not {value!r}."
        raise InputError(joined([Setting(name), rule]))
    if value > most:
        raise InputError(joined([Setting(name, value), f"is over the limit of {most:,}."]))


def ends(given: str | Iterable[float]) -> tuple[float, float]:
    """The numbers of `LO:HI` or of a pair. Anything else gives NaN, which fails any comparison."""
    try:
        parts = given.replace("−", "-").split(":") if isinstance(given, str) else given
        low, high = map(float, parts)
    except (TypeError, ValueError):
        return math.nan, math.nan
    return low, high
