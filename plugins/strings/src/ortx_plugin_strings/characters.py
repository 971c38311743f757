"""Counting, trimming and cutting out characters."""

import numpy as np

from ortx_core import Tensor, broadcast, like

from .broadcasting import broadcast_shape
from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import int64_tensor, string_tensor


@plugin.op(native=True, shape=like("text"), differences=[NUL_DIFFERENCE])
def string_length(text: Tensor[str]) -> Tensor[np.int64]:
    """Count the code points of each string.

    A byte that is not valid UTF-8 counts as one.
    """
    return int64_tensor(map(len, text.flat), text.shape)


@plugin.op(
    native=True,
    shape=like("text"),
    differences=['A string of only whitespace gives ""; it used to stay.', NUL_DIFFERENCE],
)
def string_strip(text: Tensor[str]) -> Tensor[str]:
    r"""Remove ASCII whitespace from both ends of each string.

    That is the space, `\t`, `\n`, `\v`, `\f` and `\r`, as in TensorFlow.
    """
    return string_tensor((item.strip(" \t\n\v\f\r") for item in text.flat), text.shape)


@plugin.op(native=True, shape=broadcast("text", "start"))
def string_substring(
    text: Tensor[str], start: Tensor[np.int64], length: Tensor[np.int64]
) -> Tensor[str]:
    """Take up to `length` code points of each string, from `start` on.

    The result is `text[start:][:length]` in Python: a negative `start` counts from the end, and
    positions outside the string are clamped to it. A negative `length` takes all the rest, as in
    TensorFlow. `text` and `start` broadcast as in NumPy, so one string can give many substrings;
    `length` is one value or has the shape of `start`.
    """

    def substring(item: str, first: int, count: int) -> str:
        first = max(0, len(item) + first) if first < 0 else first
        return item[first:] if count < 0 else item[first : first + count]

    if length.shape in ((), (1,)):
        length = length.reshape(())
    elif length.shape != start.shape:
        raise ValueError(
            f"length has shape {list(length.shape)}; "
            f"pass one value, or the shape of start, {list(start.shape)}"
        )
    shape = broadcast_shape(text.shape, start.shape)
    inputs = (np.broadcast_to(each.astype(object), shape).flat for each in (text, start, length))
    return string_tensor(map(substring, *inputs), shape)
