"""The attributes of Tokenizer and Detokenizer, and what they refuse, on both backends."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tokenizers
from generated_tokenizers import small_bert, small_byte_level
from sample_texts import random_texts
from tokenizer_oracle import assert_decodes_like, assert_encodes_like, rows_of

from ortx_core import testing
from ortx_plugin_text.tokenizer_operators import Detokenizer, Tokenizer

TEXTS = ["the cab bade", "", "É [SEP] abing 日本", "a b c d e a b c d e"]
PAIRS = ["ab", "the the the the", "", "e d c b a e d"]


def edited(**components):
    return json.dumps(json.loads(small_bert()) | components)


def with_added(token):
    tokenizer = tokenizers.Tokenizer.from_str(small_bert())
    tokenizer.add_tokens([token])
    return tokenizer.to_str()


def with_normalizer(**normalizer):
    return json.dumps(json.loads(small_bert()) | {"normalizer": normalizer})


def with_model(**fields):
    description = json.loads(small_byte_level())
    description["model"] |= fields
    return json.dumps(description)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("options", "padding"),
    [
        ({}, {}),
        ({"pad_to_multiple_of": 16}, {"pad_to_multiple_of": 16}),
        ({"max_length": 40, "padding": "max_length"}, {"length": 40}),
    ],
)
def test_padding(side, options, padding):
    reference = tokenizers.Tokenizer.from_str(small_bert())
    reference.enable_padding(direction=side, pad_id=7, **padding)
    expected = reference.encode_batch(list(zip(TEXTS, PAIRS, strict=True)))
    result = testing.check(
        Tokenizer, TEXTS, PAIRS, tokenizer=small_bert(), padding_side=side, pad_id=7, **options
    )
    for array, field in zip(result, ["ids", "attention_mask", "type_ids", "offsets"], strict=False):
        np.testing.assert_array_equal(array, [getattr(each, field) for each in expected])


@pytest.mark.parametrize("strategy", ["longest_first", "only_first", "only_second"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_truncation_of_pairs_of_every_length(strategy, side, backend):
    reference = tokenizers.Tokenizer.from_str(small_bert())
    for max_length in (8, 9):
        reference.enable_truncation(max_length, strategy=strategy, direction=side)
        first = range(5 if strategy == "only_second" else 9)
        second = range(5 if strategy == "only_first" else 9)
        words = "abcdeabcd"
        texts = [" ".join(words[:n]) for n in first for _ in second]
        pairs = [" ".join(words[:n]) for _ in first for n in second]
        options = {"max_length": max_length, "truncation": strategy, "truncation_side": side}
        assert_encodes_like(reference, small_bert(), texts, pairs, backend, **options)


def test_long_text_is_cut_like_a_short_one():
    reference = tokenizers.Tokenizer.from_str(small_bert())
    reference.enable_truncation(100)
    texts = [" ".join(random_texts(random.Random(seed), 300)) for seed in range(5)]
    assert_encodes_like(reference, small_bert(), texts, max_length=100)


def test_padding_and_truncation_in_the_file_do_not_apply():
    stored = tokenizers.Tokenizer.from_str(small_bert())
    expected = stored.encode(TEXTS[3]).ids
    stored.enable_truncation(4)
    stored.enable_padding(length=99)
    result = testing.check(
        Tokenizer, TEXTS[3:], tokenizer=b"\xef\xbb\xbf" + stored.to_str().encode()
    )
    assert result.input_ids.tolist() == [expected]


@pytest.mark.parametrize("shape", [(), (0,), (2, 0), (2, 1, 3)])
def test_any_shape_of_text(shape):
    texts = np.full(shape, "a b", object)
    ids = testing.check(Tokenizer, texts, tokenizer=small_bert()).input_ids
    assert ids.shape == (*shape, 4 if texts.size else 0)
    np.testing.assert_array_equal(testing.check(Detokenizer, ids, tokenizer=small_bert()), texts)


def test_broken_characters_decode_like_tokenizers():
    reference = tokenizers.Tokenizer.from_str(small_byte_level())
    seeded = random.Random(0)
    spelt = "a" + "".join(map(chr, b"\xa1\xbf\xc0\xc2\xe0\xe1\xed\xf0\xf1\xf4\xf5")) + "ĢĲŁ"
    ids = [reference.token_to_id(each) for each in spelt]
    rows = [seeded.choices(ids, k=seeded.randrange(7)) for _ in range(5000)]
    assert_decodes_like(reference, small_byte_level(), rows)


def test_exactly_the_texts_that_are_not_utf8_are_refused():
    session = testing.session(Tokenizer, [[""]], {"tokenizer": small_bert()}, backend="native")
    seeded = random.Random(0)
    parts = [bytes([byte]) for byte in b" \x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5"]
    parts += [each.encode() for each in "é\u0800\ud7ff\U00010000\U0010ffff"] * 3
    for _ in range(3000):
        data = b"a" * seeded.randrange(18) + b"".join(seeded.choices(parts, k=seeded.randrange(5)))
        feeds = {"input0": np.array([data], "S64")}
        if data.decode(errors="ignore").encode() == data:
            session.run(None, feeds)
        else:
            with pytest.raises(Exception, match="not valid UTF-8"):
                session.run(None, feeds)


def test_threads_share_a_cache_that_fills_up():
    """With one token for each byte, these words fill the cache several times."""
    content = with_model(merges=[])
    reference = tokenizers.Tokenizer.from_str(content)
    by_byte = np.array([reference.encode(chr(byte)).ids[0] for byte in range(128)])
    attributes, outputs = {"tokenizer": content, "ragged": True}, 1
    session = testing.session(Tokenizer, [[""]], attributes, backend="native", outputs=outputs)

    def run(seed):
        data = np.random.default_rng(seed // 2).integers(97, 123, (200, 25 * 40), np.uint8)
        data[:, ::40] = ord(" ")
        (ids,) = session.run(
            None, {"input0": data.view("S1000").ravel().astype(str).astype(object)}
        )
        np.testing.assert_array_equal(ids, by_byte[data.ravel()])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(80)))


@pytest.mark.parametrize("content", [small_bert(), small_byte_level()], ids=["wordpiece", "bpe"])
def test_very_long_words(content):
    words = [
        "".join(random.Random(0).choices("abthe", k=size)) for size in (63, 64, 65, 66, 50_000)
    ]
    assert_encodes_like(tokenizers.Tokenizer.from_str(content), content, [*words, "a" * 9999])


def test_special_tokens_as_plain_text():
    separator = tokenizers.Tokenizer.from_str(small_bert()).token_to_id("[SEP]")
    for split, count in ((False, 2), (True, 1)):
        result = testing.check(
            Tokenizer,
            ["a [SEP] b"],
            tokenizer=small_bert(),
            split_special_tokens=split,
            ragged=True,
        )
        assert rows_of(result.input_ids, result.row_splits)[0].count(separator) == count


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"tokenizer": "tokenizer.json"}, "not valid"),
        ({"tokenizer": small_bert()[:-1]}, "not valid"),
        ({"tokenizer": "{}"}, "[Mm]odel"),
        ({"tokenizer": with_model(dropout=0.1)}, "dropout"),
        ({"tokenizer": with_model(merges=["a zzz"])}, "zzz"),
        ({"tokenizer": with_added("\u200b")}, "leaves nothing of the added token"),
        ({"tokenizer": with_normalizer(type="Prepend", prepend="")}, "Prepend of the empty string"),
        ({"format": "tiktoken"}, "format must be one of"),
        ({"padding_side": "up"}, "padding_side must be one of right, left"),
        ({"padding": "max_length"}, "needs max_length"),
        ({"max_length": 0}, "max_length must be from 1"),
        ({"max_length": 2}, "at least 3"),
        ({"max_length": 5, "truncation": "only_first"}, "[Tt]runcat"),
        ({"pad_to_multiple_of": 2**31 - 1}, "GiB|limit"),
        ({"add_bos": True}, "need a SentencePiece model"),
    ],
)
def test_bad_attributes_are_refused(attributes, message, backend):
    with pytest.raises(Exception, match=message):
        testing.run(
            Tokenizer, [TEXTS, PAIRS], {"tokenizer": small_bert()} | attributes, backend=backend
        )


@pytest.mark.parametrize(
    "role", ["normalizer", "pre_tokenizer", "post_processor", "decoder", "model"]
)
def test_unknown_component_is_refused_by_name(role):
    content = edited(**{role: {"type": "Futuristic", "vocab": {}}})
    with pytest.raises(Exception, match="'Futuristic'"):
        testing.session(Tokenizer, [TEXTS], {"tokenizer": content}, backend="native")


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        (Tokenizer, [TEXTS, PAIRS[1:]], "same shape"),
        (Detokenizer, [[[5, -100]]], "-100"),
        (Detokenizer, [[[2**32 + 5]]], "ids must be from 0"),
        (Detokenizer, [5], "must have the shape"),
        (Detokenizer, [[5, 6], [0, 3]], "splits"),
    ],
)
def test_bad_inputs_are_refused(op, inputs, message, backend):
    with pytest.raises(Exception, match=message):
        testing.run(op, inputs, {"tokenizer": small_bert()}, backend=backend)
