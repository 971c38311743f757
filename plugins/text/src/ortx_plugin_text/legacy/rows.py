"""Between tensors and the rows of tokens that the fallbacks work on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ortx_core import Tensor, check_output_size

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
    check_output_size((*shape, length), np.int64)
    ids = np.full((len(rows), length), pad_id, np.int64)
    mask, offsets = np.zeros_like(ids), np.zeros((*ids.shape, 2), np.int64)
    for index, row in enumerate(rows):
        tokens = np.array(row, np.int64).reshape(-1, 3)
        ids[index, : len(row)], offsets[index, : len(row)] = tokens[:, 0], tokens[:, 1:]
        mask[index, : len(row)] = 1
    shape = (*shape, length)
    return Padded(ids.reshape(shape), mask.reshape(shape), offsets.reshape(*shape, 2))


def decode_rows(ids: Tensor[np.int64], decode: Callable[[list[int]], str]) -> Tensor[str]:
    if ids.ndim == 0:
        raise ValueError("ids must have shape [..., tokens], not []")
    shape = ids.shape[:-1] or (1,)
    check_output_size(shape, object)
    texts = np.empty(shape, object)
    texts.ravel()[:] = [decode(row) for row in ids.reshape(texts.size, ids.shape[-1]).tolist()]
    return texts
