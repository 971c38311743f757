"""SentencepieceTokenizer and SentencepieceDecoder give what sentencepiece gives."""

import base64
import collections
import functools
import io
import random

import numpy as np
import pytest
import sentencepiece
from sample_texts import AWKWARD, SCALE, random_texts, real_lines
from tokenizer_oracle import assert_rows_equal, rows_of

from ortx_core import testing
from ortx_plugin_text.sentencepiece_operators import SentencepieceDecoder, SentencepieceTokenizer
from ortx_plugin_text.tokenizer_operators import Detokenizer, Tokenizer

BEST = [0, 0.0, False, False, False]
NOT_UTF8 = [b"a\xff b", b"\xe2\x96", b"\xc3 \xa9", b"\xed\xa0\x80 \xf4\x90\x80\x80", b"<s\xff>"]
TRAINING = [
    {},
    {"byte_fallback": True, "normalization_rule_name": "identity"},
    {"remove_extra_whitespaces": False, "allow_whitespace_only_pieces": True},
    {"add_dummy_prefix": False, "normalization_rule_name": "nmt_nfkc_cf"},
    {"user_defined_symbols": ["<m>", "ab", "ﬁ", "▁the", "\n"], "control_symbols": ["[X]", "д"]},
    {"user_defined_symbols": ["b c", "e▁"], "normalization_rule_name": "nfkc", "unk_surface": "?"},
    {"split_by_whitespace": False},
    {"treat_whitespace_as_suffix": True},
]


@functools.cache
def trained(kind="unigram", variant=0):
    options = TRAINING[variant]
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(random_texts(random.Random(1), 600)),
        model_writer=written,
        model_type=kind,
        vocab_size=200 + 256 * options.get("byte_fallback", False),
        hard_vocab_limit=False,
        character_coverage=0.98,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return written.getvalue()


def assert_same_as_sentencepiece(model, texts):
    reference = sentencepiece.SentencePieceProcessor(model_proto=model)
    data = [text if isinstance(text, bytes) else text.encode() for text in texts]
    expected = reference.encode(data, return_type="offset_mapping")
    ids = reference.encode(data)
    starts = [[begin for begin, _ in row["offsets"]] for row in expected]
    inputs = [[""], *BEST]
    for outputs in (2, 3):
        session = testing.session(
            SentencepieceTokenizer, inputs, {"model": model}, backend="native", outputs=outputs
        )
        # Only an array of the dtype "S" brings ONNX Runtime bytes that are not UTF-8.
        fed = np.array(texts, "S32" if isinstance(texts[0], bytes) else object)
        feeds = testing.feeds(SentencepieceTokenizer, inputs) | {"input0": fed}
        for _ in range(2):
            values, splits, *rest = session.run(None, feeds)
            assert_rows_equal(rows_of(values, splits), ids, data, "ids")
            if rest:
                assert_rows_equal(rows_of(rest[0], splits), starts, data, "starts")

    seeded = random.Random(0)
    ids += [seeded.choices(range(min(len(reference), 300)), k=5) for _ in range(300)]
    flat = [np.array([each for row in ids for each in row]), np.cumsum([0, *map(len, ids)])]
    attributes = {"tokenizer": model, "format": "sentencepiece"}
    decoded = testing.run(Detokenizer, flat, attributes, backend="native")
    assert_rows_equal(decoded, reference.decode(ids), ids, "the text")


@pytest.mark.parametrize(
    "source",
    [
        ("google-t5/t5-small", "spiece.model"),
        ("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model"),
        ("bpemb-en.model",),
    ],
    ids=lambda source: source[0],
)
def test_real_model(source, hub_file, extra_tokenizer):
    path = (hub_file if len(source) == 2 else extra_tokenizer)(*source)
    lines = real_lines("multilingual", 16_000 * SCALE)
    lines += real_lines("english", 2000 * SCALE) + real_lines("code", 2000 * SCALE)
    # In a long text the running score restarts, and near-ties become common.
    documents = [" ".join(lines[-3000:]), "\n".join(lines[:1500]), "^" * 50_000]
    texts = AWKWARD + random_texts(random.Random(0), 1000 * SCALE) + lines + documents
    assert_same_as_sentencepiece(path.read_bytes(), texts)


@pytest.mark.parametrize("variant", range(len(TRAINING)))
@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_trained_model(kind, variant):
    texts = AWKWARD + random_texts(random.Random(variant), 1000 * SCALE, longest=30)
    assert_same_as_sentencepiece(trained(kind, variant), [*texts, " ".join(texts)])
    assert_same_as_sentencepiece(trained(kind, variant), NOT_UTF8)


@pytest.mark.parametrize("kind", ["word", "char"])
def test_word_and_character_models(kind):
    assert_same_as_sentencepiece(trained(kind), AWKWARD + random_texts(random.Random(0), 500))


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_unused_pieces(kind):
    model, pieces, start = trained(kind), [], 0
    while model[start] == 0x0A:
        size = model[start + 1]
        piece = model[start + 2 : start + 2 + size] + b"\x18\x05" * (len(pieces) % 5 == 4)
        pieces.append(bytes([0x0A, len(piece)]) + piece)
        start += 2 + size
    texts = random_texts(random.Random(0), 1000)
    assert_same_as_sentencepiece(b"".join(pieces) + model[start:], texts)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("fairseq", [None, False, True])
def test_ends_reversal_and_fairseq(reverse, fairseq):
    texts = np.array([["the ab é", ""], ["𝕏 c", " d "]], object)
    model = base64.encodebytes(trained())
    result = testing.check(
        SentencepieceTokenizer, texts, 1, 9.0, True, True, reverse, fairseq, model=model
    )
    reference = sentencepiece.SentencePieceProcessor(model_proto=trained())
    ids = [1, *reference.encode("the ab é"), 2]
    if fairseq and not reverse:
        ids = [0, *(each + 1 for each in ids[1:-1]), 2]
    assert rows_of(result.ids, result.row_splits)[0] == ids[:: -1 if reverse else 1]
    assert result.starts[0] == (9 if reverse else 0)
    if not reverse:
        assert testing.check(SentencepieceDecoder, [ids], fairseq, model=model) == ["the ab é"]


@pytest.mark.parametrize(
    ("kind", "nbest_size", "alpha"),
    [("unigram", -1, 0.3), ("unigram", 4, 0.1), ("unigram", 64, 0.5), ("bpe", -1, 0.3)],
)
def test_sampling_has_the_distribution_of_sentencepiece(kind, nbest_size, alpha):
    texts, attributes = ["thething ab𝕏 the"] * 20_000, {"model": trained(kind)}
    inputs = [texts, nbest_size, alpha, False, False, False]
    result = testing.run(SentencepieceTokenizer, inputs, attributes, backend="native")
    reference = sentencepiece.SentencePieceProcessor(model_proto=trained(kind))
    drawn = reference.encode(texts, enable_sampling=True, nbest_size=nbest_size, alpha=alpha)
    actual = collections.Counter(map(tuple, rows_of(result.ids, result.row_splits)))
    expected = collections.Counter(map(tuple, drawn))
    assert len(expected) > 2
    for row in actual | expected:
        assert abs(actual[row] - expected[row]) <= 6 * (actual[row] + expected[row]) ** 0.5


@pytest.mark.parametrize("options", [{}, {"truncation_side": "left"}, {"add_special_tokens": 0}])
def test_tokenizer_operator_takes_a_model(options):
    texts = random_texts(random.Random(0), 200)
    attributes = {"tokenizer": trained(), "format": "sentencepiece", "add_eos": True, **options}
    result = testing.check(Tokenizer, texts, texts[::-1], max_length=15, **attributes)
    assert result.input_ids.shape == (200, 15)

    result = testing.check(Tokenizer, texts, ragged=True, **attributes | {"add_eos": False})
    reference = sentencepiece.SentencePieceProcessor(model_proto=trained())
    expected = reference.encode(texts, return_type="offset_mapping")
    assert result.offsets.tolist() == [list(each) for row in expected for each in row["offsets"]]


@pytest.mark.parametrize(
    "model", [b"", b"spiece.model", trained()[:-1], trained()[:500], b"AAAA"], ids=len
)
def test_damaged_model_is_refused(model, backend):
    with pytest.raises(Exception, match="SentencePiece model is not valid"):
        testing.run(SentencepieceTokenizer, [["a"], *BEST], {"model": model}, backend=backend)


@pytest.mark.parametrize(
    ("nbest_size", "alpha", "message"),
    [(513, 0.1, "limit is 512"), (-1, np.nan, "finite"), (2, -1.0, "0 or more")],
)
def test_bad_sampling_is_refused(nbest_size, alpha, message, backend):
    inputs = [["a"], nbest_size, alpha, False, False, False]
    with pytest.raises(Exception, match=message):
        testing.run(SentencepieceTokenizer, inputs, {"model": trained()}, backend=backend)


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([5, 10_000], "outside the vocabulary"),
        ([2**32 + 5], "outside the vocabulary"),
        ([-(2**63)], "outside the vocabulary"),
        ([[5], [6]], "must have the shape"),
        (5, "must have the shape"),
    ],
)
def test_bad_ids_are_refused(ids, message, backend):
    with pytest.raises(Exception, match=message):
        testing.run(SentencepieceDecoder, [ids, True], {"model": trained()}, backend=backend)


def test_a_character_map_that_multiplies_the_text_is_refused(backend, tmp_path):
    rules, written = tmp_path / "rules.tsv", io.BytesIO()
    rules.write_text("71\t" + " ".join(["61"] * 1000) + "\n")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a b"]),
        model_writer=written,
        model_type="char",
        normalization_rule_tsv=str(rules),
        minloglevel=2,
    )
    model = {"model": written.getvalue()}
    assert len(testing.run(SentencepieceTokenizer, [["q"], *BEST], model, backend=backend)[0]) > 999
    with pytest.raises(Exception, match="makes a text over 128 times as long"):
        testing.run(SentencepieceTokenizer, [["q" * 300], *BEST], model, backend=backend)
