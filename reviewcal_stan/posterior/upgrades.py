"""The record of a fit that was saved in an earlier format, as today's."""

from dataclasses import asdict
from typing import Any

from ..models import DEFAULT, MODELS
from ..models.base import POINT_METHODS
from ..reviews.scale import OPEN
from ..support import CHECK, DETAIL, Kind, with_values

# Formats 1 to 4 saved sentences.
PLAIN = Kind("plain", CHECK, "{text}", is_general=True)
PLAIN_DETAIL = Kind("plain detail", DETAIL, "{text}")
PLAIN_PRIVATE = Kind("plain and private", DETAIL, "", private="{text}")


UNKNOWN = {"unknown": True}  # for a setting that was given, but whose value was not kept


def _settings(record: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of the reading and of the model, as far as the record shows them."""
    scale, source, name = record["scale"], record["source"], record["model"]
    reading: dict[str, Any] = {
        "lower_is_better": scale["lower_is_better"],
        "covariate": source.get("covariates"),
    }
    if scale["origin"] == "declared":
        reading |= (
            {"grades": list(source["grades"])}
            if source["grades"]
            else {"scale": [scale["low"], scale["high"]]}
        )
    if any(why.endswith("left out on request") for why in source["skipped"]):
        reading["without_reviewer"] = UNKNOWN
    fell_back = any("fell back on" in each for each in record["warnings"])
    usual = MODELS[name].priors if name in MODELS else {}
    model = {
        "model": None
        if fell_back or name in (DEFAULT, "draws")
        else name
        if name in MODELS
        else UNKNOWN,
        "method": name in MODELS
        and record["method"] in set(POINT_METHODS) - {MODELS[name].methods[0]}
        and record["method"],
        "seed": record["seed"] != 1 and record["seed"],
        "prior": {
            n: p["numbers"]
            for n, p in record["priors"].items()
            if n in usual and tuple(p["numbers"]) != usual[n].numbers
        },
    }
    return with_values(reading), with_values(model)


def upgraded(record: dict[str, Any], format: int) -> dict[str, Any]:
    if format < 2:
        record["piles_differ"] = None
    if format < 5:
        source, record["program"] = record["source"], ""
        source["settings"], record["settings"] = _settings(record)
        noticed = [PLAIN(text=each) for each in record["warnings"]]
        noticed += [PLAIN_DETAIL(text=each) for each in record["notes"]]
        record["notices"], noticed = list(map(asdict, noticed)), []
        for note in source.pop("notes"):
            doubt = note.removeprefix("Warning: ")
            noticed.append(PLAIN_DETAIL(text=note) if doubt == note else PLAIN(text=doubt))
        noticed += [PLAIN_PRIVATE(text=each) for each in source.pop("private_notes")]
        source["notices"] = list(map(asdict, noticed))
    if format < 6:
        record["ends"] = OPEN
    return record
