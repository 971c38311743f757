"""Putting strings together."""

import math

import numpy as np

from ortx_core import Scalar, Tensor, check_text_size, like

from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import string_tensor, to_bytes


@plugin.op(native=True, shape=like("left"), differences=[NUL_DIFFERENCE])
def string_concat(left: Tensor[str], right: Tensor[str]) -> Tensor[str]:
    """Append each string of `right` to its counterpart in `left`.

    The shapes must be equal.
    """
    if left.shape != right.shape:
        raise ValueError(
            f"the shapes {list(left.shape)} and {list(right.shape)} differ; "
            "Expand the inputs to one shape first"
        )
    return string_tensor(left.ravel() + right.ravel(), left.shape)


@plugin.op(native=True, differences=[NUL_DIFFERENCE])
def string_join(text: Tensor[str], separator: Scalar[str], axis: Scalar[int]) -> Tensor[str]:
    """Join the strings along `axis`, with `separator` between them.

    The axis is removed, but a vector or a scalar gives shape [1]. A negative axis counts from the
    end, a scalar ignores it, and an empty axis joins to "".
    """
    if text.ndim == 0:
        return text.reshape(1)
    if not -text.ndim <= axis < text.ndim:
        raise ValueError(
            f"axis is {axis}, but text has rank {text.ndim}; use {-text.ndim} to {text.ndim - 1}"
        )
    *shape, length = np.moveaxis(text, axis, -1).shape
    count = math.prod(shape)
    check_text_size(max(0, text.size - count) * len(to_bytes(separator)))
    rows = np.moveaxis(text, axis, -1).reshape(count, length)
    return string_tensor(map(separator.join, rows), shape or [1])
