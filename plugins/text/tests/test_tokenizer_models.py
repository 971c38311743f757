"""tokenizer_model and detokenizer_model, and the sources that they take."""

import json
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
import sentencepiece
import tokenizers
from generated_tokenizers import small_bert, small_byte_level

import ortx_core as core
from ortx_plugin_text import detokenizer_model, tokenizer_model

TEXTS = ["the cab", "", "a b c d e a b"]


def run(model, backend="native", **feeds):
    onnx.checker.check_model(model)
    session = core.session(model, plugins=["text"], backend=backend)
    arrays = {name: np.array(v, object) if "text" in name else v for name, v in feeds.items()}
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, arrays), strict=True))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tokenizer.json").write_text(small_bert(), "utf-8-sig")
    return tmp_path


def test_every_kind_of_source(folder, backend):
    reference = tokenizers.Tokenizer.from_str(small_bert())
    wrapped = SimpleNamespace(backend_tokenizer=reference, pad_token="[PAD]", padding_side="right")
    sources = [folder, str(folder / "tokenizer.json"), reference, wrapped, small_bert().encode()]
    models = [tokenizer_model(source) for source in sources]
    reference.enable_padding(pad_id=reference.token_to_id("[PAD]"))
    for model in models:
        result = run(model, backend, text=TEXTS)
        assert list(result) == ["input_ids", "attention_mask", "token_type_ids"]
        assert result["input_ids"].tolist() == [each.ids for each in reference.encode_batch(TEXTS)]


def test_ragged_pairs_with_offsets(folder, backend):
    reference = tokenizers.Tokenizer.from_str(small_bert())
    reference.enable_truncation(7)
    expected = reference.encode_batch(list(zip(TEXTS, TEXTS[::-1], strict=True)))
    model = tokenizer_model(folder, pairs=True, max_length=np.int64(7), ragged=True, offsets=True)
    result = run(model, backend, text=TEXTS, text_pair=TEXTS[::-1])
    assert list(result) == ["input_ids", "row_splits", "offsets"]
    offsets = result.pop("offsets")
    assert offsets.tolist() == [list(each) for row in expected for each in row.offsets]
    decoded = run(
        detokenizer_model(folder, skip_special_tokens=False, ragged=True), backend, **result
    )
    assert decoded["text"].tolist() == [reference.decode(row.ids, False) for row in expected]


def test_settings_beside_the_file(folder):
    settings = {"pad_token": {"content": "e"}, "padding_side": "left"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    e = tokenizers.Tokenizer.from_str(small_bert()).token_to_id("e")
    assert run(tokenizer_model(folder), text=TEXTS)["input_ids"][1, 0] == e
    chosen = tokenizer_model(folder, padding_side="right", pad_id=99)
    assert run(chosen, text=TEXTS)["input_ids"][1, -1] == 99


def test_padding_decodes_to_nothing_without_a_padding_token():
    source = small_byte_level().encode()
    ids = run(tokenizer_model(source), text=TEXTS)["input_ids"]
    assert run(detokenizer_model(source), input_ids=ids)["text"].tolist() == TEXTS


def test_hub_name(hub_file):
    reference = tokenizers.Tokenizer.from_file(
        str(hub_file("FacebookAI/roberta-base", "tokenizer.json"))
    )
    reference.enable_padding(pad_id=reference.token_to_id("<pad>"))
    ids = run(tokenizer_model("FacebookAI/roberta-base"), text=TEXTS)["input_ids"]
    assert ids.tolist() == [each.ids for each in reference.encode_batch(TEXTS)]


def test_sentencepiece_model(hub_file, backend):
    path = hub_file("google-t5/t5-small", "spiece.model")
    reference = sentencepiece.SentencePieceProcessor(model_file=str(path))
    for source, add_eos in ((path, False), (reference, True)):
        result = run(tokenizer_model(source, add_eos=add_eos), backend, text=TEXTS)
        ids, mask = result["input_ids"], result["attention_mask"] == 1
        assert ids[mask].tolist() == sum(reference.encode(TEXTS, add_eos=add_eos), [])  # noqa: RUF017
        assert run(detokenizer_model(source), backend, input_ids=ids)["text"].tolist() == TEXTS


def test_wrong_sources_are_explained(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file or folder"):
        tokenizer_model("missing/tokenizer.json")
    with pytest.raises(core.OrtxError, match="has no tokenizer"):
        tokenizer_model(tmp_path)
    with pytest.raises(TypeError, match="from a int"):
        tokenizer_model(3)
    for make in (tokenizer_model, detokenizer_model):
        for content, message in [
            (b'{"a": 0}', "not a tokenizer.json"),
            (small_bert().encode("utf-16"), "UTF-8"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (b"[PAD]\n[UNK]\n", "vocab.txt"),
            (b"a b\n", "vocab.txt"),
        ]:
            with pytest.raises(core.OrtxError, match=message):
                make(content)
    with pytest.raises(ValueError, match="padding_side must be"):
        tokenizer_model(small_bert().encode(), padding_side="up")


def test_an_added_padding_token_pads_with_the_id_that_it_encodes_to():
    file = json.loads(small_byte_level())
    flags = dict.fromkeys(("normalized", "single_word", "lstrip", "rstrip"), False)
    file["added_tokens"] = [{"id": 10_000, "content": "[PAD]", "special": True, **flags}]
    expected = tokenizers.Tokenizer.from_str(json.dumps(file)).token_to_id("[PAD]")
    rows = run(tokenizer_model(json.dumps(file).encode()), text=["[PAD]", ""])["input_ids"]
    assert rows.tolist() == [[expected], [expected]]
