"""The Tokenizer fallback's rows: encoded, truncated and with special tokens, but not padded."""

import itertools
from typing import NamedTuple

from .references import as_bytes, explained, open_sentencepiece, open_tokenizer_json, require_utf8

NO_SUCH_END = "add_bos and add_eos need a SentencePiece model that has that piece; turn them off"


class Row(NamedTuple):
    ids: list[int]
    type_ids: list[int]
    offsets: list[tuple[int, int]]


class Truncation(NamedTuple):
    max_length: int | None
    strategy: str
    side: str


class JsonRows:
    def __init__(
        self, content: bytes, truncation: Truncation, add_special: bool, special_as_text: bool
    ) -> None:
        self.tokenizer = open_tokenizer_json(content)
        normalizer = self.tokenizer.normalizer
        for number, token in self.tokenizer.get_added_tokens_decoder().items():
            # tokenizers would find it everywhere, and panic or never return.
            if (
                token.normalized
                and normalizer is not None
                and not normalizer.normalize_str(token.content)
            ):
                raise ValueError(
                    f"the normalizer leaves nothing of the added token {number}; "
                    'set its "normalized" to false'
                )
        self.tokenizer.encode_special_tokens = special_as_text
        self.add_special = add_special
        if truncation.max_length:
            self.tokenizer.enable_truncation(
                truncation.max_length, strategy=truncation.strategy, direction=truncation.side
            )

    def special_count(self, texts: int) -> int:
        return int(self.add_special and self.tokenizer.num_special_tokens_to_add(texts == 2))

    def encode(self, *texts: str) -> Row:
        require_utf8(texts)
        with explained("a text can't be encoded"):
            encoding = self.tokenizer.encode(*texts, add_special_tokens=self.add_special)
        return Row(encoding.ids, encoding.type_ids, encoding.offsets)


class SentencePieceRows:
    def __init__(
        self, content: bytes, truncation: Truncation, add_special: bool, bos: bool, eos: bool
    ) -> None:
        self.processor = open_sentencepiece(content)
        self.truncation = truncation
        self.bos, self.eos = [self.processor.bos_id()] * bos, [self.processor.eos_id()] * eos
        if -1 in self.bos + self.eos:
            raise ValueError(NO_SUCH_END)
        if not add_special:
            self.bos = self.eos = []

    def special_count(self, texts: int) -> int:
        return texts * len(self.bos + self.eos)

    def encode(self, *texts: str) -> Row:
        parts = [self._tokens(data) for data in as_bytes(texts)]
        row = Row([], [], [])
        for type_id, size in enumerate(self._kept_sizes([len(part) for part in parts])):
            part = parts[type_id]
            kept = part[len(part) - size :] if self.truncation.side == "left" else part[:size]
            bos, eos = ([(each, (0, 0)) for each in end] for end in (self.bos, self.eos))
            for token, offsets in bos + kept + eos:
                row.ids.append(token)
                row.type_ids.append(type_id)
                row.offsets.append(offsets)
        return row

    def _tokens(self, data: bytes) -> list[tuple[int, tuple[int, int]]]:
        found = self.processor.encode(data, return_type="offset_mapping")
        characters = [0, *itertools.accumulate(byte & 0xC0 != 0x80 for byte in data)]
        offsets = [(characters[begin], characters[end]) for begin, end in found["offsets"]]
        return list(zip(found["ids"], offsets, strict=True))

    def _kept_sizes(self, sizes: list[int]) -> list[int]:
        max_length, strategy, _ = self.truncation
        room = (max_length or 0) - self.special_count(len(sizes))
        excess = sum(sizes) - room
        if not max_length or excess <= 0:
            return sizes
        if strategy != "longest_first" and room > 0:
            target = int(strategy == "only_second")
            if [*sizes, 0][target] <= excess:
                raise ValueError(
                    f"a row is {excess} tokens too long, more than the text that may be cut can "
                    'give; raise max_length or use the truncation "longest_first"'
                )
            return [size - excess * (i == target) for i, size in enumerate(sizes)]
        if len(sizes) == 1:
            return [room]
        shorter = min(*sizes, room // 2)
        return [room - shorter, shorter] if sizes[0] > sizes[1] else [shorter, room - shorter]
