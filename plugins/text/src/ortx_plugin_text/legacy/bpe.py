"""The tokenizers that take a BPE vocabulary and its merges."""

import itertools
import re
from typing import Any, ClassVar

from ortx_core import Scalar, Tensor, dims, like

from ..declaration import ALSO_IN, plugin
from ..differences import NUL_DIFFERENCE, OFFSETS_DIFFERENCE
from ..references import check_token_sizes
from .attributes import filled_lines_of, json_vocabulary, lines_of, parse_number
from .rows import Padded, Token, checked_texts, pad, without_leading_spaces

_DIFFERENCES = [
    OFFSETS_DIFFERENCE,
    "A row that is cut to `padding_length` keeps its end token.",
    "Every merge applies, also to a word that is in `vocab` whole and if it starts with '#'.",
    "A merge of tokens that `vocab` lacks is an error.",
    "Text that `vocab` can't spell gives the unknown token instead of 4294967295.",
    NUL_DIFFERENCE,
]
_PADDED = dims(like("text"), None)
_SHAPES = (_PADDED, _PADDED, dims(like("text"), None, 2))
_CLIP_WORDS = (
    r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
)


def _read_added_tokens(added_token: bytes) -> dict[str, int]:
    added = {}
    for line in filled_lines_of("added_token", added_token):
        token, separator, number = line.rpartition("=")
        if not separator:
            raise ValueError(f"added_token has the line '{line}'; write token=id")
        added[token] = parse_number("added_token", number)
    return added


def _read_merges(merges: bytes, vocabulary: dict[str, int]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for index, line in enumerate(lines_of("merges", merges)):
        if not line.strip(" \r") or (index == 0 and line.startswith("#version")):
            continue
        # Tokens of Llama's kind can hold a carriage return, and converters spell a newline so.
        if line.replace(" ", "") not in vocabulary:
            line = line.replace("\r", "").replace("<0x0A>", "\n")
        if line.count(" ") != 1:
            raise ValueError(f"merges has the line '{line}'; write two tokens with a space between")
        left, right = line.split(" ")
        for token in (left, right, left + right):
            if token not in vocabulary:
                raise ValueError(
                    f"merge {len(pairs) + 1} needs the token '{token}', which is not in the "
                    "vocabulary; use the merges and vocabulary of one model"
                )
        pairs.append((left, right))
    return pairs


def _make_tokenizer(style: str, *model: Any, unknown: str) -> Any:
    from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

    if style == "Llama":
        tokenizer = Tokenizer(
            models.BPE(*model, unk_token=unknown, byte_fallback=True, fuse_unk=True)
        )
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        )
    elif style == "CLIP":
        tokenizer = Tokenizer(models.BPE(*model, unk_token=unknown, end_of_word_suffix="</w>"))
        tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()])
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(_CLIP_WORDS), "removed", invert=True),
                pre_tokenizers.ByteLevel(add_prefix_space=False),
            ]
        )
    else:
        tokenizer = Tokenizer(models.BPE(*model, unk_token=unknown))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return tokenizer


class _Bpe:
    family: ClassVar[str]
    # Unknown, begin, end and, unless it is id 0, padding: the order in which absent ones get ids.
    special_tokens: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        *,
        vocab: bytes,
        merges: bytes,
        added_token: bytes = b"",
        padding_length: int = -1,
        model_name: str = "",
    ) -> None:
        if padding_length != -1 and padding_length < 1:
            raise ValueError(f"padding_length must be -1 or positive, not {padding_length}")
        self.length = padding_length
        ids, added = json_vocabulary(vocab), _read_added_tokens(added_token)
        pairs = _read_merges(merges, ids)
        taken = {*ids.values(), *added.values()}
        free_ids = (number for number in itertools.count(len(ids)) if number not in taken)
        for token in self.special_tokens:
            if token not in ids:
                ids[token] = added[token] if token in added else next(free_ids)
            added.setdefault(token, ids[token])
        check_token_sizes(added)
        self.added = added
        longest_first = sorted(filter(None, added), key=len, reverse=True)
        self.added_pattern = re.compile(f"({'|'.join(map(re.escape, longest_first))})")

        _, bos, eos, self.pad_id = [*map(ids.__getitem__, self.special_tokens), 0][:4]
        is_llama, name = self.family == "Llama", model_name or self.family
        has_ends = name not in ("GPT2", "CodeGen")
        self.head: list[Token] = [(bos, 0, 0)] if has_ends or is_llama else []
        self.tail: list[Token] = [(eos, 0, 0)] if has_ends and not is_llama else []
        style = "Llama" if is_llama else "CLIP" if name == "CLIP" else "GPT2"
        self.tokenizer = _make_tokenizer(style, ids, pairs, unknown=self.special_tokens[0])

    def encode(self, text: str) -> list[Token]:
        """tokenizers would choose its own ids for the added tokens, so it sees only the rest."""
        tokens: list[Token] = []
        start = 0
        for index, part in enumerate(self.added_pattern.split(text)):
            if index % 2:
                tokens.append((self.added[part], start, start + len(part)))
            else:
                encoding = self.tokenizer.encode(part)
                for number, (begin, end) in zip(encoding.ids, encoding.offsets, strict=True):
                    tokens.append((number, start + begin, start + end))
            start += len(part)
        return [without_leading_spaces(text, token) for token in tokens]

    def __call__(self, text: Tensor[str], add_special_tokens: Scalar[bool] | None = None) -> Padded:
        head, tail = ([], []) if add_special_tokens is False else (self.head, self.tail)
        room = self.length - len(tail) if self.length > 0 else None
        rows = [(head + self.encode(each))[:room] + tail for each in checked_texts(text)]
        return pad(rows, text.shape, self.pad_id, self.length)


@plugin.op(
    native=True, op_type="GPT2Tokenizer", also_in=ALSO_IN, shape=_SHAPES, differences=_DIFFERENCES
)
class Gpt2Tokenizer(_Bpe):
    """Encode texts with GPT-2's byte-level BPE, adding no tokens and padding with id 0.

    `vocab` is a JSON object from token to id, and `merges` has one `left right` a line, best first.
    `added_token` has lines of `token=id`; these and `<|endoftext|>` are found in the text first.
    Rows are padded on the right, to the longest or to a positive `padding_length`, which also cuts
    longer ones. A `model_name` other than GPT2 and CodeGen adds a begin and an end token, unless
    `add_special_tokens` is false; CLIP also switches to CLIP's handling of text. Offsets count
    code points and leave out a token's leading spaces.
    """

    family = "GPT2"
    special_tokens = ("<|endoftext|>",) * 3


@plugin.op(native=True, also_in=ALSO_IN, shape=_SHAPES, differences=_DIFFERENCES)
class RobertaTokenizer(_Bpe):
    """Encode texts as GPT2Tokenizer does, between `<s>` and `</s>` and padded with `<pad>`."""

    family = "Roberta"
    special_tokens = ("<unk>", "<s>", "</s>", "<pad>")


@plugin.op(
    native=True,
    op_type="CLIPTokenizer",
    also_in=ALSO_IN,
    shape=_SHAPES,
    differences=[
        *_DIFFERENCES,
        "Any whitespace separates words, and each digit is a word.",
        "Text is put in NFC and lower-cased by Hugging Face's full Unicode tables.",
    ],
)
class ClipTokenizer(_Bpe):
    """Encode texts for CLIP: lower-cased, without whitespace, and with `</w>` ending each word.

    Rows lie between `<|startoftext|>` and `<|endoftext|>`, which also pads them. The attributes and
    outputs are GPT2Tokenizer's.
    """

    family = "CLIP"
    special_tokens = ("<|endoftext|>", "<|startoftext|>", "<|endoftext|>", "<|endoftext|>")


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=_SHAPES,
    differences=[
        *_DIFFERENCES,
        "Rows are padded with id 0 instead of 4294967295.",
        "The leading '▁' merges with the first word whatever `model_name` is.",
        "Merges also apply to runs of spaces and to carriage returns, as in Hugging Face's Llama.",
    ],
)
class SpmTokenizer(_Bpe):
    """Encode texts with Llama's BPE, after `<s>` and padded with id 0.

    "▁" goes before each text and stands for each space; a character that `vocab` lacks becomes
    `<0xHH>` bytes. The attributes and outputs are GPT2Tokenizer's, but `model_name` has no effect.
    """

    family = "Llama"
    special_tokens = ("<unk>", "<s>", "</s>")
