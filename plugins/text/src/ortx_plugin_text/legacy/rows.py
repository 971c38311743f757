"""Between tensors and the rows of tokens that the fallbacks work on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ortx_core import Tensor, check_output_size, within_output_limit

from ..padding import padded
from ..references import require_utf8

# An id, and where its text begins and ends.
Token = tuple[int, int, int]


class Padded(NamedTuple):
    input_ids: Tensor[np.int64]
    attention_mask: Tensor[np.int64] | None
    offsets: Tensor[np.int64] | None


def checked_texts(text: Tensor[str]) -> list[str]:
    texts: list[str] = text.ravel().tolist()
    require_utf8(texts)
    return texts


def without_leading_spaces(text: str, token: Token) -> Token:
    number, begin, end = token
    return number, end - len(text[begin:end].lstrip(" ")), end


def pad(
    rows: Sequence[Sequence[Token]], shape: tuple[int, ...], pad_id: int, length: int = -1
) -> Padded:
    if length < 0:
        length = max(map(len, rows), default=0)
    return Padded._make(
        [
            padded([[token[0] for token in row] for row in rows], shape, length, pad_id),
            lambda: padded([[1] * len(row) for row in rows], shape, length),
            lambda: padded(
                [[token[1:] for token in row] for row in rows], shape, length, each=(2,)
            ),
        ]
    )


def decode_rows(ids: Tensor[np.int64], decode: Callable[[list[int]], str]) -> Tensor[str]:
    if ids.ndim == 0:
        raise ValueError("ids must have shape [..., tokens], not []")
    shape = ids.shape[:-1] or (1,)
    check_output_size(shape, object)
    texts = np.empty(shape, object)
    rows = ids.reshape(texts.size, ids.shape[-1]).tolist()
    texts.ravel()[:] = [*within_output_limit(map(decode, rows))]
    return texts
