"""Cuts the outputs of one run into a result for each row."""

from collections.abc import Mapping, Sequence

import numpy as np

from .ports import Array, Port

MASK, SPLITS = "attention_mask", "row_splits"


def ragged_rows(name: str, outputs: Mapping[str, Array], count: int) -> list[Array] | None:
    """Each row's part of an output that `row_splits` divides; None for any other output."""
    values, splits = outputs[name], outputs.get(SPLITS)
    if splits is None or splits.shape != (count + 1,) or splits.dtype.kind != "i":
        return None
    if name == SPLITS:
        return list(np.stack([np.zeros_like(splits[1:]), np.diff(splits)], axis=1))
    return np.split(values, splits[1:-1]) if values.shape[:1] == (splits[-1],) else None


def stacked_rows(
    name: str, outputs: Mapping[str, Array], ports: Mapping[str, Port], count: int
) -> Sequence[Array] | None:
    """Each row's slice of an output, without padding; None if padding can't be ruled out."""
    values, port = outputs[name], ports[name]
    if values.shape[:1] != (count,):
        return None
    rows = [values[index, ...] for index in range(count)]
    free_axes = [axis for axis in range(1, values.ndim) if port.size(axis) is None]
    if not free_axes:
        return rows
    mask = outputs.get(MASK)
    is_masked = mask is not None and values.shape[:2] == mask.shape and free_axes == [1]
    if mask is not None and is_masked and port.shape[1:2] == ports[MASK].shape[1:2]:
        return [row[kept] for row, kept in zip(rows, mask != 0, strict=True)]
    return None
