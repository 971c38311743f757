"""A tiny tokenizer and encoder, and what Python preprocessing gives with them."""

import json

import numpy as np
import onnx
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "a", "b", "c", "é"]
TEXTS = ["a b", "", "é c x a", "a b c " * 20]
POSITIONS, WIDTH = 16, 40
ALL_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")


def tiny_tokenizer():
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer


def tokenizer_folder(folder, **files):
    """Keywords are more JSON files. By default a config.json states the limit."""
    folder.mkdir(exist_ok=True)
    tiny_tokenizer().save(str(folder / "tokenizer.json"))
    for name, content in (files or {"config": {"max_position_embeddings": POSITIONS}}).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def encoder(inputs=ALL_INPUTS, dtypes=(), shape=("n", "l"), opset=17, ir_version=8, last="states"):
    """Its states are the sum of a table's rows for each input."""
    random = np.random.default_rng(0)
    dtypes = dict(zip(inputs, dtypes or [TensorProto.INT64] * len(inputs), strict=True))
    nodes, tables = [], []
    for name in inputs:
        table = random.normal(size=(POSITIONS, WIDTH)).astype(np.float32)
        tables.append(numpy_helper.from_array(table, f"{name}_table"))
        nodes.append(helper.make_node("Cast", [name], [f"{name}_64"], to=TensorProto.INT64))
        nodes.append(helper.make_node("Gather", [f"{name}_table", f"{name}_64"], [f"{name}_rows"]))
    nodes.append(helper.make_node("Sum", [f"{name}_rows" for name in inputs], [last]))
    declared = [helper.make_tensor_value_info(name, dtypes[name], shape) for name in inputs]
    if ir_version < 4:
        declared += [helper.make_tensor_value_info(t.name, t.data_type, t.dims) for t in tables]
    states = helper.make_tensor_value_info(last, TensorProto.FLOAT, shape and [*shape, WIDTH])
    graph = helper.make_graph(nodes, "encoder", declared, [states], tables)
    opsets = [helper.make_opsetid("", opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)


def by_hand(model, texts, *, limit=POSITIONS, length=None, side="right", first=0, tokenizer=None):
    """The bare model's first output, and the mask."""
    tokenizer = tokenizer or tiny_tokenizer()
    tokenizer.enable_truncation(limit)
    tokenizer.enable_padding(direction=side, pad_id=tokenizer.token_to_id("[PAD]"), length=length)
    rows = tokenizer.encode_batch(texts)
    mask = np.array([row.attention_mask for row in rows])
    counted = mask if side == "left" else np.ones_like(mask)
    values = {
        "input_ids": np.array([row.ids for row in rows]),
        "attention_mask": mask,
        "token_type_ids": np.array([row.type_ids for row in rows]),
        "position_ids": np.maximum(counted.cumsum(1) - 1, 0) + first,
    }
    feeds = {
        value.name: values[value.name].astype(
            helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
        )
        for value in model.graph.input
        if value.name in values
    }
    return ort.InferenceSession(model.SerializeToString()).run(None, feeds)[0], mask


def pooled(states, mask, pooling="mean", normalize=False):
    choose = {
        "mean": lambda row: row.mean(0),
        "cls": lambda row: row[0],
        "last": lambda row: row[-1],
    }
    rows = np.array(
        [choose[pooling](row[kept == 1]) for row, kept in zip(states, mask, strict=True)]
    )
    return rows / np.linalg.norm(rows, axis=1, keepdims=True) if normalize else rows


def save_with_data(model, path):
    copy = onnx.ModelProto.FromString(model.SerializeToString())
    onnx.save(copy, path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    return path
