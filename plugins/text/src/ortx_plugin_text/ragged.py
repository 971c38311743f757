"""Ragged tensors, given as values and row splits, to sparse and dense ones."""

from typing import Any, NamedTuple

import numpy as np

from ortx_core import Scalar, Tensor, check_output_size, dims, like

from .declaration import plugin
from .differences import NUL_DIFFERENCE

_DENSE = dims(like("row_splits")[0] - 1, None)
_MALFORMED = "Negative, decreasing or too large row splits are an error instead of stray memory."
_NOT_VECTORS = "Values or row splits that are not vectors are an error instead of being flattened."


def row_lengths(row_splits: Tensor[np.int64]) -> Tensor[np.int64]:
    """Raises ValueError unless there is a split, none is negative, and they never decrease."""
    if row_splits.ndim != 1 or not row_splits.size:
        raise ValueError(f"row_splits must have shape [rows + 1], not {list(row_splits.shape)}")
    if row_splits[0] < 0 or (row_splits[1:] < row_splits[:-1]).any():
        raise ValueError("row_splits must be sorted and not negative")
    return np.diff(row_splits)


def require_covering(row_splits: Tensor[np.int64], count: int) -> None:
    """Raises ValueError unless the splits are well formed and cover exactly `count` values."""
    row_lengths(row_splits)
    if row_splits[0] != 0:
        raise ValueError(f"row_splits must start at 0, not {row_splits[0]}")
    if row_splits[-1] != count:
        raise ValueError(
            f"row_splits must end at the number of values, {count}, not {row_splits[-1]}"
        )


def _padded(values: Tensor[Any], row_splits: Tensor[np.int64], padding: int | str) -> Tensor[Any]:
    if values.ndim != 1:
        raise ValueError(f"values must be a vector, not {list(values.shape)}")
    lengths = row_lengths(row_splits)
    if row_splits[-1] > values.size:
        raise ValueError(
            f"row_splits must not pass the number of values, {values.size}, "
            f"but ends at {row_splits[-1]}"
        )
    shape = len(lengths), lengths.max(initial=0)
    check_output_size(shape, values.dtype)
    dense = np.full(shape, padding, values.dtype)
    dense[np.arange(shape[1]) < lengths[:, None]] = values[row_splits[0] : row_splits[-1]]
    return dense


class Sparse(NamedTuple):
    indices: Tensor[np.int64]
    shape: Tensor[np.int64]


@plugin.op(
    native=True,
    shape=(dims(None, 2), dims(2)),
    differences=["Row splits that decrease or don't start at 0 are an error, not stray memory."],
)
def ragged_tensor_to_sparse(row_splits: Tensor[np.int64]) -> Sparse:
    """Give the (row, column) of each value of a ragged tensor, and the shape that holds them all.

    `row_splits` starts at 0 and never decreases; row r is the values from `row_splits[r]` up to
    `row_splits[r + 1]`. The shape is (rows, longest row). The values themselves need no change.
    """
    lengths = row_lengths(row_splits)
    require_covering(row_splits, row_splits[-1])
    check_output_size((row_splits[-1], 2), np.int64)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    indices = np.stack([rows, np.arange(len(rows)) - row_splits[rows]], axis=1)
    return Sparse(indices, np.array([len(lengths), lengths.max(initial=0)]))


@plugin.op(
    native=True,
    shape=_DENSE,
    differences=[
        _MALFORMED,
        _NOT_VECTORS,
        "A default of several values is an error instead of meaning the first.",
    ],
)
def ragged_tensor_to_dense(
    unused: Tensor[Any],
    values: Tensor[np.int64],
    default_value: Scalar[int],
    row_splits: Tensor[np.int64],
) -> Tensor[np.int64]:
    """Pad the rows of a ragged tensor on the right with `default_value`, up to the longest.

    Row r is `values[row_splits[r]:row_splits[r + 1]]`; the rows need not use all the values.
    The first input, TensorFlow's `shape`, is ignored.
    """
    return _padded(values, row_splits, default_value)


@plugin.op(
    native=True,
    shape=_DENSE,
    differences=[
        "The number of rows comes from the row splits, not from the size of the fourth input.",
        _MALFORMED,
        _NOT_VECTORS,
        NUL_DIFFERENCE,
    ],
)
def string_ragged_tensor_to_dense(
    unused: Tensor[Any],
    values: Tensor[str],
    row_splits: Tensor[np.int64],
    unused_default: Tensor[Any],
) -> Tensor[str]:
    """Pad the rows of a ragged tensor of strings on the right with "", up to the longest.

    Rows are as in RaggedTensorToDense, but the splits come third. The first and the last input
    are ignored.
    """
    return _padded(values, row_splits, "")
