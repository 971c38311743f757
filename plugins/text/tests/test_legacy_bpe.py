import json

import numpy as np
import pytest
from legacy_samples import AWKWARD, random_texts, real_lines, unpadded
from tokenizers import Tokenizer

from ortx_core.testing import check, run
from ortx_plugin_text.legacy import (
    BpeDecoder,
    ClipTokenizer,
    Gpt2Tokenizer,
    RobertaTokenizer,
    SpmTokenizer,
)

TOKENS = ["a", "b", "ab", "Ġ", "Ġa", "#", "##", "ba", "▁", "▁a", "a</w>", "b</w>", "ab</w>"]
TINY = {
    "vocab": json.dumps({token: number for number, token in enumerate(TOKENS)}),
    "merges": "# #\na b\nĠ a\n▁ a\na b</w>",
}
UNK, BOS, EOS, PAD = range(len(TOKENS), len(TOKENS) + 4)
BYTES = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_DECODER = "\n".join(
    [f"{byte}\t{byte}" for byte in BYTES]
    + [f"{256 + i}\t{byte}" for i, byte in enumerate(b for b in range(256) if b not in BYTES)]
)


def converted(path):
    """The attributes that onnxruntime-extensions' converter writes."""
    model = json.loads(path.read_bytes())["model"]
    return {"vocab": json.dumps(model["vocab"]), "merges": "\n".join(model["merges"])}


@pytest.fixture
def real_file(hub_file, extra_tokenizer):
    return lambda name: hub_file(name, "tokenizer.json") if "/" in name else extra_tokenizer(name)


@pytest.mark.parametrize(
    ("op", "name", "head", "pad_id"),
    [
        (Gpt2Tokenizer, "openai-community/gpt2", [], 0),
        (RobertaTokenizer, "FacebookAI/roberta-base", [], 1),
        (ClipTokenizer, "clip.tokenizer.json", [], 49407),
        (SpmTokenizer, "phi-3.tokenizer.json", [1], 0),
    ],
)
def test_real_vocabularies_give_hugging_faces_ids(op, name, head, pad_id, backend, real_file, need):
    texts = [*AWKWARD, *real_lines(need)]
    expected = Tokenizer.from_file(str(real_file(name))).encode_batch(texts)
    ids, mask, offsets = run(op, [texts], converted(real_file(name)), backend=backend)
    assert unpadded(ids, mask) == [head + each.ids for each in expected]
    assert (ids[mask == 0] == pad_id).all()
    assert not offsets[mask == 0].any()
    for text, row, each in zip(texts, unpadded(offsets, mask), expected, strict=True):
        covered = [text[begin:end] for begin, end in row[len(head) :]]
        assert covered == [text[begin:end].lstrip(" ") for begin, end in each.offsets]


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "ids"),
    [
        (Gpt2Tokenizer, [["ab a", "b"]], {}, [[2, 4], [1, 0]]),
        (Gpt2Tokenizer, ["ab", True], {}, [2]),
        (Gpt2Tokenizer, [[[""], [""]]], {}, [[[]], [[]]]),
        (Gpt2Tokenizer, ["ba##"], {}, [1, 0, 6]),
        (Gpt2Tokenizer, ["z<|endoftext|>"], {}, [UNK, UNK]),
        (Gpt2Tokenizer, ["a"], {"model_name": "Other"}, [UNK, 0, UNK]),
        (Gpt2Tokenizer, ["A B"], {"model_name": "CLIP"}, [UNK, 10, 11, UNK]),
        (Gpt2Tokenizer, ["a=b=a"], {"added_token": "a=b=70\r\n\na==5\n=9"}, [70, UNK, 0]),
        (Gpt2Tokenizer, ["z"], {"added_token": f"x={UNK}"}, [UNK + 1]),
        (RobertaTokenizer, [["a<s>", ""]], {}, [[BOS, 0, BOS, EOS], [BOS, EOS, PAD, PAD]]),
        (RobertaTokenizer, ["a", False], {}, [0]),
        (RobertaTokenizer, ["a"], {"model_name": "CodeGen"}, [0]),
        (RobertaTokenizer, ["a"], {"padding_length": 4}, [BOS, 0, EOS, PAD]),
        (RobertaTokenizer, [["a a a", "b"]], {"padding_length": 3}, [[BOS, 0, EOS], [BOS, 1, EOS]]),
        (RobertaTokenizer, ["a"], {"padding_length": 1}, [EOS]),
        (ClipTokenizer, ["AB\na\tb"], {}, [BOS, 12, 10, 11, UNK]),
        (
            SpmTokenizer,
            [["a<s>a", ""]],
            {"model_name": "Llama"},
            [[BOS, 9, BOS, 9], [BOS, 0, 0, 0]],
        ),
    ],
)
def test_ids(op, inputs, attributes, ids):
    assert check(op, *inputs, **TINY, **attributes).input_ids.tolist() == ids


def test_offsets_count_code_points_in_each_row():
    result = check(RobertaTokenizer, ["é<s> a", "b"], **TINY)
    assert result.offsets.tolist() == [
        [[0, 0], [0, 1], [0, 1], [1, 4], [5, 6], [0, 0]],
        [[0, 0], [0, 1], [0, 0], [0, 0], [0, 0], [0, 0]],
    ]


@pytest.mark.parametrize(
    "merges", ["\ufeff#version: 0.2\r\n# #\r\n\r\na b\r\n", "# #\r\n \na b\n\n", "# #\na b\r"]
)
def test_merges_as_people_save_them(merges):
    result = check(Gpt2Tokenizer, "ab##", vocab=TINY["vocab"], merges=merges)
    assert result.input_ids.tolist() == [2, 6]


def test_merges_of_line_breaks():
    vocab = json.dumps({"▁": 0, "\r": 1, "\n": 2, "▁\r": 3, "\n\n": 4})
    result = check(SpmTokenizer, "\r\n\n", False, vocab=vocab, merges="▁ \r\n<0x0A> <0x0A>\n")
    assert result.input_ids.tolist() == [3, 4]


@pytest.mark.parametrize("op", [Gpt2Tokenizer, RobertaTokenizer, ClipTokenizer, SpmTokenizer])
@pytest.mark.parametrize("padding_length", [-1, 5])
def test_kernels_agree_with_fallbacks_on_random_text(op, padding_length):
    texts = random_texts([*"aabb  #Aé▁\n\0", "<s>", "<|endoftext|>", "x", " y"])
    check(op, texts, **TINY, added_token="x=40\nxx=41\n y=1", padding_length=padding_length)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"merges": "a z"}, "needs the token 'z'"),
        ({"merges": "b b"}, "needs the token 'bb'"),
        ({"merges": "a b a"}, "two tokens"),
        ({"vocab": '{"a": -1}'}, "a whole number"),
        ({"vocab": '{"a": "1"}'}, "a whole number"),
        ({"vocab": '{"a": 4294967296}'}, "ids must be below"),
        ({"vocab": TINY["vocab"][:-1]}, "JSON"),
        ({"added_token": "x"}, "token=id"),
        ({"added_token": "x=-1"}, "a number below"),
        ({"padding_length": 0}, "-1 or positive"),
        ({"padding_length": 2**62}, "limit"),
    ],
)
def test_tokenizer_refusals(attributes, message, backend):
    with pytest.raises(Exception, match=message):
        run(Gpt2Tokenizer, [["a"]], {**TINY, **attributes}, backend=backend)


@pytest.mark.parametrize(
    ("name", "byte_decoder", "start"),
    [("openai-community/gpt2", BYTE_DECODER, ""), ("phi-3.tokenizer.json", "9601\t32", " ")],
    ids=["bytes", "pieces"],
)
def test_decoder_restores_real_text(name, byte_decoder, start, real_file, need):
    reference = Tokenizer.from_file(str(real_file(name)))
    tokens = [reference.id_to_token(number) for number in range(reference.get_vocab_size())]
    texts = [*AWKWARD[1:], *real_lines(need, 50)]
    reference.enable_padding(pad_id=len(tokens))
    ids = [each.ids for each in reference.encode_batch(texts)]
    attributes = {"id_vocab": "\n".join(tokens), "byte_decoder": byte_decoder}
    decoded = check(BpeDecoder, ids, skip_special_tokens=1, **attributes)
    assert decoded.tolist() == [start + text for text in texts]


DECODER = {
    "id_vocab": "a\nĠ\n<e>\n\nÃ\n©\n中",
    "byte_decoder": BYTE_DECODER,
    "added_tokens": "9\t<x\tĠ>\n1\t_",
    "all_special_ids": "2\n9",
}


@pytest.mark.parametrize(
    ("ids", "attributes", "texts"),
    [
        ([0, 1, 3, 4, 5, 6, 9], {}, ["a_é中<x\tĠ>"]),
        ([[0, 4], [5, 0]], {}, ["a\ufffd", "\ufffda"]),
        ([[[0]], [[2]]], {}, [["a"], ["<e>"]]),
        ([7, -1, 2**32], {"unk_token": "?"}, ["???"]),
        ([2, 0, 7, 9], {"skip_special_tokens": 1, "whitespace_token": 1}, ["a"]),
        ([2, 0, 0, 2, 2], {"whitespace_token": 1}, ["<e> aa <e> <e>"]),
        (np.zeros((2, 0), np.int64), {}, ["", ""]),
        ([], {}, [""]),
    ],
)
def test_decoder(ids, attributes, texts):
    assert check(BpeDecoder, ids, **DECODER, **attributes).tolist() == texts


def test_decoder_replaces_broken_characters_as_python_does():
    rows = np.random.default_rng(0).choice([0x41, 0x80, 0xA0, 0xC3, 0xE0, 0xED, 0xF0], (500, 6))
    tokens = "\r\n".join(f"<0x{byte:02X}>" for byte in range(256))
    decoded = check(BpeDecoder, rows, id_vocab=tokens, byte_decoder="9601\t32")
    assert decoded.tolist() == [bytes(row).decode(errors="replace") for row in rows.tolist()]


@pytest.mark.parametrize(
    ("ids", "attributes", "message"),
    [
        (0, {}, "must have shape"),
        (np.zeros((2**40, 0), np.int64), {}, "limit"),
        ([0], {"byte_decoder": "97 97"}, "a tab"),
        ([0], {"byte_decoder": "97\t256"}, "a number below 256"),
        ([0], {"all_special_ids": "x"}, "a number below"),
    ],
)
def test_decoder_refusals(ids, attributes, message, backend):
    with pytest.raises(Exception, match=message):
        run(BpeDecoder, [ids], {**DECODER, **attributes}, backend=backend)
