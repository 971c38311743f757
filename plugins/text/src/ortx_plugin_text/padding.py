"""Rows of different lengths as one tensor, for the fallbacks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ortx_core import Tensor, check_output_size


def padded(
    rows: Sequence[Sequence[Any]],
    shape: tuple[int, ...],
    width: int,
    fill: int = 0,
    *,
    each: tuple[int, ...] = (),
    on_left: bool = False,
) -> Tensor[np.int64]:
    """`shape` is that of the rows, and `each` that of one of their items."""
    check_output_size((*shape, width, *each), np.int64)
    result = np.full((len(rows), width, *each), fill, np.int64)
    for index, row in enumerate(rows):
        start = (width - len(row)) * on_left
        result[index, start : start + len(row)] = np.reshape(row, (len(row), *each))
    return result.reshape(*shape, width, *each)
