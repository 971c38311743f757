import json

import numpy as np
import pytest
from legacy_samples import AWKWARD, random_texts, real_lines
from tokenizers import Tokenizer

from ortx_core import testing
from ortx_core.testing import check, run
from ortx_plugin_text.legacy import (
    BasicTokenizer,
    BertTokenizer,
    BertTokenizerDecoder,
    HfBertTokenizer,
    WordpieceTokenizer,
)

TOKENS = "[PAD] [UNK] [CLS] [SEP] [MASK] a b ##b hello , . ##, ' ， ( $ ##. 中 é".split()  # noqa: SIM905
VOCAB = "\n".join(TOKENS)
NO_SPANS = np.zeros((0, 2), np.int64)


def ids_of(tokens):
    return [TOKENS.index(token) for token in tokens.split()]


@pytest.mark.parametrize(
    ("text", "attributes", "words"),
    [
        ("Hello,  ŁÓDŹ\t中文", {}, "hello, łódź 中 文"),
        ("Việt", {}, "việt"),
        ("Việt", {"strip_accents": 1, "do_lower_case": 0}, "Viet"),
        ("a，b$c", {"tokenize_punctuation": 1}, "a ， b $ c"),
        ("中文", {"tokenize_chinese_chars": 0}, "中文"),
        ("a\x01\0b", {}, "ab"),
        ("a\x01\0b", {"remove_control_chars": 0}, "a\x01\0b"),
        (" ", {}, ""),
        ("", {}, ""),
    ],
)
def test_basic_tokenizer(text, attributes, words):
    assert check(BasicTokenizer, [text], **attributes).tolist() == words.split()


@pytest.mark.parametrize(
    ("repository", "attributes"),
    [
        ("google-bert/bert-base-uncased", {"strip_accents": 1}),
        ("google-bert/bert-base-multilingual-cased", {"do_lower_case": 0}),
    ],
)
def test_real_vocabularies_give_hugging_faces_results(
    repository, attributes, backend, hub_file, need
):
    reference = Tokenizer.from_file(str(hub_file(repository, "tokenizer.json")))
    reference.enable_truncation(48)
    vocab = hub_file(repository, "vocab.txt").read_bytes()
    attributes = {"vocab_file": vocab, "max_length": 48, **attributes}
    session = testing.session(BertTokenizer, [[""]], attributes, backend=backend)
    texts = [*AWKWARD, "a [MASK] b[SEP]", *real_lines(need)]
    for group in [*zip(texts), *zip(texts, reversed(texts), strict=True)]:
        expected = reference.encode(*group)
        ids, types, mask, offsets = session.run(None, {"input0": np.array(group, object)})
        assert (ids.tolist(), types.tolist()) == (expected.ids, expected.type_ids), group
        assert mask.tolist() == expected.attention_mask
        assert list(map(tuple, offsets.tolist())) == expected.offsets, group


@pytest.mark.parametrize(
    ("texts", "attributes", "tokens"),
    [
        (["Hello abb, hellox"], {}, "[CLS] hello a ##b ##b , [UNK] [SEP]"),
        (["a[MASK]b"], {}, "[CLS] a [MASK] b [SEP]"),
        (["A a,  b\ta"], {"do_basic_tokenize": 0}, "[CLS] [UNK] a ##, [UNK] [SEP]"),
        (["a" + "b" * 100], {}, "[CLS] [UNK] [SEP]"),
        (["a", ""], {}, "[CLS] a [SEP] [SEP]"),
        (["a a a"], {"max_length": 4}, "[CLS] a a [SEP]"),
        (["a a a a", "b"], {"max_length": 6}, "[CLS] a a [SEP] b [SEP]"),
        (["a"], {"max_length": 2}, "[CLS] [SEP]"),
        (["a"], {"max_length": 1}, "[CLS] [SEP]"),
        (["a", "b"], {"max_length": 3}, "[CLS] [SEP] [SEP]"),
        (["a", "b"], {"max_length": 2}, "[CLS] [SEP] [SEP]"),
        (["a"], {"max_length": 2**63 - 1, "cls_token": "$"}, "$ a [SEP]"),
    ],
)
def test_bert_tokenizer(texts, attributes, tokens):
    result = check(BertTokenizer, texts, vocab_file=VOCAB, **attributes)
    assert result.input_ids.tolist() == ids_of(tokens)


@pytest.mark.parametrize("line_break", ["\r\n", "\n\n", "\r\n\n"])
def test_vocabularies_as_people_save_them(line_break):
    vocab = "\ufeff" + line_break.join(TOKENS) + line_break
    result = check(BertTokenizer, ["[PAD] é"], vocab_file=vocab)
    assert result.input_ids.tolist() == ids_of("[CLS] [PAD] é [SEP]")


def test_hf_bert_tokenizer_has_a_batch_axis():
    result = check(HfBertTokenizer, ["É  a", "ab"], vocab_file=VOCAB)
    assert result.input_ids.tolist() == [ids_of("[CLS] é a [SEP] a ##b [SEP]")]
    assert result.attention_mask.tolist() == [[1] * 7]
    assert result.token_type_ids.tolist() == [[0, 0, 0, 0, 1, 1, 1]]
    assert result.offsets.tolist() == [[0, 0], [0, 1], [3, 4], [0, 0], [0, 1], [1, 2], [0, 0]]


PIECES = {
    "vocab": json.dumps({"a": 0, "##b": 1, "é": 2}),
    "suffix_indicator": "##",
    "unknown_token": "?",
}


@pytest.mark.parametrize(
    ("row_splits", "splits"), [([], [0, 3, 3, 6]), ([0, 0, 2, 2, 3], [0, 0, 3, 3, 6])]
)
def test_wordpiece_tokenizer(row_splits, splits):
    result = check(WordpieceTokenizer, [" ab  é", "", "abx a\tb ?b"], row_splits, **PIECES)
    assert result.tokens.tolist() == ["a", "##b", "é", "?", "?", "?"]
    assert result.splits.tolist() == splits
    assert (result.begin.tolist(), result.end.tolist()) == (splits[:-1], splits[1:])


def test_wordpiece_counts_a_words_length_in_code_points():
    result = check(WordpieceTokenizer, ["éb ébb"], [], max_input_chars_per_word=2, **PIECES)
    assert result.tokens.tolist() == ["é", "##b", "?"]


@pytest.mark.parametrize(
    ("tokens", "attributes", "text"),
    [
        ("##b a ##b , hello ##.", {}, "ab, hello."),
        ("a ' b ( a $ b ， a 中 é", {}, "a'b (a $b，a 中 é"),
        ("a , ' b", {"clean_up_tokenization_spaces": 0}, "a , ' b"),
        ("[CLS] a [SEP]", {}, "[CLS] a [SEP]"),
        ("[CLS] ##b a [SEP] [PAD] [MASK] [UNK]", {"skip_special_tokens": 1}, "a [UNK]"),
        ("", {}, ""),
    ],
)
def test_decoder(tokens, attributes, text):
    result = check(BertTokenizerDecoder, [ids_of(tokens)], NO_SPANS, vocab_file=VOCAB, **attributes)
    assert result.tolist() == [text]


def test_decoder_spans_and_unknown_ids():
    ids, spans = [*ids_of("a ##b"), -1, 2**32 + 5], [[0, 2], [1, 4], [4, 4]]
    result = run(BertTokenizerDecoder, [ids, spans], {"vocab_file": VOCAB, "use_indices": 1})
    assert result.tolist() == ["ab", "[UNK] [UNK]", ""]


def test_kernels_agree_with_fallbacks_on_random_input():
    generator = np.random.default_rng(0)
    texts = random_texts([*TOKENS, " ", " ", "É", "\u0301", "\0", "\n", "\x0b", "B"], 120)
    check(WordpieceTokenizer, texts, [], **PIECES)
    for first, second in zip(texts[:20], texts[20:], strict=False):
        lower, accents, other, another = generator.integers(2, size=4).tolist()
        flags = {"do_lower_case": lower, "strip_accents": accents}
        check(
            BasicTokenizer, first, tokenize_punctuation=other, remove_control_chars=another, **flags
        )
        flags.update(do_basic_tokenize=other, max_length=int(generator.integers(-1, 12)))
        check(BertTokenizer, [first, second], vocab_file=VOCAB, **flags)
        ids = generator.integers(-1, len(TOKENS) + 1, 40)
        spans = np.sort(generator.integers(41, size=(5, 2)))
        flags = {"use_indices": lower, "skip_special_tokens": other}
        check(BertTokenizerDecoder, ids, spans, vocab_file=VOCAB, **flags)


BERT = {"vocab_file": VOCAB}
SPANNED = {"vocab_file": VOCAB, "use_indices": 1}


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "message"),
    [
        (BasicTokenizer, [["a", "b"]], {}, r"shape \[\] or \[1\]"),
        (BertTokenizer, [["a", "b", "c"]], BERT, "one text or a pair"),
        (BertTokenizer, [["a"]], {"vocab_file": "vocab.txt"}, "lacks the special token"),
        (BertTokenizer, [["a"]], {"vocab_file": VOCAB.encode("utf-16")}, "not valid UTF-8"),
        (BertTokenizer, [["a"]], {**BERT, "suffix_indicator": b"\xf0"}, "not valid UTF-8"),
        (HfBertTokenizer, [["a"]], BERT, "exactly one pair"),
        (WordpieceTokenizer, ["a", []], PIECES, "must have shape"),
        (WordpieceTokenizer, [["a"], [0, 2]], PIECES, "must end at"),
        (WordpieceTokenizer, [["a"], [0, 2, 1]], PIECES, "must be sorted"),
        (WordpieceTokenizer, [["a"], []], {**PIECES, "vocab": "[]"}, "JSON object"),
        (WordpieceTokenizer, [["a"], []], {**PIECES, "vocab": '{"a": 0'}, "JSON"),
        (BertTokenizerDecoder, [[[1], [2]], NO_SPANS], BERT, "ids must have shape"),
        (BertTokenizerDecoder, [[1], [0, 1]], SPANNED, "spans must have shape"),
        (BertTokenizerDecoder, [[1], [[0, 2]]], SPANNED, "must lie within"),
        (BertTokenizerDecoder, [[1], [[-1, 1]]], SPANNED, "must lie within"),
        (BertTokenizerDecoder, [[1], [[1, 0]]], SPANNED, "must lie within"),
    ],
)
def test_refusals(op, inputs, attributes, message, backend):
    with pytest.raises(Exception, match=message):
        run(op, inputs, attributes, backend=backend)
