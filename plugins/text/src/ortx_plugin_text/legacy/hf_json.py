"""The tokenizer that takes a tokenizer.json with its tokenizer_config.json."""

from typing import Any

from ortx_core import Tensor

from ..declaration import ALSO_IN, plugin
from ..differences import NUL_DIFFERENCE, OFFSETS_DIFFERENCE
from ..json_reference import JsonEncoder
from ..truncation import Truncation
from .attributes import json_object
from .rows import Padded, Token, checked_texts, pad, without_leading_spaces


def _token_name(config: dict[str, Any], key: str) -> str | None:
    value = config.get(key)
    name = value.get("content") if isinstance(value, dict) else value
    return name if isinstance(name, str) else None


def _flag(config: dict[str, Any], key: str) -> bool:
    if not isinstance(config.get(key), bool | None):
        raise ValueError(f"in tokenizer_config, {key} must be true or false")
    return bool(config.get(key))


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    differences=[
        "The ids are Hugging Face's for the same file: its normaliser, `add_prefix_space`, the "
        "flags of its added tokens and its whole template apply, whatever `tokenizer_class` is.",
        "A Unigram model finds Hugging Face's best split, which changes the ids of many texts.",
        "With `add_eos_token` true but not `add_bos_token`, no begin token is added; the "
        "template's used to be.",
        "Asking for a begin or end token that the files don't define is an error instead of id 0.",
        OFFSETS_DIFFERENCE,
        NUL_DIFFERENCE,
    ],
)
class HfJsonTokenizer:
    """Encode texts by a tokenizer.json and its tokenizer_config.json.

    It takes every file that Tokenizer takes. If `add_bos_token` or `add_eos_token` is true, these
    two decide which tokens are added, and otherwise the file's template does; a BPE model with byte
    fallback, such as Llama's, never gets the end token. Rows are padded with `pad_token` if that is
    an added token other than those two, else with id 0. Offsets count code points and leave out a
    token's leading spaces.

    A Unigram file always follows its template, and gives one text's ids without a batch axis.
    """

    def __init__(self, *, tokenizer_vocab: bytes, tokenizer_config: bytes = b"{}") -> None:
        from tokenizers import models

        self.encoder = JsonEncoder(tokenizer_vocab, Truncation())
        self.tokenizer = self.encoder.tokenizer
        config = json_object("tokenizer_config", tokenizer_config)
        bos, eos, padding = (_token_name(config, f"{key}_token") for key in ("bos", "eos", "pad"))
        added = {t.content: i for i, t in self.tokenizer.get_added_tokens_decoder().items()}
        self.pad_id = added.get(padding, 0) if padding not in (bos, eos) else 0

        model = self.tokenizer.model
        self.is_unigram = isinstance(model, models.Unigram)
        is_llama = isinstance(model, models.BPE) and model.byte_fallback
        add_bos, add_eos = (
            _flag(config, key) and not self.is_unigram for key in ("add_bos_token", "add_eos_token")
        )
        self.uses_template = not (add_bos or add_eos)
        self.head = [self.special("bos_token", bos)] if add_bos else []
        self.tail = [self.special("eos_token", eos)] if add_eos and not is_llama else []
        has_banned_id = is_llama and eos is not None and eos != bos
        self.banned_id = self.tokenizer.token_to_id(eos) if has_banned_id else None

    def special(self, key: str, name: str | None) -> Token:
        number = None if name is None else self.tokenizer.token_to_id(name)
        if number is None:
            raise ValueError(
                f"add_{key} is true, but tokenizer_config has no {key} that is a token"
            )
        return number, 0, 0

    def encode(self, text: str) -> list[Token]:
        encoding = self.encoder.encode(text, add_special_tokens=self.uses_template)
        found = zip(encoding.ids, encoding.offsets, encoding.special_tokens_mask, strict=True)
        tokens = [
            without_leading_spaces(text, (number, *offsets))
            for number, offsets, from_template in found
            if not (from_template and number == self.banned_id)
        ]
        return self.head + tokens + self.tail

    def __call__(self, text: Tensor[str]) -> Padded:
        shape = () if self.is_unigram and text.shape == (1,) else text.shape
        return pad([self.encode(each) for each in checked_texts(text)], shape, self.pad_id)
