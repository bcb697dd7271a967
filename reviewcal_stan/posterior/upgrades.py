"""The record of a fit that was saved in an earlier format, as today's."""

from dataclasses import asdict
from typing import Any

from ..support import CHECK, DETAIL, Kind

# Formats 1 to 4 saved sentences.
PLAIN = Kind("plain", CHECK, "{text}", is_general=True)
PLAIN_DETAIL = Kind("plain detail", DETAIL, "{text}")
PLAIN_PRIVATE = Kind("plain and private", DETAIL, "", private="{text}")


def upgraded(record: dict[str, Any], format: int) -> dict[str, Any]:
    if format < 2:
        record["piles_differ"] = None
    if format < 5:
        source, record["program"], record["settings"] = record["source"], "", {}
        noticed = [PLAIN(text=each) for each in record["warnings"]]
        noticed += [PLAIN_DETAIL(text=each) for each in record["notes"]]
        record["notices"], noticed = list(map(asdict, noticed)), []
        for note in source.pop("notes"):
            doubt = note.removeprefix("Warning: ")
            noticed.append(PLAIN_DETAIL(text=note) if doubt == note else PLAIN(text=doubt))
        noticed += [PLAIN_PRIVATE(text=each) for each in source.pop("private_notes")]
        source["notices"] = list(map(asdict, noticed))
    return record
