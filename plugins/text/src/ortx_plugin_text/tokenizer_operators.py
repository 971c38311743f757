"""Tokenizer and Detokenizer."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ortx_core import Tensor, check_output_size, within_output_limit

from .declaration import ALSO_IN, plugin
from .json_reference import JsonReference
from .padding import padded
from .ragged import require_covering
from .reference_rows import NO_SUCH_END, JsonRows, SentencePieceRows
from .references import open_sentencepiece
from .sentencepiece_operators import decode_pieces
from .truncation import Truncation

LONGEST_ROW = 2**31 - 1
LARGEST_ID = 2**32 - 1
CHOICES = {
    "format": ("tokenizer.json", "sentencepiece"),
    "truncation": ("longest_first", "only_first", "only_second"),
    "truncation_side": ("right", "left"),
    "padding": ("longest", "max_length"),
    "padding_side": ("right", "left"),
}


def check_options(**options: str | int | None) -> None:
    """Refuse those of Tokenizer's named choices and lengths that are given and out of range."""
    for name, choices in CHOICES.items():
        if options.get(name, choices[0]) not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}, not {options[name]!r}")
    for name in ("max_length", "pad_to_multiple_of"):
        value = options.get(name)
        if value is not None and not 1 <= int(value) <= LONGEST_ROW:
            raise ValueError(f"{name} must be from 1 to {LONGEST_ROW}, not {value}")
    if options.get("padding") == "max_length" and options.get("max_length") is None:
        raise ValueError('the padding "max_length" needs max_length to be set')


class Encoded(NamedTuple):
    input_ids: Tensor[np.int64]
    attention_mask: Tensor[np.int64] | None
    token_type_ids: Tensor[np.int64] | None
    offsets: Tensor[np.int64] | None
    row_splits: Tensor[np.int64] | None


@plugin.op(native=True, also_in=ALSO_IN)
class Tokenizer:
    """Encode texts, or pairs of texts, exactly as Hugging Face's tokenizers or SentencePiece does.

    `tokenizer` is the contents of a tokenizer.json, or with `format` "sentencepiece" of a
    SentencePiece model. Padding and truncation stored in it don't apply.

    For `text` of shape [...], the outputs have the shape [..., L], and `offsets` [..., L, 2]: each
    token's first and past-the-last code point, or (0, 0). With `ragged` nothing is padded and the
    shapes are [T] and [T, 2]. `row_splits` adds up the rows' lengths without padding.

    - `add_special_tokens`: apply the tokenizer's template, such as [CLS] A [SEP]. A SentencePiece
      model has none; `add_bos` and `add_eos` put those pieces around each text.
    - `split_special_tokens`: encode "[SEP]" in a text as plain characters. Use it for text that
      you don't trust.
    - `max_length`: cut longer rows, keeping the special tokens. `truncation` is "longest_first",
      "only_first" or "only_second", and `truncation_side` is "right" or "left".
    - `padding`: L is the "longest" row or "max_length", rounded up to `pad_to_multiple_of`. Rows
      are filled with `pad_id` on `padding_side`, "right" or "left".
    """

    def __init__(
        self,
        *,
        tokenizer: bytes,
        format: str = "tokenizer.json",
        add_special_tokens: bool = True,
        split_special_tokens: bool = False,
        add_bos: bool = False,
        add_eos: bool = False,
        max_length: int | None = None,
        truncation: str = "longest_first",
        truncation_side: str = "right",
        ragged: bool = False,
        padding: str = "longest",
        padding_side: str = "right",
        pad_id: int = 0,
        pad_to_multiple_of: int = 1,
    ) -> None:
        check_options(
            format=format,
            max_length=max_length,
            truncation=truncation,
            truncation_side=truncation_side,
            padding=padding,
            padding_side=padding_side,
            pad_to_multiple_of=pad_to_multiple_of,
        )
        cut = Truncation(max_length, truncation, truncation_side)
        self.rows: JsonRows | SentencePieceRows
        if format == "sentencepiece":
            self.rows = SentencePieceRows(tokenizer, cut, add_special_tokens, add_bos, add_eos)
        elif add_bos or add_eos:
            raise ValueError(NO_SUCH_END)
        else:
            self.rows = JsonRows(tokenizer, cut, add_special_tokens, split_special_tokens)
        self.max_length, self.ragged = max_length, ragged
        self.least_width = max_length if max_length and padding == "max_length" else 0
        self.pads_left, self.pad_id = padding_side == "left", pad_id
        self.width_multiple = pad_to_multiple_of

    def __call__(self, text: Tensor[str], text_pair: Tensor[str] | None = None) -> Encoded:
        columns = [text] if text_pair is None else [text, text_pair]
        if columns[-1].shape != text.shape:
            raise ValueError(
                "text and text_pair must have the same shape, "
                f"not {list(text.shape)} and {list(columns[-1].shape)}"
            )
        specials = self.rows.special_count(len(columns))
        if self.max_length and self.max_length < specials:
            raise ValueError(f"max_length must be at least {specials}, to hold the special tokens")
        rows = list(map(self.rows.encode, *(column.flat for column in columns)))

        lengths = [len(row.ids) for row in rows]
        width = -(-max([self.least_width, *lengths]) // self.width_multiple) * self.width_multiple

        def output(values: list[list[Any]], fill: int = 0, each: tuple[int, ...] = ()) -> Any:
            if self.ragged:
                return np.array([*itertools.chain(*values)], np.int64).reshape(-1, *each)
            return padded(values, text.shape, width, fill, each=each, on_left=self.pads_left)

        return Encoded._make(
            [
                output([row.ids for row in rows], self.pad_id),
                partial(output, [[1] * length for length in lengths]),
                partial(output, [row.type_ids for row in rows]),
                partial(output, [row.offsets for row in rows], each=(2,)),
                np.cumsum([0, *lengths], dtype=np.int64),
            ]
        )


@plugin.op(native=True, also_in=ALSO_IN)
class Detokenizer:
    """Decode rows of ids into texts, exactly as Hugging Face's tokenizers or SentencePiece does.

    `tokenizer` and `format` are as for Tokenizer. `input_ids` of shape [..., L] give texts of
    shape [...]; with `row_splits`, `input_ids` has the shape [T] and there is a text for each row.
    A tokenizer.json leaves out ids that no token has. A SentencePiece model refuses them, and
    never prints its control pieces, whatever `skip_special_tokens` says.
    """

    def __init__(
        self, *, tokenizer: bytes, format: str = "tokenizer.json", skip_special_tokens: bool = True
    ) -> None:
        check_options(format=format)
        self.decode: Callable[[list[int]], str]
        if format == "sentencepiece":
            processor = open_sentencepiece(tokenizer)
            self.decode = lambda ids: decode_pieces(processor, ids)
            return
        reference = JsonReference(tokenizer)

        def decode(ids: list[int]) -> str:
            for each in ids:
                if not 0 <= each <= LARGEST_ID:
                    raise ValueError(
                        f"ids must be from 0 to {LARGEST_ID}, but one is {each}; "
                        "replace markers such as -100 with the padding id"
                    )
            return reference.decode(ids, skip_special_tokens)

        self.decode = decode

    def __call__(
        self, input_ids: Tensor[np.int64], row_splits: Tensor[np.int64] | None = None
    ) -> Tensor[str]:
        if input_ids.ndim == 0 or (row_splits is not None and input_ids.ndim != 1):
            raise ValueError(
                "input_ids must have the shape [..., L], or [T] with row_splits, "
                f"not {list(input_ids.shape)}"
            )
        if row_splits is None:
            shape = input_ids.shape[:-1]
            rows = input_ids.reshape(-1, input_ids.shape[-1]).tolist() if input_ids.size else []
        else:
            require_covering(row_splits, input_ids.size)
            rows = [input_ids[a:b].tolist() for a, b in itertools.pairwise(row_splits)]
            shape = (len(rows),)
        check_output_size(shape, object)
        if input_ids.size == 0:
            return np.full(shape, "", object)
        return np.array([*within_output_limit(map(self.decode, rows))], object).reshape(shape)
