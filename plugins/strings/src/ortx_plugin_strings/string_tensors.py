"""How the fallbacks read the bytes of strings and build string tensors."""

from collections.abc import Iterable, Sequence

import numpy as np

from ortx_core import Tensor, check_output_size, within_output_limit


def to_bytes(text: str) -> bytes:
    """The bytes that ONNX Runtime holds, which need not be valid UTF-8."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def require_utf8(**texts: str) -> None:
    for name, text in texts.items():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise ValueError(f"{name} is not valid UTF-8; convert it first") from None


def string_tensor(items: Iterable[str], shape: Sequence[int] | None = None) -> Tensor[str]:
    """A tensor of `shape`, or a vector."""
    if shape is not None:
        check_output_size(shape, object)
    vector = np.array(list(within_output_limit(items)), dtype=object)
    return vector if shape is None else vector.reshape(shape)


def int64_tensor(items: Iterable[object], shape: Sequence[int]) -> Tensor[np.int64]:
    check_output_size(shape, np.int64)
    return np.array(list(items), dtype=np.int64).reshape(shape)


def row_splits_of(rows: Iterable[Sequence[object]]) -> Tensor[np.int64]:
    return np.cumsum([0, *map(len, rows)], dtype=np.int64)
