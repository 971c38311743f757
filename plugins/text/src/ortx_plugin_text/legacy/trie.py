"""RWKV's tokenizer, which takes the longest token that matches."""

import codecs
import re

import numpy as np

from ortx_core import Tensor, dims, like

from ..declaration import ALSO_IN, plugin
from ..differences import NUL_DIFFERENCE
from ..references import check_token_sizes
from .attributes import filled_lines_of, parse_number
from .rows import Token, decode_rows, pad

_ESCAPE = (
    r"""\\(?:[\\'"abfnrtv]|x[0-9A-Fa-f]{2}|(?(2)(?!)|(?:u|U00[01][0-9A-Fa-f])[0-9A-Fa-f]{4}))"""
)
_LINE = rf"""(\d+) (b)?(['"])((?:(?!\3)[^\\]|{_ESCAPE})+)\3 (\d+)"""


def _read_line(line: str) -> tuple[int, bytes]:
    if match := re.fullmatch(_LINE, line):
        number, is_bytes, _, body, size = match.groups()
        try:
            text = codecs.decode(body.encode("ascii", "backslashreplace"), "unicode_escape")
            token = text.encode("latin-1" if is_bytes else "utf-8")
        except UnicodeError:
            token = b""
        is_whole = token and len(token) == parse_number("vocab", size)
        if is_whole and parse_number("vocab", number) and (body.isascii() or not is_bytes):
            return int(number), token
    raise ValueError(
        f"vocab has the line '{line}'; write an id from 1, a Python literal and its size in bytes"
    )


def _read_vocabulary(vocab: bytes) -> list[tuple[int, bytes]]:
    return [_read_line(line) for line in filled_lines_of("vocab", vocab)]


@plugin.op(
    native=True, also_in=ALSO_IN, shape=dims(like("text"), None), differences=[NUL_DIFFERENCE]
)
class TrieTokenizer:
    """Encode texts by always taking the longest token that matches, padding rows with id 0.

    `vocab` is in RWKV's format: lines of an id from 1, a Python string or bytes literal, and its
    size in bytes. A byte that no token covers is an error.
    """

    def __init__(self, *, vocab: bytes) -> None:
        self.ids = {token: number for number, token in _read_vocabulary(vocab)}
        check_token_sizes(self.ids)
        self.sizes = sorted({len(token) for token in self.ids}, reverse=True)

    def encode(self, text: bytes) -> list[Token]:
        tokens, at = [], 0
        while at < len(text):
            candidates = (text[at : at + size] for size in self.sizes)
            token = next((each for each in candidates if each in self.ids), None)
            if token is None:
                raise ValueError(f"no token covers the byte {text[at]}; add it to vocab")
            tokens.append((self.ids[token], 0, 0))
            at += len(token)
        return tokens

    def __call__(self, text: Tensor[str]) -> Tensor[np.int64]:
        rows = [self.encode(each.encode("utf-8", "surrogateescape")) for each in text.flat]
        return pad(rows, text.shape, 0).input_ids


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    differences=["An id that `vocab` lacks is an error instead of being left out.", NUL_DIFFERENCE],
)
class TrieDetokenizer:
    """Join each row of TrieTokenizer's ids into a text; a single row gives shape [1].

    Id 0 is padding. An unknown id, or a result that is not UTF-8, is an error.
    """

    def __init__(self, *, vocab: bytes) -> None:
        self.tokens = {0: b"", **dict(_read_vocabulary(vocab))}

    def decode(self, ids: list[int]) -> str:
        try:
            return b"".join(self.tokens[number] for number in ids).decode()
        except KeyError as error:
            raise ValueError(f"the id {error} is not in vocab") from None
        except UnicodeDecodeError:
            raise ValueError("a row is not valid UTF-8; pass the ids of whole characters") from None

    def __call__(self, ids: Tensor[np.int64]) -> Tensor[str]:
        return decode_rows(ids, self.decode)
