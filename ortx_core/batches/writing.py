"""Streams results into JSON Lines or a .npy file."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..errors import OrtxError
from ..files import staged
from .ports import Array, Port
from .running import Result

_OTHER_FORMATS = (".csv", ".tsv", ".npz", ".parquet", ".xlsx", ".gz", ".onnx")


def write_results(
    results: Iterable[Result], outputs: Sequence[Port], path: Path | None, flush_every: int
) -> None:
    suffix = path.suffix.lower() if path else ""
    if suffix in _OTHER_FORMATS:
        raise OrtxError(f"Results can't be written as {suffix}; name a .jsonl or .npy file.")
    with _open(path) as file:
        if suffix == ".npy":
            _write_array(results, outputs, file)
        else:
            _write_lines(results, file, flush_every)


@contextmanager
def _open(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        # A pipe or a device must not be replaced.
        with path.open("wb") as file:
            yield file
    else:
        with staged(path.resolve()) as stage, stage.open("wb") as file:
            yield file


def _write_lines(results: Iterable[Result], file: BinaryIO, flush_every: int) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    for count, result in enumerate(results, 1):
        file.write(f"{encode(result.values)}\n".encode())
        if count % flush_every == 0:
            file.flush()


def _plain(array: Array) -> Any:
    if array.dtype.kind != "f":
        return array.tolist()
    # Through text, a float32 gets the fewest digits that identify it.
    numbers = array.astype(str).astype(np.float64)
    if np.isfinite(numbers).all():
        return numbers.tolist()
    # JSON has no such numbers; these strings are what its readers' float() takes.
    spelt = numbers.astype(object)
    for word in ("Infinity", "-Infinity"):
        spelt[numbers == float(word)] = word
    spelt[np.isnan(numbers)] = "NaN"
    return spelt.tolist()


def _write_array(results: Iterable[Result], outputs: Sequence[Port], file: BinaryIO) -> None:
    if len(outputs) > 1:
        names = ", ".join(port.name for port in outputs)
        raise OrtxError(f"A .npy file holds one output; choose one of {names} with --only.")
    [port] = outputs
    if port.dtype is None or port.is_text:
        raise OrtxError(f"A .npy file holds numbers, unlike '{port.name}'; name a .jsonl file.")

    shape = tuple(port.size(axis) or 0 for axis in range(1, len(port.shape)))
    count = 0
    for count, (place, values) in enumerate(results, 1):
        row = values[port.name]
        if count == 1:
            shape = row.shape
            _write_header(file, port.dtype, (0, *shape))
        if row.shape != shape:
            raise OrtxError(
                f"{place}: '{port.name}' has the shape {list(row.shape)} after {list(shape)}, "
                "which a .npy file can't hold; name a .jsonl file."
            )
        file.write(row.tobytes())
    # numpy leaves room in the header for the first axis to grow.
    file.seek(0)
    _write_header(file, port.dtype, (count, *shape))


def _write_header(file: BinaryIO, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
    header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
