"""How a fit was made, and what was noticed on the way."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from ..reviews.scale import Ends
from ..sampling.diagnostics import Mixing
from ..sampling.priors import Prior
from ..support import Notice


@dataclass(frozen=True)
class BiasCheck:
    """What biases gain in predicting the differences between co-reviewers on unseen papers."""

    gain: float
    gain_se: float
    improves_prediction: bool


@dataclass(frozen=True)
class Provenance:
    model: str
    method: str
    seed: int
    chains: int
    draws: int
    priors: dict[str, Prior]
    problems: list[str]  # why the fit has not converged
    diagnostics: Mixing | None
    sampling_seconds: float
    bias_check: BiasCheck | None
    piles_differ: bool | None  # None in a fit of format 1
    notices: list[Notice]
    versions: dict[str, str]
    program: str  # the text of a user's own
    ends: Ends  # at which qualities are cut off
    settings: dict[str, Any] = field(default_factory=dict)  # the keywords of `fit` that were given

    def as_json(self) -> dict[str, Any]:
        record = asdict(self)
        priors = {name: prior.record() for name, prior in self.priors.items()}
        return record | {"priors": priors, "diagnostics": record["diagnostics"] or {}}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        record = record | {
            "priors": {name: Prior.from_record(each) for name, each in record["priors"].items()},
            "diagnostics": Mixing(**record["diagnostics"]) if record["diagnostics"] else None,
            "bias_check": record["bias_check"] and BiasCheck(**record["bias_check"]),
            "ends": tuple(record["ends"]),
            "notices": list(map(Notice.from_json, record["notices"])),
        }
        return cls(**{each.name: record[each.name] for each in fields(cls)})
