import json

import pytest
from legacy_samples import AWKWARD, real_lines, unpadded
from tokenizers import Tokenizer, models, normalizers, processors

from ortx_core.testing import check, run
from ortx_plugin_text.legacy import HfJsonTokenizer

A, BOS, EOS, PAD = range(1, 5)
NAMES = {"bos_token": "<s>", "eos_token": {"content": "</s>"}, "pad_token": "<pad>"}


def tiny_file(model):
    tokenizer = Tokenizer(model)
    tokenizer.add_special_tokens(["<s>", "</s>", "<pad>"])
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", BOS), ("</s>", EOS)]
    )
    tokenizer.enable_truncation(2)
    return tokenizer.to_str()


BPE = tiny_file(models.BPE({"?": 0, "a": A}, []))
LLAMA = tiny_file(models.BPE({"?": 0, "a": A}, [], byte_fallback=True))
UNIGRAM = tiny_file(models.Unigram([("?", 0.0), ("a", -1.0)], 0))


@pytest.mark.parametrize(
    "repository",
    [
        "openai-community/gpt2",
        "openai/whisper-tiny",
        "google-t5/t5-small",
        "google-bert/bert-base-cased",
    ],
)
def test_real_files_give_hugging_faces_ids(repository, backend, hub_file, need):
    path, texts = hub_file(repository, "tokenizer.json"), [*AWKWARD, *real_lines(need, 50)]
    config = hub_file(repository, "tokenizer_config.json").read_bytes()
    attributes = {"tokenizer_vocab": path.read_bytes(), "tokenizer_config": config}
    ids, mask, offsets = run(HfJsonTokenizer, [texts], attributes, backend=backend)
    expected = Tokenizer.from_file(str(path)).encode_batch(texts)
    assert unpadded(ids, mask) == [each.ids for each in expected]
    for text, row, each in zip(texts, unpadded(offsets, mask), expected, strict=True):
        assert [text[a:b] for a, b in row] == [text[a:b].lstrip(" ") for a, b in each.offsets]


@pytest.mark.parametrize(
    ("file", "config", "ids"),
    [
        (BPE, {}, [[BOS, A, EOS], [BOS, EOS, PAD]]),
        (BPE, {"add_bos_token": False, "pad_token": "</s>"}, [[BOS, A, EOS], [BOS, EOS, 0]]),
        (BPE, {"add_bos_token": True, "pad_token": "a"}, [[BOS, A], [BOS, 0]]),
        (BPE, {"add_eos_token": True, "pad_token": None}, [[A, EOS], [EOS, 0]]),
        (LLAMA, {}, [[BOS, A], [BOS, PAD]]),
        (LLAMA, {"add_bos_token": True, "add_eos_token": True}, [[BOS, A], [BOS, PAD]]),
        (UNIGRAM, {"add_bos_token": True}, [[BOS, A, EOS], [BOS, EOS, PAD]]),
    ],
    ids=range(7),
)
def test_special_tokens_follow_the_config(file, config, ids):
    attributes = {"tokenizer_vocab": file, "tokenizer_config": json.dumps({**NAMES, **config})}
    assert check(HfJsonTokenizer, ["a", ""], **attributes).input_ids.tolist() == ids


def test_character_maps_see_hugging_faces_grapheme_clusters(hub_file):
    file = hub_file("google-t5/t5-small", "tokenizer.json").read_bytes()
    # Whatever shares a short cluster with "ª" is dropped when that is mapped to "a".
    texts = ["".join(f"ª{chr(c)} " for c in range(at, at + 256)) for at in range(0, 0xD800, 256)]
    expected = Tokenizer.from_buffer(file).encode_batch(texts)
    ids, mask, _ = run(HfJsonTokenizer, [texts], {"tokenizer_vocab": file}, backend="native")
    assert unpadded(ids, mask) == [each.ids for each in expected]


def test_only_unigram_drops_the_batch_axis_of_one_text():
    assert check(HfJsonTokenizer, ["a"], tokenizer_vocab=UNIGRAM).input_ids.shape == (3,)
    assert check(HfJsonTokenizer, ["a"], tokenizer_vocab=BPE).input_ids.shape == (1, 3)


@pytest.mark.parametrize(
    ("config", "message"),
    [('{"add_bos_token": true}', "has no bos_token"), ("[]", "JSON object"), ("{", "JSON")],
)
def test_refusals(config, message, backend):
    attributes = {"tokenizer_vocab": BPE, "tokenizer_config": config}
    with pytest.raises(Exception, match=message):
        run(HfJsonTokenizer, [["a"]], attributes, backend=backend)


def test_llama_gets_no_end_token_from_any_post_processor():
    tokenizer = Tokenizer.from_str(LLAMA)
    tokenizer.post_processor = processors.BertProcessing(("</s>", EOS), ("<s>", BOS))
    files = {"tokenizer_vocab": tokenizer.to_str(), "tokenizer_config": json.dumps(NAMES)}
    assert check(HfJsonTokenizer, ["a"], **files).input_ids.tolist() == [[BOS, A]]


def test_an_added_token_that_normalises_to_nothing_is_refused(backend):
    tokenizer = Tokenizer.from_str(BPE)
    tokenizer.add_tokens(["x"])
    tokenizer.normalizer = normalizers.Replace("x", "")
    with pytest.raises(Exception, match="leaves nothing of the added token"):
        run(HfJsonTokenizer, [["é"]], {"tokenizer_vocab": tokenizer.to_str()}, backend=backend)
