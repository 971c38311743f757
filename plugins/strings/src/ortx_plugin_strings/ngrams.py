"""N-grams of rows of tokens."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ortx_core import Tensor, check_output_size, dims, like

from .declaration import plugin
from .string_tensors import require_utf8, string_tensor

_MAX_WIDTH = 1024


class NGrams(NamedTuple):
    ngrams: Tensor[str]
    ngram_splits: Tensor[np.int64]


@plugin.op(native=True, op_type="StringNGrams", shape=(dims(None), like("row_splits")))
def string_ngrams(
    tokens: Tensor[str],
    row_splits: Tensor[np.int64],
    *,
    ngram_widths: list[int],
    separator: str = " ",
    left_pad: str = "",
    right_pad: str = "",
    pad_width: int = 0,
    preserve_short_sequences: bool = False,
) -> NGrams:
    """Join each run of n neighbouring tokens in a row, like TensorFlow's StringNGrams.

    Row i is `tokens[row_splits[i]:row_splits[i + 1]]`, as StringRegexSplitWithOffsets gives it. A
    row's result holds all its n-grams of the first of `ngram_widths`, then of the second, and so
    on; `ngram_splits` divides `ngrams` into rows in the same way.

    Each row, even an empty one, is first padded with `pad_width` copies of `left_pad` and of
    `right_pad`, but never with more than n - 1; a negative `pad_width` means n - 1. With
    `preserve_short_sequences`, a row that has tokens but too few for any n-gram gives one n-gram
    of the whole padded row. There can be up to 1,024 widths, each from 1 to 1,024.
    """
    if not 0 < len(ngram_widths) <= _MAX_WIDTH or not all(
        0 < width <= _MAX_WIDTH for width in ngram_widths
    ):
        raise ValueError(f"ngram_widths must hold 1 to {_MAX_WIDTH} widths from 1 to {_MAX_WIDTH}")
    require_utf8(separator=separator, left_pad=left_pad, right_pad=right_pad)
    if tokens.ndim != 1:
        raise ValueError(f"tokens has shape {list(tokens.shape)}; Reshape it to a vector first")
    splits = row_splits.ravel().tolist()
    ends = splits[:1] + splits[-1:]
    if row_splits.ndim != 1 or ends != [0, tokens.size] or splits != sorted(splits):
        raise ValueError(
            f"row_splits must be a vector that rises from 0 to the number of tokens, {tokens.size}"
        )

    def runs(length: int) -> list[tuple[int, int, int]]:
        """The (width, padding, number) of each kind of n-gram in a row."""
        pads = [n - 1 if pad_width < 0 else min(pad_width, n - 1) for n in ngram_widths]
        kinds = [
            (n, pad, length + 2 * pad - n + 1)
            for n, pad in zip(ngram_widths, pads, strict=True)
            if length + 2 * pad >= n
        ]
        if preserve_short_sequences and length and not kinds:
            return [(length + 2 * pad_width, pad_width, 1)]
        return kinds

    rows = [tokens[begin:end].tolist() for begin, end in pairwise(splits)]
    counts = [sum(count for _, _, count in runs(len(row))) for row in rows]
    check_output_size([sum(counts)], object)
    ngrams = (
        separator.join(padded[first : first + width])
        for row in rows
        for width, pad, count in runs(len(row))
        for padded in [[left_pad] * pad + row + [right_pad] * pad]
        for first in range(count)
    )
    return NGrams(string_tensor(ngrams), np.cumsum([0, *counts], dtype=np.int64))
