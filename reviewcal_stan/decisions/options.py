"""The chair's options as given, and the flags that repeat them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..readers.side_tables import SideTable
from ..support import require_whole, stop
from .amounts import PerTrack

Accept = int | str | Mapping[str, int | str] | None
Decided: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Mapping[str, str | bool] | None
Discuss = str | tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class CutOptions:
    """As the chair gave them; see `Fit.papers`."""

    accept: Accept = None
    decided: Decided = None
    discuss: Discuss = None
    lottery: bool = False
    lottery_seed: int | None = None
    threshold: float | None = None
    budget: PerTrack = None
    cost: str | None = None
    details: SideTable | None = None

    @property
    def has_rule(self) -> bool:
        return any(each is not None for each in (self.accept, self.budget, self.threshold))

    def __post_init__(self) -> None:
        limited = self.accept is not None or self.budget is not None
        if not self.has_rule and (self.decided is not None or self.discuss is not None):
            raise stop(
                "{--decided} and {--discuss} need a cut: give {--accept}, {--threshold} or "
                "{--budget} too."
            )
        if self.lottery and not limited:
            raise stop("{--lottery} needs a limit: give {--accept} or {--budget} too.")
        if self.lottery_seed is not None and not self.lottery:
            raise stop("{--lottery-seed} does nothing without {--lottery}. Add that too.")
        if self.accept is not None and self.budget is not None:
            raise stop("Give {--accept} or {--budget}, not both.")
        if (self.budget is None) != (self.cost is None):
            raise stop("{--budget:AMOUNT} and {--cost:COLUMN} go together.")
        if self.lottery_seed is not None:
            require_whole("lottery_seed", self.lottery_seed, 0)


def flags_of(options: CutOptions) -> dict[str, str]:
    """What to type to repeat these options. Of a file, only its name is kept."""
    flags = {}
    for name, value in vars(options).items():
        if name in ("decided", "details") and value is not None:
            value = Path(value).name if isinstance(value, str | os.PathLike) else "FILE"
        elif isinstance(value, Mapping):
            value = ",".join(f"{track}={amount}" for track, amount in value.items())
        elif isinstance(value, tuple | list):
            value = ":".join(map(str, value))
        if value is not None and value is not False:
            flags[f"--{name.replace('_', '-')}"] = "" if value is True else str(value)
    return flags
