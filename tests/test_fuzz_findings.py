"""What the fuzzers and sanitizers found, each with others of its kind."""

import json

import numpy as np
import pytest
import tokenizers

from ortx_core.testing import check, run
from ortx_plugin_text.tokenizer_operators import Detokenizer, Tokenizer

QUADRUPLE = {"type": "Replace", "pattern": {"String": "é"}, "content": "éééé"}
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}


def tokenizer(**components):
    model = {"type": "WordLevel", "vocab": {"é": 0}, "unk_token": "é"}
    return {"tokenizer": json.dumps({"model": model, **components})}


def chain(key, *steps):
    return {"type": "Sequence", key: steps}


@pytest.mark.parametrize("shape", [(0, 3), (2, 0, 3), (2, 0)])
def test_decoding_no_ids(shape):
    texts = check(Detokenizer, np.zeros(shape, np.int64), **tokenizer())
    assert texts.tolist() == np.full(shape[:-1], "").tolist()


@pytest.mark.parametrize(
    "components",
    [
        {"normalizer": chain("normalizers", *[QUADRUPLE] * 30)},
        {"normalizer": chain("normalizers", *[BYTE_LEVEL] * 60)},
        {"normalizer": QUADRUPLE | {"content": "é" * 100_000}},
        {"pre_tokenizer": chain("pretokenizers", *[BYTE_LEVEL] * 60)},
        {"decoder": chain("decoders", *[QUADRUPLE] * 30)},
        {"decoder": chain("decoders", {"type": "Fuse"}, *[QUADRUPLE] * 30)},
        {"decoder": chain("decoders", {"type": "Fuse"}, QUADRUPLE | {"content": "é" * 100_000})},
        {"decoder": chain("decoders", *[{"type": "BPEDecoder", "suffix": ""}] * 60)},
    ],
)
def test_a_tokenizer_that_multiplies_its_text_is_refused(components, backend):
    op, fed = (Detokenizer, [[0] * 2000]) if "decoder" in components else (Tokenizer, ["é" * 2000])
    with pytest.raises(Exception, match="makes a text over 128 times as long"):
        run(op, [fed], tokenizer(**components), backend=backend)


def test_added_tokens_are_numbered_after_a_repeated_unigram_piece(backend):
    pieces = [("?", 0.0), ("a", -1.0), ("a", -2.0), ("b", -1.0)]
    reference = tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, 0))
    reference.add_tokens(["<s>"])
    file, ids = {"tokenizer": reference.to_str()}, reference.encode("ab<s>").ids
    assert run(Tokenizer, [["ab<s>"]], file, backend=backend).input_ids.tolist() == [ids]
    assert run(Detokenizer, [[ids]], file, backend=backend).tolist() == [reference.decode(ids)]


def test_of_a_repeated_key_the_last_counts(backend):
    model = '{"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0, "a": 1, "A": 2, "a": 3}}'
    content = f'{{"normalizer": null, "model": {model}, "normalizer": {{"type": "Lowercase"}}}}'
    reference, file = tokenizers.Tokenizer.from_str(content), {"tokenizer": content}
    ids = run(Tokenizer, [["A"]], file, backend=backend).input_ids
    assert ids.tolist() == [reference.encode("A").ids]
    texts = run(Detokenizer, [[[1, 2, 3]]], file, backend=backend)
    assert texts.tolist() == [reference.decode([1, 2, 3])]


def test_two_tokens_may_share_an_id_among_unused_ones(backend):
    model = {"type": "BPE", "vocab": {"a": 1, "b": 1, "c": 2, "ac": 9}, "merges": ["a c"]}
    content = json.dumps({"model": model, "pre_tokenizer": BYTE_LEVEL})
    expected = [tokenizers.Tokenizer.from_str(content).encode(text).ids for text in ("ac", "bc")]
    rows = run(Tokenizer, [["ac", "bc"]], {"tokenizer": content}, backend=backend).input_ids
    assert rows.tolist() == expected
