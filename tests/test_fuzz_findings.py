"""What the fuzzers and sanitizers found, each with others of its kind."""

import json

import numpy as np
import pytest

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
