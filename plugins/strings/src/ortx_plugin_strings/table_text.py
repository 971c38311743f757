"""Reading the `map` attribute."""

import re
from collections.abc import Iterator

from .string_tensors import require_utf8


def read_entries(table: str) -> Iterator[tuple[str, str]]:
    require_utf8(map=table)
    for number, line in enumerate(table.removeprefix("\ufeff").split("\n"), start=1):
        line = line.removesuffix("\r")
        if not line.strip(" ") or not line.strip("\t"):
            continue
        fields = line.split("\t")
        if len(fields) > 2:
            # onnxruntime-extensions takes a run of tabs for one, so models hold such lines.
            fields = [field for field in fields if field]
        if len(fields) != 2:
            raise ValueError(f"line {number} of map must be a key, a tab and a value")
        yield fields[0], fields[1]


def read_vector(text: str) -> tuple[int, ...]:
    words = [word for word in text.split(" ") if word]
    for word in words:
        if not re.fullmatch("-?0*[0-9]{1,19}", word) or not -(2**63) <= int(word) < 2**63:
            raise ValueError(f'"{word[:60]}" is not a 64-bit integer')
    return tuple(map(int, words))


def read_vector_entries(table: str) -> list[tuple[str, tuple[int, ...]]]:
    """At least one entry; all vectors have one length, which is not 0."""
    entries = [(key, read_vector(value)) for key, value in read_entries(table)]
    if not entries or not entries[0][1]:
        raise ValueError("map must start with a line of a key, a tab and at least one integer")
    width = len(entries[0][1])
    for key, vector in entries:
        if len(vector) != width:
            raise ValueError(
                f'map gives "{key[:60]}" {len(vector)} integers, but its first key {width}; '
                "all vectors must have one length"
            )
    return entries
