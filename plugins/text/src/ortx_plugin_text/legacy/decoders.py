"""From ids back to text, for the BERT and BPE families."""

import re

import numpy as np

from ortx_core import Tensor, dims, within_output_limit

from ..declaration import ALSO_IN, plugin
from ..differences import NUL_DIFFERENCE
from .attributes import (
    ID_LIMIT,
    bert_tokens,
    checked,
    filled_lines_of,
    lines_of,
    parse_number,
)
from .rows import decode_rows


def _is_glue(character: str) -> bool:
    """Whether clean-up leaves out the spaces on both sides."""
    from tokenizers import pre_tokenizers

    if character.isascii():
        return character in "-'\"/@\\"
    return len(pre_tokenizers.Punctuation().pre_tokenize_str(f"a{character}")) == 2


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=dims(None),
    differences=[
        "`skip_special_tokens` also skips the padding token.",
        "Clean-up knows all of Unicode's punctuation, such as '，'.",
        "The unknown token that an id out of range prints is spaced like any other token.",
    ],
)
class BertTokenizerDecoder:
    """Join BERT's tokens into one text, or with `use_indices` into one for each span.

    `spans` holds (start, exclusive end) positions in `ids`, and is read only with `use_indices`.
    Pieces attach to the token before them, and are dropped at the very start. An id out of range
    prints `unk_token`. Clean-up leaves out the space before `!.?,~:}]>)`, after `{[<($`, and on
    both sides of `-'"/@\\` and of punctuation beyond ASCII.
    """

    def __init__(
        self,
        *,
        vocab_file: bytes,
        use_indices: bool = False,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool = True,
        suffix_indicator: str = "##",
        unk_token: str = "[UNK]",
        sep_token: str = "[SEP]",
        pad_token: str = "[PAD]",
        cls_token: str = "[CLS]",
        mask_token: str = "[MASK]",
    ) -> None:
        skippable = [sep_token, pad_token, cls_token, mask_token]
        self.tokens = dict(enumerate(bert_tokens(vocab_file, [unk_token, *skippable])))
        self.skipped = skippable if skip_special_tokens else []
        self.unknown, self.prefix = unk_token, checked("suffix_indicator", suffix_indicator)
        self.uses_spans, self.cleans_up = use_indices, clean_up_tokenization_spaces

    def decode(self, ids: list[int]) -> str:
        parts: list[str] = []
        for token in (self.tokens.get(number, self.unknown) for number in ids):
            if token in self.skipped:
                continue
            if token.startswith(self.prefix) and token != self.prefix != "":
                parts += [token.removeprefix(self.prefix)] if parts else []
            elif not parts or (self.cleans_up and self.are_joined(parts[-1][-1], token[0])):
                parts.append(token)
            else:
                parts.append(f" {token}")
        return "".join(parts)

    @staticmethod
    def are_joined(last: str, first: str) -> bool:
        return last in "{[<($" or first in "!.?,~:}]>)" or _is_glue(last) or _is_glue(first)

    def __call__(self, ids: Tensor[np.int64], spans: Tensor[np.int64]) -> Tensor[str]:
        if ids.shape not in ((ids.size,), (1, ids.size)):
            raise ValueError(f"ids must have shape [tokens] or [1, tokens], not {list(ids.shape)}")
        row = ids.ravel().tolist()
        if not self.uses_spans:
            return np.array([self.decode(row)], object)
        if spans.size and spans.shape[1:] != (2,):
            raise ValueError(f"spans must have shape [spans, 2], not {list(spans.shape)}")
        bounds = spans.reshape(-1, 2).tolist()
        for begin, end in bounds:
            if not 0 <= begin <= end <= len(row):
                raise ValueError(f"the span ({begin}, {end}) must lie within the {len(row)} ids")
        texts = (self.decode(row[begin:end]) for begin, end in bounds)
        return np.array([*within_output_limit(texts)], object)


def _numbered_lines(name: str, lines: list[str], limit: int = ID_LIMIT) -> dict[int, str]:
    fields = {}
    for line in filter(None, lines):
        number, tab, rest = line.partition("\t")
        if not tab:
            raise ValueError(f"{name} has the line '{line}'; write a number, a tab and its value")
        fields[parse_number(name, number, limit)] = rest
    return fields


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    differences=[
        "Each row of a batch is decoded from its own ids, instead of running on into later rows.",
        "Partial characters become U+FFFD instead of invalid UTF-8.",
        "A character that `byte_decoder` lacks is printed as it is, instead of the unknown token.",
        NUL_DIFFERENCE,
    ],
)
class BpeDecoder:
    """Decode each row of BPE ids to a text; a single row gives shape [1].

    `id_vocab` has one token a line, in order of id. `byte_decoder` has lines of `code point<TAB>
    byte`; if it lists "▁" (9601), then instead that is a space and `<0xHH>` is a byte.
    `added_tokens` has lines of `id<TAB>text`, printed as they are, and `all_special_ids` one id a
    line. `whitespace_token` puts a space between a special token and its neighbours. An id out of
    range prints `unk_token`, or nothing with `skip_special_tokens`.
    """

    def __init__(
        self,
        *,
        id_vocab: bytes,
        byte_decoder: bytes,
        added_tokens: bytes = b"",
        all_special_ids: bytes = b"",
        skip_special_tokens: bool = False,
        whitespace_token: bool = False,
        unk_token: str = "<|endoftext|>",
    ) -> None:
        self.tokens = dict(enumerate(lines_of("id_vocab", id_vocab)))
        table = filled_lines_of("byte_decoder", byte_decoder)
        self.bytes = {
            chr(code_point): bytes([parse_number("byte_decoder", byte, 256)])
            for code_point, byte in _numbered_lines("byte_decoder", table, 0x110000).items()
        }
        self.added = _numbered_lines("added_tokens", lines_of("added_tokens", added_tokens))
        special_lines = filled_lines_of("all_special_ids", all_special_ids)
        self.special = {parse_number("all_special_ids", line) for line in special_lines}
        self.skips, self.spaces = skip_special_tokens, whitespace_token
        self.unknown = checked("unk_token", unk_token).encode()

    def spell(self, number: int) -> bytes:
        if number in self.added:
            return self.added[number].encode()
        token = self.tokens.get(number)
        if token is None:
            return b"" if self.skips else self.unknown
        if "▁" not in self.bytes:
            return b"".join(self.bytes.get(c) or c.encode() for c in token)
        if re.fullmatch("<0x[0-9A-Fa-f]{2}>", token):
            return bytes.fromhex(token[3:5])
        return token.replace("▁", " ").encode()

    def decode(self, ids: list[int]) -> str:
        kept = [number for number in ids if not (self.skips and number in self.special)]
        text = bytearray()
        for index, number in enumerate(kept):
            if self.spaces and index and not self.special.isdisjoint((kept[index - 1], number)):
                text += b" "
            text += self.spell(number)
        return text.decode(errors="replace")

    def __call__(self, ids: Tensor[np.int64]) -> Tensor[str]:
        return decode_rows(ids, self.decode)
