"""The host's limit on one output, for Python operators to apply before they allocate."""

from collections.abc import Iterable, Iterator
from typing import Any, AnyStr, SupportsIndex

from .dtypes import dtype_number
from .host import bridge


def max_output_bytes() -> int:
    """The limit on one output, for a fallback whose strings can grow without bound."""
    return bridge.max_output_bytes()


def check_output_size(shape: Iterable[SupportsIndex], dtype: Any) -> None:
    """Raise ValueError if the host would refuse this output; call it before allocating."""
    sizes = [min(size.__index__(), 2**63 - 1) for size in shape]
    bridge.check_output_size(sizes, dtype_number(dtype))


def check_text_size(size: int) -> None:
    """Raise ValueError if the host would refuse an output with this many bytes of text."""
    if size > max_output_bytes():
        raise ValueError(
            f"the text of an output is past the limit of {max_output_bytes()} bytes; "
            "check the inputs, or raise ORTX_MAX_OUTPUT_BYTES"
        )


def within_output_limit(texts: Iterable[AnyStr]) -> Iterator[AnyStr]:
    """Pass `texts` on, until together they are too large for an output."""
    size, limit = 0, max_output_bytes()
    for text in texts:
        if (size := size + len(text)) > limit:
            check_text_size(size)
        yield text
