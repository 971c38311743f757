"""Streams rows from the command line, a file or standard input."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import OrtxError
from .csv_table import csv_records
from .fields import Field, only_field
from .lines import Record, checked_lines, json_records, plain_value, text_records
from .ports import Array

_FORMATS = {
    ".txt": "text",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".npy": "npy",
}
_CHUNK_BYTES = 1 << 22


class Row(NamedTuple):
    place: str  # For errors.
    values: dict[str, Array]


class Source:
    def __init__(
        self,
        values: Sequence[str],
        path: Path | None,
        file_format: str | None,
        encoding: str,
        keep_blank_lines: bool,
    ) -> None:
        self._values, self._path = values, path
        self._format = file_format or _FORMATS.get(path.suffix.lower() if path else "", "text")
        self._encoding, self._keep_blank_lines = encoding, keep_blank_lines
        if values and path:
            raise OrtxError("Give rows on the command line or with -i, not both.")
        for value in values:
            if Path(value).suffix.lower() in _FORMATS and os.path.isfile(value):
                raise OrtxError(f"{value} is a file; read its rows with -i {value}.")
        try:
            "".encode(encoding)
        except LookupError:
            raise OrtxError(f"There is no encoding '{encoding}'; try cp1252 or utf-16.") from None

    @property
    def is_typed(self) -> bool:
        return not self._values and not self._path and sys.stdin.isatty()

    def estimate_rows(self) -> int | None:
        if not (self._path and self._path.is_file()):
            return len(self._values) or None
        if self._format == "npy":
            return len(self._map_array())
        with self._path.open("rb") as file:
            return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(_CHUNK_BYTES), b""))

    def rows(self, fields: Sequence[Field]) -> Iterator[Row]:
        if not fields:
            if self._values or self._path:
                raise OrtxError("The model has no input left for the rows; drop a --set.")
            yield Row("--set", {})
            return
        name = "the command line" if self._values else str(self._path or "standard input")
        unit = "value" if self._values else "row" if self._format == "npy" else "line"
        number = 0
        try:
            for number, values in self._records(fields):
                yield Row(f"{name}: {unit} {number}", _tensors(fields, values, f"{unit} {number}"))
        except (OrtxError, UnicodeError) as error:
            raise OrtxError(f"{name}: {error}") from None
        if not number:
            warnings.warn(f"{name} has no rows", stacklevel=1)

    def _records(self, fields: Sequence[Field]) -> Iterator[Record]:
        if self._values:
            field = only_field(fields)
            return enumerate(([plain_value(value, field)] for value in self._values), 1)
        if self._format == "npy":
            only_field(fields)
            return enumerate(([row] for row in self._array_rows()), 1)
        if self._format == "csv":
            return csv_records(self._lines(), fields, self._keep_blank_lines)
        if self._format == "jsonl":
            return json_records(self._lines(), fields)
        return text_records(self._lines(), fields, self._keep_blank_lines)

    def _lines(self) -> Iterator[str]:
        if self.is_typed:
            print("Type one row a line; Ctrl-D ends.", file=sys.stderr)
        with open(
            self._path or sys.stdin.fileno(),
            encoding=self._encoding,
            errors="surrogateescape",
            closefd=bool(self._path),
        ) as file:
            yield from checked_lines(file, self._encoding)

    def _array_rows(self) -> Iterator[Any]:
        whole = self._map_array()
        step = max(1, _CHUNK_BYTES // max(1, whole[:1].nbytes))
        for start in range(0, len(whole), step):
            # One mapping for the whole file would keep every page that was read.
            yield from np.array(self._map_array()[start : start + step])

    def _map_array(self) -> Array:
        if not (self._path and (self._path.is_file() or not self._path.exists())):
            raise OrtxError(".npy can't come through a pipe; give a file with -i.")
        try:
            return np.atleast_1d(np.lib.format.open_memmap(self._path, mode="r"))
        except ValueError as error:
            raise OrtxError(
                f"this is not a whole .npy file of numbers or fixed-width text ({error})"
            ) from None


def _tensors(fields: Sequence[Field], values: Sequence[Any], place: str) -> dict[str, Array]:
    tensors = {}
    for field, value in zip(fields, values, strict=True):
        try:
            tensors[field.port.name] = field.port.tensor(value)
        except ValueError as error:
            raise OrtxError(f"{place}: input '{field.port.name}': {error}.") from None
    return tensors
