"""JSON and JSON Lines, and the sheet that they hold when they are a plain table."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...support import InputError, quoted
from .grid import Sheet, Table, as_text
from .limits import MOST_NESTING, too_deep

Record = dict[str, Any]


def parse_json(text: str, where: str) -> Any:
    """One JSON value; several in a row, as in JSON Lines, become a list."""

    def record(pairs: list[tuple[str, Any]]) -> Record:
        if len(found := dict(pairs)) < len(pairs):
            name = Counter(name for name, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{where}: an object has the key {quoted(name)} twice. Keep one.")
        return found

    decoder = json.JSONDecoder(object_pairs_hook=record)
    values, position = [], 0
    try:
        while position < len(text):
            if text[position].isspace():
                position += 1
            else:
                value, position = decoder.raw_decode(text, position)
                values.append(value)
    except RecursionError:
        raise too_deep(where) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"{where} is not valid JSON ({error}), so it is cut off or damaged. Export it again."
        ) from None
    level = values
    for _ in range(MOST_NESTING):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [
            child
            for group in children
            if not isinstance(group, str | int | float | None)
            for child in group
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep(where)
    return values[0] if len(values) == 1 else values


def mapping(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def objects(value: Any, what: str, where: str) -> list[Record]:
    """A list of JSON objects, which may be absent but not something else."""
    if value is None or _all_objects(value):
        return value or []
    raise InputError(f'{where}: "{what}" should be a list of objects. Export the file again.')


def first_object(value: Any, name: str) -> Record:
    """The first entry of a list that stands alone or under `name`; tells formats apart."""
    entries = value.get(name) if isinstance(value, dict) else value
    return mapping(entries[0]) if isinstance(entries, list) and entries else {}


def table_of(where: str, records: Sequence[Mapping[str, Any]], paper: str) -> Table:
    """Records that a reader has gathered from nested JSON; their place is their paper."""
    if not records:
        raise InputError(f"{where} has no reviews. Export it again once reviews are in.")
    table = Sheet.of_records(where, records).table(0)
    papers = table.column(table.header.index(paper))
    return replace(table, unit="paper", numbers=np.where(papers == "", "without an id", papers))


def plain_sheets(value: Any, where: str) -> list[Sheet]:
    """Lists of records, lists of rows, or columns by name: the shapes that pandas and R write."""
    if isinstance(value, list):
        if _all_objects(value):
            return [Sheet.of_records(where, [_flat(record) for record in value])]
        rows = all(isinstance(row, list) for row in value)
        return [Sheet.of_values(where, value)] if rows else []
    if not isinstance(value, dict):
        return []
    if value.get("next") and "results" in value:
        raise InputError(f"{where} is only one page of results. Join all pages into one list.")
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return plain_sheets([value["columns"], *value["data"]], where)
    if lists := {name: item for name, item in value.items() if item and _all_objects(item)}:
        return [
            replace(plain_sheets(records, where)[0], name=as_text(name))
            for name, records in lists.items()
        ]
    if all(isinstance(column, list) for column in value.values()):
        if len(set(map(len, value.values()))) > 1:
            raise InputError(f"{where}: the columns differ in length. Write one object a review.")
        value = {name: dict(enumerate(column)) for name, column in value.items()}
    if not all(isinstance(column, dict) for column in value.values()):
        return plain_sheets([value], where)
    records: dict[Any, Record] = {}
    for name, column in value.items():
        for row, cell in column.items():
            records.setdefault(row, {})[name] = cell
    return [Sheet.of_records(where, list(records.values()))]


def _all_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _flat(record: Record) -> Record:
    """`{"reviewer": {"email": x}}` has the column `reviewer.email`."""
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{name}.{inner}": item for inner, item in value.items()})
        else:
            flat[name] = value
    return flat
