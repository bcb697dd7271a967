"""What a comparison is asked to compare: models, methods and priors, each under a label."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..fitting.inference import check_method, prepare
from ..models import DEFAULT, MODELS, model_named
from ..models.base import POINT_METHODS, Model
from ..reviews.table import Reviews
from ..support import InputError, Notice, ToolchainError, as_path, stop
from . import notices

Spec: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Models: TypeAlias = str | os.PathLike[str] | Iterable[Spec] | Mapping[str, Spec] | None


@dataclass(frozen=True, eq=False)
class Entry:
    model: Model
    method: str
    given_label: str = ""

    @property
    def is_point(self) -> bool:
        return self.method in POINT_METHODS

    @property
    def name(self) -> str:
        """As the table's `model` column has it."""
        return self.given_label or self.model.name

    @property
    def label(self) -> str:
        both_ways = self.is_point and len(self.model.methods) > 1
        return self.given_label or self.model.name + f":{self.method}" * both_ways


def _entry(reviews: Reviews, spec: Spec, label: str) -> Entry:
    if isinstance(spec, str) and not spec.strip().lower().endswith(".stan"):
        name, colon, method = spec.strip().rpartition(":")
        spec = {"model": name, "method": method} if colon else {"model": method}
    elif isinstance(spec, str | os.PathLike):
        spec = {"model": spec.strip() if isinstance(spec, str) else spec}
    if not isinstance(spec, Mapping) or spec.keys() - {"model", "method", "prior"}:
        raise InputError(
            "compare refits each model without the held-out reviews, so it takes no finished fit. "
            'Give a name, a .stan file, or a mapping of "model", "method" and "prior".'
        )
    model = model_named(spec.get("model", DEFAULT)).for_confidence(reviews.has_confidence)
    method = spec.get("method") or "auto"
    check_method(model, method)
    method = model.quickest_method if method == "auto" else method
    return Entry(model.with_priors(spec.get("prior") or {}), method, label)


def entries_of(reviews: Reviews, models: Models) -> tuple[list[Entry], list[Notice]]:
    """Compiled if need be, with Gibbs for refits wherever it applies; and what was left out."""
    by_default, notes = models is None, []
    if models is None:
        models = [n for n, m in MODELS.items() if reviews.has_confidence or not m.needs_confidence]
    if isinstance(models, str):
        models = [models] if as_path(models).is_file() else models.split(",")
    specs = models if isinstance(models, Iterable) else [models]
    pairs = models.items() if isinstance(models, Mapping) else (("", spec) for spec in specs)
    entries: dict[tuple[str, str], Entry] = {}
    for label, spec in pairs:
        entry = _entry(reviews, spec, str(label))
        if entries.setdefault((entry.label, entry.method), entry).model != entry.model:
            raise InputError(
                f'Two models are called "{entry.label}". Give models={{label: model}}.'
            )
        unused = entry.model.check_covariates(reviews.source.covariates)
        notes += unused if entry.model.is_own else []
        try:
            prepare(entry.model, entry.method)
        except ToolchainError as error:
            if not by_default:
                raise
            notes.append(notices.NEEDS_CMDSTAN(label=entry.label, cause=str(error)))
            del entries[entry.label, entry.method]
    if reviews.source.covariates and not all(e.model.is_own for e in entries.values()):
        notes.append(notices.NO_COVARIATES())
    if not entries:
        raise stop("{--models} names no model. Leave it out to compare them all.")
    return list(entries.values()), notes
