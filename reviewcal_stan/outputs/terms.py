"""The rule as last given, with what its side tables said. A results folder keeps a copy."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from ..decisions.conflicts import Conflicts
from ..decisions.cut import Cut
from ..decisions.options import CutOptions, flags_of
from ..decisions.recorded import Entry
from ..decisions.sides import Sides
from ..reviews.table import Reviews
from ..support import InputError, Notice, as_command

TERMS, FORMAT = ".reviewcal.rule.json", 1


@dataclass(frozen=True, eq=False)
class Terms:
    options: CutOptions
    sides: Sides
    conflicts: Conflicts
    hotcrp_tags: bool
    input_sha256: str  # of the reviews to which the side tables were matched

    def cut(self, reviews: Reviews, log: Sequence[Entry]) -> Cut:
        return Cut.of(reviews, self.options, log, self.sides)

    def to_json(self) -> str:
        """Of a side table, the options keep only its name."""
        flags, options = flags_of(self.options), {}
        for name, value in vars(self.options).items():
            if isinstance(value, Mapping):
                value = {str(track): amount for track, amount in value.items()}
            options[name] = flags.get(f"--{name}") if name in ("decided", "details") else value
        parts = {
            "options": options,
            "sides": asdict(self.sides),
            "conflicts": asdict(self.conflicts),
        }
        return json.dumps({"format": FORMAT} | vars(self) | parts, default=_plain)

    @classmethod
    def load(cls, folder: Path, reviews: Reviews) -> Self | None:
        """None if the folder has kept no rule for these reviews."""
        try:
            saved = json.loads((folder / TERMS).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        if saved["format"] > FORMAT:
            raise InputError(f"{folder} is from a later release. Upgrade reviewcal_stan to use it.")
        if saved["input_sha256"] != reviews.sha256:
            return None
        for part in (saved["sides"], saved["conflicts"]):
            part.pop("warnings", None)
            part["notices"] = list(map(Notice.from_json, part.get("notices", ())))
        tables = Sides(**saved["sides"]), Conflicts(**saved["conflicts"])
        return cls(CutOptions(**saved["options"]), *tables, saved["hotcrp_tags"], reviews.sha256)


def _plain(number: Any) -> object:
    """For the numbers and arrays of NumPy, and for fractions."""
    return number.tolist() if hasattr(number, "tolist") else float(number)


def how_to_keep_a_rule(folder: Path) -> str:
    """The `decide` that repeats the folder's last run, as far as its files tell."""
    try:
        flags = dict(json.loads((folder / "decision.json").read_bytes())["flags"])
    except (OSError, ValueError, KeyError, TypeError):
        flags = {}
    if not flags.keys() & {"--accept", "--threshold", "--budget"}:
        flags["--accept"] = "N"
    if "--decided" in flags:
        flags["--decided"] = str(folder / "papers.csv")  # which carries them
    if (folder / "hotcrp-tags.csv").exists():
        flags["--hotcrp-tags"] = ""
    if any(folder.glob("report-*.html")):
        flags |= {"--conflicts": "FILE", "--for": "all"}
    command = as_command(["decide", str(folder), *filter(None, sum(flags.items(), ()))])
    blanks = " and ".join(word for word in ("N", "FILE") if word in flags.values())
    return f"Give it one, once{blanks and f', filling in {blanks}'}: `{command}`"
