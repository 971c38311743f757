import numpy as np
import onnx
import pytest
from attach_samples import (
    ALL_INPUTS,
    POSITIONS,
    TEXTS,
    WIDTH,
    by_hand,
    encoder,
    pooled,
    save_with_data,
    tiny_tokenizer,
    tokenizer_folder,
)
from onnx import TensorProto, helper, parser

import ortx_core as core
from ortx_plugin_text import attach

UNKNOWN = 1000000000000000019884624838656  # As transformers writes it.


@pytest.fixture
def folder(tmp_path):
    return tokenizer_folder(tmp_path / "tokenizer")


def run(model, texts=TEXTS, backend="auto", **more):
    feeds = {name: np.array(value, object) for name, value in {"text": texts, **more}.items()}
    return core.session(model, plugins=["text"], backend=backend).run(None, feeds)[0]


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def names(values):
    return [value.name for value in values]


@pytest.mark.parametrize("pooling", ["mean", "cls", "last"])
@pytest.mark.parametrize(
    ("opset", "ir_version"), [(7, 3), (9, 4), (11, 6), (12, 7), (13, 7), (18, 8), (21, 10)]
)
@pytest.mark.parametrize("inputs", [ALL_INPUTS[:1], ALL_INPUTS])
def test_pooling_in_old_and_new_opsets(folder, inputs, opset, ir_version, pooling):
    model = encoder(inputs, opset=opset, ir_version=ir_version)
    attached = attach(model, folder, pooling=pooling, normalize=pooling != "cls")
    onnx.checker.check_model(attached, full_check=True)
    assert names(attached.graph.output) == ["embedding"]
    assert_close(run(attached), pooled(*by_hand(model, TEXTS), pooling, pooling != "cls"))


def test_the_model_is_kept_and_not_changed(folder, backend):
    model = encoder()
    model.doc_string, model.producer_name, model.model_version = "about", "someone", 3
    helper.set_model_props(model, {"licence": "MIT"})
    before = model.SerializeToString()
    attached = attach(model, folder)
    assert model.SerializeToString() == before
    assert attached == attach(before, folder)
    assert (names(attached.graph.input), names(attached.graph.output)) == (["text"], ["states"])
    for field in ("doc_string", "producer_name", "model_version", "metadata_props", "ir_version"):
        assert getattr(attached, field) == getattr(model, field)
    assert_close(run(attached, backend=backend), by_hand(model, TEXTS)[0])


@pytest.mark.parametrize("mask", [TensorProto.INT32, TensorProto.BOOL, TensorProto.FLOAT])
@pytest.mark.parametrize("shape", [("n", "l"), None, ()])
def test_the_models_dtypes_and_sloppy_shapes(folder, mask, shape):
    dtypes = [TensorProto.INT32, mask, TensorProto.UINT8, TensorProto.INT32]
    attached = attach(encoder(dtypes=dtypes, shape=shape), folder, pooling="mean")
    assert_close(run(attached), pooled(*by_hand(encoder(), TEXTS)))


@pytest.mark.parametrize(("batch", "max_length"), [("n", None), (4, 5)])
def test_fixed_sizes(batch, max_length):
    model = encoder(shape=(batch, 12))
    attached = attach(model, tiny_tokenizer(), max_length=max_length)
    assert core.session(attached).get_inputs()[0].shape == [batch]
    assert_close(run(attached), by_hand(model, TEXTS, limit=max_length or 12, length=12)[0])
    assert run(attached, [""] * 4).shape == (4, 12, WIDTH)
    with pytest.raises(core.OrtxError, match="at most 12 tokens"):
        attach(model, tiny_tokenizer(), max_length=13)


def test_pairs(folder):
    others = TEXTS[::-1]
    expected, _ = by_hand(encoder(), list(zip(TEXTS, others, strict=True)))
    assert_close(run(attach(encoder(), folder, pairs=True), text_pair=others), expected)


def test_tensorflows_names(folder):
    model = encoder(["input_ids:0", "input_mask:0", "segment_ids:0"])
    assert_close(run(attach(model, folder)), by_hand(encoder(ALL_INPUTS[:3]), TEXTS)[0])


def test_left_padding(tmp_path):
    settings = {"padding_side": "left", "model_max_length": POSITIONS}
    folder = tokenizer_folder(tmp_path, tokenizer_config=settings)
    states, mask = by_hand(encoder(), TEXTS, side="left")
    assert_close(run(attach(encoder(), folder)), states)
    for pooling in ("cls", "last"):
        assert_close(run(attach(encoder(), folder, pooling=pooling)), pooled(states, mask, pooling))


def test_no_tokens_and_no_texts():
    tokenizer = tiny_tokenizer()
    tokenizer.post_processor = None
    attached = attach(encoder(), tokenizer, pooling="mean", normalize=True, max_length=8)
    assert_close(np.linalg.norm(run(attached, ["", "a"]), axis=1), np.array([0, 1]))
    assert run(attached, []).shape == (0, WIDTH)


def test_clashing_names(folder):
    model = parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17, "local": 1]>
        g (int64[n,l] input_ids) => (float[n,l,1] embedding)
        <bool text_1 = {1}, int64[1] attention_mask = {2}> {
            text = Cast <to = 1> (input_ids)
            text_pair = If (text_1) <
                then_branch = a () => (float[n,l] embedding_1) { embedding_1 = local.Twice(text) },
                else_branch = b () => (float[n,l] other) { other = Neg(text) }
            >
            embedding = Unsqueeze(text_pair, attention_mask)
        }
        <domain: "local", opset_import: ["": 17]>
        Twice (text) => (embedding) { embedding = Add(text, text) }
    """)
    model.graph.node[0].name = "ortx/Tokenizer"
    attached = attach(model, folder, pooling="mean", pairs=True)
    onnx.checker.check_model(attached, full_check=True)
    expected = pooled(*by_hand(model, list(zip(TEXTS, TEXTS, strict=True))))
    assert_close(run(attached, text_pair=TEXTS), expected)


def test_pooling_picks_the_states_and_drops_the_rest(folder):
    model = encoder(last="last_hidden_state")
    model.graph.initializer.append(helper.make_tensor("head", TensorProto.FLOAT, [], [2]))
    model.graph.node.append(helper.make_node("Mul", ["last_hidden_state", "head"], ["logits"]))
    logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["n", "l", WIDTH])
    model.graph.output.insert(0, logits)
    attached = attach(model, folder, pooling="mean")
    assert_close(run(attached), pooled(*by_hand(encoder(), TEXTS)))
    assert "head" not in names(attached.graph.initializer)


def test_a_model_that_pools_by_itself(folder):
    model = parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        g (int64[n,4] input_ids) => (float16[n,4] y) { y = Cast <to = 10> (input_ids) }
    """)
    expected = by_hand(model, TEXTS, limit=4, length=4)[0].astype(np.float32)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert_close(run(attach(model, folder, normalize=True)), expected)
    with pytest.raises(core.OrtxError, match="Leave out pooling"):
        attach(model, folder, pooling="mean")


@pytest.mark.parametrize(
    ("files", "limit", "first"),
    [
        ({"tokenizer_config": {"model_max_length": 9}}, 9, 0),
        ({"tokenizer_config": {"model_max_length": UNKNOWN}, "config": {"n_positions": 8}}, 8, 0),
        ({"tokenizer_config": {"model_max_length": 99}, "config": {"n_positions": 8}}, 8, 0),
        ({"sentence_bert_config": {"max_seq_length": 6}, "config": {"n_positions": 8}}, 6, 0),
        ({"config": {"text_config": {"max_position_embeddings": 7}}}, 7, 0),
        ({"config": {"model_type": "roberta", "max_position_embeddings": 16}}, 14, 2),
    ],
)
def test_the_limit_comes_from_the_files(tmp_path, files, limit, first):
    attached = attach(encoder(), tokenizer_folder(tmp_path, **files) / "tokenizer.json")
    assert_close(run(attached), by_hand(encoder(), TEXTS, limit=limit, first=first)[0])


@pytest.mark.parametrize("stated", [UNKNOWN, 1e30, float("inf"), -1, None, "many"])
def test_an_unknown_limit_is_asked_for(tmp_path, stated):
    folder = tokenizer_folder(tmp_path, tokenizer_config={"model_max_length": stated})
    with pytest.raises(core.OrtxError, match="Give max_length"):
        attach(encoder(), folder)
    assert run(attach(encoder(), folder, max_length=5)).shape[1] == 5


@pytest.mark.parametrize(
    ("repository", "limit"),
    [
        ("FacebookAI/roberta-base", 512),
        ("openai-community/gpt2", 1024),
        ("google-t5/t5-small", 512),
    ],
)
def test_the_limits_of_real_models(hub_file, tmp_path, repository, limit):
    settings = "tokenizer_config.json" if "t5" in repository else "config.json"
    for name in ("tokenizer.json", settings):
        (tmp_path / name).symlink_to(hub_file(repository, name))
    model = parser.parse_model("""<ir_version: 8, opset_import: ["": 17]>
        g (int64[n,l] input_ids) => (int64[n,l] y) { y = Identity(input_ids) }""")
    assert run(attach(model, tmp_path), ["word " * 5000]).shape == (1, limit)


def test_a_sentencepiece_file_does_not_lose_the_special_tokens(hub_file, tmp_path):
    for name in ("spiece.model", "config.json"):
        (tmp_path / name).symlink_to(hub_file("google-t5/t5-small", name))
    with pytest.raises(core.OrtxError, match=r"Pass the model's tokenizer\.json"):
        attach(encoder(), tmp_path, max_length=8)


@pytest.mark.parametrize(
    ("model", "keywords", "message"),
    [
        (encoder(["input_ids", "pixel_values"]), {}, "input 'pixel_values'"),
        (encoder(["input_ids", "past_key_values.0.key"]), {}, "without its key-value cache"),
        (encoder(["attention_mask"]), {}, "no input input_ids"),
        (encoder(["input_ids"], [TensorProto.INT8]), {}, "input 'input_ids'"),
        (encoder(shape=("n", "k", "l")), {}, "input 'input_ids'"),
        (encoder(), {"pooling": "max"}, "one of mean, cls, last"),
        (encoder(), {"normalize": True}, "Choose a pooling"),
        (encoder(), {"max_length": 17}, "at most 16 tokens"),
        (encoder(), {"max_length": 1}, "special tokens"),
        (encoder(), {"max_length": 0}, "max_length must be"),
    ],
)
def test_what_cannot_be_wired_is_named(folder, model, keywords, message):
    with pytest.raises((core.OrtxError, ValueError), match=message):
        attach(model, folder, **keywords)


def test_external_data_is_read_in(folder, tmp_path):
    path = save_with_data(encoder(opset=9, ir_version=4), tmp_path / "model.onnx")
    attached = attach(path, folder)
    (tmp_path / "weights.bin").unlink()
    assert_close(run(attached), by_hand(encoder(), TEXTS)[0])
