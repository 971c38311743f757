"""Operators that treat each element alone."""

from typing import NamedTuple

import numpy as np

from ortx_core import Tensor, like

from .declaration import plugin


class Signed(NamedTuple):
    neg: Tensor[np.float32]
    pos: Tensor[np.float32]


@plugin.op(native=True, shape=like("x"))
def neg_pos(x: Tensor[np.float32]) -> Signed:
    """Separate the values above 0 from the others.

    Values above 0 go to `pos`, and all others, NaN included, to `neg`. The other output holds 0.
    """
    return Signed(np.where(x > 0, 0, x), np.where(x > 0, x, 0))
