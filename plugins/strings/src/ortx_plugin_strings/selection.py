"""Comparing strings, and keeping some."""

import numpy as np

from ortx_core import Tensor, broadcast, check_output_size, dims

from .broadcasting import broadcast_shape
from .declaration import NUL_DIFFERENCE, plugin


@plugin.op(
    native=True,
    shape=broadcast("left", "right"),
    differences=[
        "Shapes broadcast as in NumPy; they used to be aligned from the left, so that [2,2] "
        "against [2] compared the wrong elements.",
        NUL_DIFFERENCE,
    ],
)
def string_equal(left: Tensor[str], right: Tensor[str]) -> Tensor[np.bool_]:
    """Compare strings byte for byte, broadcasting as in NumPy."""
    check_output_size(broadcast_shape(left.shape, right.shape), np.bool_)
    return np.asarray(left == right, dtype=np.bool_)


@plugin.op(native=True, shape=dims(None), differences=[NUL_DIFFERENCE])
def masked_fill(text: Tensor[str], mask: Tensor[np.bool_]) -> Tensor[str]:
    """Keep the strings whose `mask` is true.

    Despite the name, nothing is filled in. The inputs are vectors of one length, or two scalars;
    the result is a vector.
    """
    if text.ndim > 1 or text.shape != mask.shape:
        raise ValueError(
            f"text has shape {list(text.shape)} and mask {list(mask.shape)}; "
            "pass two vectors of one length"
        )
    return text.ravel()[mask.ravel()]
