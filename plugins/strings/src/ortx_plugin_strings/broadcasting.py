"""NumPy's broadcasting, with the kernels' error."""

import numpy as np


def broadcast_shape(left: tuple[int, ...], right: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(left, right)
    except ValueError:
        raise ValueError(
            f"the shapes {list(left)} and {list(right)} do not broadcast; "
            "counted from the right, sizes must be equal or 1"
        ) from None
