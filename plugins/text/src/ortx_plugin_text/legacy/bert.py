"""The BERT family of tokenizers."""

from typing import Any, NamedTuple

import numpy as np

from ortx_core import Tensor, dims

from ..declaration import ALSO_IN, plugin
from ..differences import NUL_DIFFERENCE
from ..ragged import require_covering
from ..references import check_token_sizes
from ..truncation import TruncatingEncoder, Truncation
from .attributes import bert_tokens, checked, json_vocabulary
from .rows import checked_texts

_UNICODE = (
    "Casing, accents, punctuation, whitespace and control characters follow Hugging Face's full "
    "Unicode tables: 'Ł' is lower-cased, 'việt' loses its accents and '，' is punctuation."
)
_ONE_UNKNOWN = "A word that matches only in part is one unknown token, not its pieces and then one."
_BERT_DIFFERENCES = [
    _UNICODE,
    _ONE_UNKNOWN,
    "Special tokens in the text, such as [MASK], give their ids instead of being split up.",
    "`max_length` also truncates pairs, the longer text first, and applies when it is 1 or 2.",
    "Offsets are code-point positions in the original text.",
    NUL_DIFFERENCE,
]
_VECTOR, _ROW, _OFFSETS = dims(None), dims(1, None), dims(None, 2)


@plugin.op(native=True, also_in=ALSO_IN, shape=_VECTOR, differences=[_UNICODE, NUL_DIFFERENCE])
class BasicTokenizer:
    """Split one text into words, as BERT does before WordPiece.

    Words end at whitespace. Each CJK ideograph stands alone and, with `tokenize_punctuation`, so
    does each punctuation mark or ASCII symbol. Lower-casing does not strip accents.
    """

    def __init__(
        self,
        *,
        do_lower_case: bool = True,
        tokenize_chinese_chars: bool = True,
        strip_accents: bool = False,
        tokenize_punctuation: bool = False,
        remove_control_chars: bool = True,
    ) -> None:
        from tokenizers import normalizers, pre_tokenizers

        self.normalizer = normalizers.BertNormalizer(
            remove_control_chars, tokenize_chinese_chars, strip_accents, do_lower_case
        )
        self.splitter = (
            pre_tokenizers.BertPreTokenizer()
            if tokenize_punctuation
            else pre_tokenizers.WhitespaceSplit()
        )

    def __call__(self, text: Tensor[str]) -> Tensor[str]:
        if text.shape not in ((), (1,)):
            raise ValueError(f"text must have shape [] or [1], not {list(text.shape)}")
        words = self.splitter.pre_tokenize_str(self.normalizer.normalize_str(*checked_texts(text)))
        return np.array([word for word, _ in words], object)


def _wordpiece(vocabulary: dict[str, int], unknown: str, prefix: str, longest_word: int) -> Any:
    """A tokenizer that splits at U+0020 only."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    check_token_sizes(vocabulary)
    tokenizer = Tokenizer(
        models.WordPiece(
            vocabulary,
            unk_token=unknown,
            continuing_subword_prefix=checked("suffix_indicator", prefix),
            max_input_chars_per_word=longest_word,
        )
    )
    tokenizer.pre_tokenizer = pre_tokenizers.CharDelimiterSplit(" ")
    return tokenizer


class _Bert:
    def __init__(
        self,
        *,
        vocab_file: bytes,
        do_lower_case: bool = True,
        do_basic_tokenize: bool = True,
        tokenize_chinese_chars: bool = True,
        strip_accents: bool = False,
        max_length: int = -1,
        suffix_indicator: str = "##",
        unk_token: str = "[UNK]",
        sep_token: str = "[SEP]",
        pad_token: str = "[PAD]",
        cls_token: str = "[CLS]",
        mask_token: str = "[MASK]",
    ) -> None:
        from tokenizers import processors

        specials = [unk_token, sep_token, pad_token, cls_token, mask_token]
        ids = {token: number for number, token in enumerate(bert_tokens(vocab_file, specials))}
        tokenizer = _wordpiece(ids, unk_token, suffix_indicator, 100)
        if do_basic_tokenize:
            basic = BasicTokenizer(
                do_lower_case=do_lower_case,
                tokenize_chinese_chars=tokenize_chinese_chars,
                strip_accents=strip_accents,
                tokenize_punctuation=True,
            )
            tokenizer.normalizer = basic.normalizer
            tokenizer.pre_tokenizer = basic.splitter
        tokenizer.add_special_tokens(specials)
        tokenizer.post_processor = processors.BertProcessing(
            (sep_token, ids[sep_token]), (cls_token, ids[cls_token])
        )
        self.has_room = max_length not in (1, 2)
        self.encoder = TruncatingEncoder(
            tokenizer, Truncation(max_length if max_length > 2 else None)
        )

    def encode(self, text: Tensor[str]) -> list[Tensor[np.int64]]:
        """The ids, the type ids, the mask and the offsets."""
        if text.size not in (1, 2):
            raise ValueError(
                f"text must hold one text or a pair, not {text.size}; "
                "for a batch, use the Tokenizer operator"
            )
        texts = [each if self.has_room else "" for each in checked_texts(text)]
        encoding = self.encoder.encode(*texts)
        fields = encoding.ids, encoding.type_ids, encoding.attention_mask, encoding.offsets
        return [np.array(field, np.int64) for field in fields]


class BertEncoding(NamedTuple):
    input_ids: Tensor[np.int64]
    token_type_ids: Tensor[np.int64]
    attention_mask: Tensor[np.int64]
    offsets: Tensor[np.int64] | None


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=(_VECTOR, _VECTOR, _VECTOR, _OFFSETS),
    differences=_BERT_DIFFERENCES,
)
class BertTokenizer(_Bert):
    """Encode one text as CLS A SEP, or a pair as CLS A SEP B SEP, with BERT's WordPiece.

    `vocab_file` holds one token a line; a token's id is its position among the lines that aren't
    blank. The text is split as by BasicTokenizer with punctuation, or without `do_basic_tokenize`
    only at spaces. A word of over 100 characters is unknown. A positive `max_length` counts CLS and
    SEP, which are always kept. Nothing is padded. Offsets count code points, and are (0, 0) for
    CLS and SEP.
    """

    def __call__(self, text: Tensor[str]) -> BertEncoding:
        return BertEncoding(*self.encode(text))


class PairEncoding(NamedTuple):
    input_ids: Tensor[np.int64]
    attention_mask: Tensor[np.int64]
    token_type_ids: Tensor[np.int64] | None
    offsets: Tensor[np.int64] | None


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=(_ROW, _ROW, _ROW, _OFFSETS),
    differences=_BERT_DIFFERENCES,
)
class HfBertTokenizer(_Bert):
    """Encode exactly one pair as BertTokenizer does, as a batch of one.

    The mask comes before the type ids, and the offsets have no batch axis.
    """

    def __call__(self, text: Tensor[str]) -> PairEncoding:
        if text.size != 2:
            raise ValueError(f"text must hold exactly one pair of texts, not {text.size}")
        ids, type_ids, mask, offsets = self.encode(text)
        return PairEncoding(ids[None], mask[None], type_ids[None], offsets)


class Wordpieces(NamedTuple):
    tokens: Tensor[str]
    splits: Tensor[np.int64]
    begin: Tensor[np.int64]
    end: Tensor[np.int64]


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=(_VECTOR,) * 4,
    differences=[_ONE_UNKNOWN, "An empty row keeps its place in the row splits.", NUL_DIFFERENCE],
)
class WordpieceTokenizer:
    """Split strings at spaces, and each word into the longest pieces of a vocabulary.

    `vocab` is a JSON object from token to id. `row_splits` groups the strings into rows; an empty
    tensor means a row for each. `splits` counts the tokens of those rows; `begin` is `splits[:-1]`
    and `end` is `splits[1:]`.
    """

    def __init__(
        self,
        *,
        vocab: bytes,
        suffix_indicator: str,
        unknown_token: str,
        max_input_chars_per_word: int = 200,
    ) -> None:
        # No word holds a space, so that can stand for an unknown token that `vocab` may lack.
        ids = {token: number for number, token in enumerate([*json_vocabulary(vocab), " "])}
        self.tokenizer = _wordpiece(ids, " ", suffix_indicator, max(max_input_chars_per_word, 0))
        self.unknown_token = checked("unknown_token", unknown_token)

    def __call__(self, text: Tensor[str], row_splits: Tensor[np.int64]) -> Wordpieces:
        if text.ndim == 0:
            raise ValueError("text must have shape [strings], not []")
        if row_splits.size:
            require_covering(row_splits, text.size)
        pieces = [self.tokenizer.encode(each).tokens for each in checked_texts(text)]
        splits = np.cumsum([0, *map(len, pieces)])[row_splits if row_splits.size else slice(None)]
        tokens = [self.unknown_token if p == " " else p for each in pieces for p in each]
        return Wordpieces(np.array(tokens, object), splits, splits[:-1], splits[1:])
