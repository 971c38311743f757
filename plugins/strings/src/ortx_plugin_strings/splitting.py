"""Splitting at characters."""

import re
from typing import NamedTuple

import numpy as np

from ortx_core import Scalar, Tensor, dims

from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import int64_tensor, string_tensor


class SparseTokens(NamedTuple):
    indices: Tensor[np.int64]
    values: Tensor[str]
    shape: Tensor[np.int64]


@plugin.op(
    native=True,
    shape=(dims(None, 2), dims(None), dims(2)),
    differences=[
        'Delimiters are code points, and "" splits into code points; both used to work on bytes, '
        "which cut characters outside ASCII apart.",
        NUL_DIFFERENCE,
    ],
)
def string_split(
    text: Tensor[str], delimiters: Scalar[str], skip_empty: Scalar[bool]
) -> SparseTokens:
    """Split a vector of strings at each of the characters in `delimiters`.

    Empty `delimiters` split into single characters. `skip_empty` drops empty tokens; an empty
    string has no tokens either way. The result is a sparse matrix, as from TensorFlow's
    StringSplit: `indices` holds (row, position) for each of `values`, and `shape` is the number
    of rows and the length of the longest.
    """
    if text.ndim != 1:
        raise ValueError(f"text has shape {list(text.shape)}; Reshape it to a vector first")

    delimiter = re.compile(f"[{re.escape(delimiters)}]") if delimiters else None

    def split(item: str) -> list[str]:
        if not item or not delimiter:
            return list(item)
        return [token for token in delimiter.split(item) if token or not skip_empty]

    rows = [split(item) for item in text]
    values = string_tensor(token for row in rows for token in row)
    indices = ((r, position) for r, row in enumerate(rows) for position in range(len(row)))
    shape = (len(rows), max(map(len, rows), default=0))
    return SparseTokens(int64_tensor(indices, (values.size, 2)), values, int64_tensor(shape, [2]))
