"""Operators on segments: the rows of a tensor that share an id."""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from ortx_core import Tensor, check_output_size, dims, like

from .declaration import plugin

Number = TypeVar("Number", np.float32, np.float64, np.int32, np.int64)
Id = TypeVar("Id", np.int64, np.int32)
Count = TypeVar("Count", np.int64, np.int32)

_ONE_ROW_PER_SEGMENT = dims(None, like("data")[1:])


def _zeros(segments: int, row_shape: tuple[int, ...], dtype: Any) -> Tensor[Any]:
    check_output_size((segments, *row_shape), dtype)
    return np.zeros((segments, *row_shape), dtype)


def _reduce_sorted(operation: np.ufunc, data: Tensor[Any], ids: Tensor[Any]) -> Tensor[Any]:
    if ids.ndim != 1 or data.shape[:1] != ids.shape:
        raise ValueError(
            f"ids must have one id for each row of data, but their shapes are {list(ids.shape)} "
            f"and {list(data.shape)}"
        )
    if (ids[:1] < 0).any() or (ids[1:] < ids[:-1]).any():
        raise ValueError(
            "ids must be sorted and not negative; sort the rows, or use UnsortedSegmentSum"
        )
    result = _zeros(int(ids[-1]) + 1 if ids.size else 0, data.shape[1:], data.dtype)
    if operation is not np.add:
        result[ids] = data
    with np.errstate(all="ignore"):
        operation.at(result, ids, data)
    return result


@plugin.op(native=True, shape=_ONE_ROW_PER_SEGMENT)
def segment_sum(data: Tensor[Number], ids: Tensor[Id]) -> Tensor[Number]:
    """Sum the rows that have the same id, as `tf.math.segment_sum`.

    `ids` has one id for each row of `data`, sorted and not negative. The result has a row for each
    id from 0 to the last; an id that no row has gives zeros. Integers wrap around on overflow.
    """
    return _reduce_sorted(np.add, data, ids)


@plugin.op(native=True, shape=_ONE_ROW_PER_SEGMENT)
def segment_mean(data: Tensor[Number], ids: Tensor[Id]) -> Tensor[Number]:
    """Average the rows that have the same id, as `tf.math.segment_mean`.

    This is SegmentSum divided by the number of rows. The mean of integers is rounded towards 0.
    """
    result = _reduce_sorted(np.add, data, ids)
    used, counts = np.unique(ids, return_counts=True)
    sums, counts = result[used], counts.reshape(-1, *[1] * (data.ndim - 1))
    is_float = data.dtype.kind == "f"
    result[used] = sums / counts if is_float else (sums - np.fmod(sums, counts)) // counts
    return result


@plugin.op(native=True, shape=_ONE_ROW_PER_SEGMENT)
def segment_max(data: Tensor[Number], ids: Tensor[Id]) -> Tensor[Number]:
    """Take the maximum of the rows that have the same id, as `tf.math.segment_max`.

    Ids are as in SegmentSum, and one that no row has gives zeros. NaN beats every number.
    """
    return _reduce_sorted(np.maximum, data, ids)


@plugin.op(native=True, shape=_ONE_ROW_PER_SEGMENT)
def segment_min(data: Tensor[Number], ids: Tensor[Id]) -> Tensor[Number]:
    """Take the minimum of the rows that have the same id, as `tf.math.segment_min`.

    Ids are as in SegmentSum, and one that no row has gives zeros. NaN beats every number.
    """
    return _reduce_sorted(np.minimum, data, ids)


@plugin.op(native=True)
def unsorted_segment_sum(
    data: Tensor[Number], ids: Tensor[Id], num_segments: Tensor[Count]
) -> Tensor[Number]:
    """Sum the rows that have the same id, in any order, as `tf.math.unsorted_segment_sum`.

    The shape of `data` starts with that of `ids`, and the result has `num_segments`, one value, in
    place of those dimensions. Rows with a negative id are dropped; an id of `num_segments` or more
    is an error.
    """
    if num_segments.shape not in ((), (1,)) or (segments := num_segments.item()) < 0:
        raise ValueError("num_segments must be one value that is not negative")
    if data.shape[: ids.ndim] != ids.shape:
        raise ValueError(
            f"the shape of data must start with that of ids, but they are {list(data.shape)} "
            f"and {list(ids.shape)}"
        )
    if ids.size and (largest := int(ids.max())) >= segments:
        raise ValueError(f"ids must be below num_segments, {segments}, but one is {largest}")
    result = _zeros(segments, data.shape[ids.ndim :], data.dtype)
    with np.errstate(all="ignore"):
        np.add.at(result, ids[ids >= 0], data[ids >= 0])
    return result


class Runs(NamedTuple):
    spans: Tensor[np.int64]
    values: Tensor[np.int64]


@plugin.op(native=True, shape=(dims(None, 2), dims(None)))
def segment_extraction(ids: Tensor[np.int64]) -> Runs:
    """Find the runs of equal ids other than 0.

    `ids` has shape [N] or [1, N]. Each run gives its (start, exclusive end) and its id.
    """
    if ids.shape not in ((ids.size,), (1, ids.size)):
        raise ValueError(f"ids must have shape [N] or [1, N], not {list(ids.shape)}")
    padded = np.pad(ids.ravel(), 1)
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    spans = np.stack([edges[:-1], edges[1:]], axis=1)
    values = padded[spans[:, 1]]
    return Runs(spans[values != 0], values[values != 0])
