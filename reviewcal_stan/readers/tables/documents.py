"""Open a file or a DataFrame, and tell from its content what kind of container it is."""

from __future__ import annotations

import hashlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from ...support import InputError, Notice, as_path, joined, listing, quoted, stop, text
from .. import notices
from . import limits, workbooks
from .grid import LEVELS, Sheet, Table, as_text, key
from .records import parse_json, plain_sheets
from .stacked import with_one_header
from .text import decode, read_delimited

_BLOCK = 2**20
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]]|[\[{]\s*$)')
_WRAPPED_JSON = re.compile(r"(//|```).*\n\s*[\[{]")
_XML_START = re.compile(r"\s*<([?!]|html|table|(\w+:)?workbook)", re.IGNORECASE)
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


@dataclass(frozen=True, eq=False)
class Document:
    """The grids of a file, or its JSON value."""

    where: str
    grids: list[Sheet] = field(default_factory=list)
    json: Any = None
    path: Path | None = None
    sha256: str = ""
    notices: tuple[Notice, ...] = ()

    @cached_property
    def sheets(self) -> list[Sheet]:
        sheets = self.grids if self.json is None else plain_sheets(self.json, self.where)
        return [with_one_header(sheet) for sheet in sheets if next(sheet.top_rows(), None)]

    def beside(self, name: str) -> Path | None:
        """A companion file in the same folder."""
        path = self.path.with_name(name) if self.path else None
        return path if path and path != self.path and path.is_file() else None

    def only_sheet(self, name: str) -> Document:
        matches = [sheet for sheet in self.sheets if sheet.name == name] or [
            sheet for sheet in self.sheets if key(sheet.name) == key(name) != ""
        ]
        if len(matches) != 1:
            names = listing(sheet.name for sheet in self.sheets if sheet.name)
            way_out = f"Choose from {names}." if names else text("Drop {--sheet}.")
            raise InputError(joined([f"{self.where} has no sheet {quoted(name)}.", way_out]))
        return replace(self, grids=matches, json=None)

    def one_of(self, found: list[tuple[Sheet, int]]) -> tuple[Sheet, int]:
        """The only sheet that fits, with the position of its header."""
        if len(found) > 1:
            raise stop(
                "{where} has {count} sheets that could be the one to read: {names:12}. Choose one "
                "with {--sheet:NAME}. If each is one reviewer's, give {--reviewer-from:sheet}.",
                where=self.where,
                count=len(found),
                names=[sheet.name for sheet, _ in found],
            )
        return found[0]

    def table(self, found: list[tuple[Sheet, int]]) -> Table:
        """The table on the only sheet that fits."""
        sheet, position = self.one_of(found)
        table = sheet.table(position)
        others = len(self.sheets) - 1
        table = replace(table, other_sheets=others)
        return table.noting(notices.OTHER_SHEETS(count=others)) if others else table

    def with_header(self, fits: Callable[[list[str]], object]) -> list[tuple[Sheet, int]]:
        """Each sheet that has such a row near its top, with the position of that row."""
        found = ((sheet, sheet.find_header(fits)) for sheet in self.sheets)
        return [(sheet, position) for sheet, position in found if position is not None]

    def with_keys(self, *keys: str) -> list[tuple[Sheet, int]]:
        return self.with_header(lambda row: set(keys) <= set(map(key, row)))


def open_document(
    source: str | os.PathLike[str] | pd.DataFrame, encoding: str | None = None
) -> Document:
    if isinstance(source, pd.DataFrame):
        return Document("The DataFrame", [_frame_sheet(source)])
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Cannot read a {type(source).__name__}. Give a path or a DataFrame.")
    path = as_path(source)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name the file in it that holds the reviews.")
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            most = limits.MOST_FILE_BYTES // _BLOCK + 1 if size <= limits.MOST_FILE_BYTES else 0
            data = b"".join(islice(iter(lambda: file.read(_BLOCK), b""), most))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read {path}: {cause}. Check the path, and that no program has it locked."
        ) from None
    if max(size, len(data)) > limits.MOST_FILE_BYTES:
        raise InputError(
            f"{path.name} is over the limit of {limits.MOST_FILE_BYTES:,} bytes. "
            "Export the scores without the text of the reviews."
        )
    document = _parse(data, as_text(path.name), encoding)
    return replace(document, path=path, sha256=hashlib.sha256(data).hexdigest())


def _parse(
    data: bytes, where: str, encoding: str | None, name: str = "", packed: bool = False
) -> Document:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        members = _unpack(data, where)
        if workbooks.is_workbook(members):
            return Document(where, workbooks.read_zipped(members, where))
        if packed:
            raise InputError(f"{where} is a zip inside a zip. Unpack it, and name the file itself.")
        return _archive(members, where, encoding)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return Document(where, workbooks.read_binary(data, where))
    if data.startswith((b"%PDF", b"\x1f\x8b")):
        raise InputError(
            f"{where} is a PDF or a gzip file. Unpack it, or export CSV, Excel or JSON instead."
        )
    decoded, doubts = decode(data, where, encoding)
    if _JSON_START.match(decoded):
        return Document(where, json=parse_json(decoded, where))
    if _WRAPPED_JSON.match(decoded):
        raise InputError(f"{where}, line 1: a comment or code fence precedes the JSON. Delete it.")
    if _XML_START.match(decoded):
        return Document(where, workbooks.read_xml(decoded.lstrip(), where))
    return Document(where, [read_delimited(decoded, where, name)], notices=doubts)


def _unpack(data: bytes, where: str) -> dict[str, bytes]:
    """Unpack in memory. No member is read past the size that it declares."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            size = sum(member.file_size for member in members)
            if len(members) > limits.MOST_MEMBERS or size > limits.MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{where} unpacks to {size:,} bytes in {len(members):,} files, over the limit "
                    f"of {limits.MOST_UNPACKED_BYTES:,} bytes or {limits.MOST_MEMBERS:,} files. "
                    "Take out the file with the reviews, or save them as CSV."
                )
            unpacked = {}
            for member in members:
                # bzip2 and LZMA are unpacked without a bound, and no export uses them.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError("unusual compression")
                with archive.open(member) as file:
                    unpacked[member.filename] = file.read(member.file_size + 1)
            return unpacked
    except InputError:
        raise
    except (*_ZIP_FAILURES, ValueError) as error:
        raise InputError(
            f"{where} cannot be unpacked ({quoted(str(error))}): it is cut off, damaged or has a "
            "password. Export it again, or unpack it yourself."
        ) from None


def _archive(members: dict[str, bytes], where: str, encoding: str | None) -> Document:
    """A zip with one file is that file; in any other, each delimited file is a sheet."""
    files = {
        name: data
        for name, data in members.items()
        if not name.startswith("__MACOSX/") and not PurePosixPath(name).name.startswith(".")
    }
    if len(files) > 1:
        files = {name: files[name] for name in files if name.lower().endswith((".csv", ".tsv"))}
    if not files:
        raise InputError(f"{where} holds no CSV file. Unpack it, and name the file of reviews.")
    parts = [
        _parse(data, f"{where}, {name}", encoding, name, packed=True)
        for name, data in files.items()
    ]
    if len(parts) == 1:
        return parts[0]
    return Document(where, [sheet for part in parts for sheet in part.sheets])


def _frame_sheet(frame: pd.DataFrame) -> Sheet:
    named = [name is not None and name not in frame.columns for name in frame.index.names]
    columns = [frame.index.get_level_values(level) for level in np.flatnonzero(named).tolist()]
    columns += [frame.iloc[:, column] for column in range(frame.shape[1])]
    cells = np.empty((len(frame) + 1, len(columns)), dtype=object)
    for position, column in enumerate(columns):
        levels = column.name if isinstance(column.name, tuple) else [column.name]
        cells[0, position] = LEVELS.join(filter(None, map(as_text, levels)))
        if column.dtype == object:
            cells[1:, position] = np.fromiter(map(as_text, column), object, len(column))
        else:
            codes, values = pd.factorize(column)
            texts = [*map(as_text, np.asarray(values)), ""]  # a missing value has the code -1
            cells[1:, position] = np.array(texts, dtype=object)[codes]
    return Sheet("The DataFrame", cells, first_row=0)
