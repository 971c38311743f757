"""The Tokenizer fallback's rows: encoded, truncated and with special tokens, but not padded."""

import itertools
from typing import NamedTuple

from .json_reference import JsonEncoder
from .references import as_bytes, encode_pieces, open_sentencepiece
from .truncation import Truncation

NO_SUCH_END = "add_bos and add_eos need a SentencePiece model that has that piece; turn them off"


class Row(NamedTuple):
    ids: list[int]
    type_ids: list[int]
    offsets: list[tuple[int, int]]


class JsonRows:
    def __init__(
        self, content: bytes, truncation: Truncation, add_special: bool, special_as_text: bool
    ) -> None:
        self.encoder, self.add_special = JsonEncoder(content, truncation), add_special
        self.encoder.tokenizer.encode_special_tokens = special_as_text

    def special_count(self, texts: int) -> int:
        return self.add_special * self.encoder.special_count(texts)

    def encode(self, *texts: str) -> Row:
        encoding = self.encoder.encode(*texts, add_special_tokens=self.add_special)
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
        sizes = self.truncation.kept_sizes(list(map(len, parts)), self.special_count(len(parts)))
        for type_id, size in enumerate(sizes):
            part = parts[type_id]
            kept = part[len(part) - size :] if self.truncation.side == "left" else part[:size]
            bos, eos = ([(each, (0, 0)) for each in end] for end in (self.bos, self.eos))
            for token, offsets in bos + kept + eos:
                row.ids.append(token)
                row.type_ids.append(type_id)
                row.offsets.append(offsets)
        return row

    def _tokens(self, data: bytes) -> list[tuple[int, tuple[int, int]]]:
        found = encode_pieces(self.processor, data)
        characters = [0, *itertools.accumulate(byte & 0xC0 != 0x80 for byte in data)]
        offsets = [(characters[begin], characters[end]) for begin, end in found["offsets"]]
        return list(zip(found["ids"], offsets, strict=True))
