"""ONNX models that hold a tokenizer."""

import operator
from collections.abc import Sequence
from typing import Any

import onnx
from onnx import TensorProto, helper

from .declaration import plugin
from .padding_token import padding_id
from .sources import resolve_source
from .tokenizer_operators import Encoded, check_options

IR_VERSION = 8
OPSET = 17


def tokenizer_model(
    source: Any,
    *,
    pairs: bool = False,
    max_length: int | None = None,
    ragged: bool = False,
    offsets: bool = False,
    add_special_tokens: bool = True,
    split_special_tokens: bool | None = None,
    add_bos: bool = False,
    add_eos: bool = False,
    truncation: str = "longest_first",
    truncation_side: str | None = None,
    padding: str = "longest",
    padding_side: str | None = None,
    pad_id: int | None = None,
    pad_to_multiple_of: int = 1,
) -> onnx.ModelProto:
    """A model from `text` (and with `pairs`, `text_pair`) of shape [N] to token ids.

    `source` is a tokenizer.json, a SentencePiece model, a folder, a hub name, or a tokenizers,
    transformers or sentencepiece object. The outputs are `input_ids`, `attention_mask` and
    `token_type_ids`, of shape [N, L]; or with `ragged`, `input_ids` [T] and `row_splits` [N + 1].
    `offsets` adds a last output of that name. The other keywords are the Tokenizer operator's
    attributes. Those that default to None take the tokenizer's own setting, as in transformers.
    """
    found = resolve_source(source)
    if split_special_tokens is None:
        split_special_tokens = bool(found.settings.get("split_special_tokens"))
    attributes: dict[str, Any] = {
        "format": found.format,
        "add_special_tokens": add_special_tokens,
        "split_special_tokens": split_special_tokens,
        "add_bos": add_bos,
        "add_eos": add_eos,
        "max_length": None if max_length is None else operator.index(max_length),
        "truncation": truncation,
        "truncation_side": truncation_side or found.settings.get("truncation_side", "right"),
        "ragged": ragged,
        "padding": padding,
        "padding_side": padding_side or found.settings.get("padding_side", "right"),
        "pad_id": padding_id(found) if pad_id is None else operator.index(pad_id),
        "pad_to_multiple_of": operator.index(pad_to_multiple_of),
    }
    check_options(**attributes)

    shapes: dict[str, list[str | int]]
    if ragged:
        shapes = {"input_ids": ["tokens"], "row_splits": ["batch + 1"]}
    else:
        is_fixed = max_length and padding == "max_length" and max_length % pad_to_multiple_of == 0
        shape: list[str | int] = ["batch", attributes["max_length"] if is_fixed else "length"]
        shapes = dict.fromkeys(("input_ids", "attention_mask", "token_type_ids"), shape)
    if offsets:
        shapes["offsets"] = [*shapes["input_ids"], 2]
    inputs = ["text", "text_pair"] if pairs else ["text"]
    outputs = [name if name in shapes else "" for name in Encoded._fields]
    while not outputs[-1]:
        outputs.pop()
    return _one_node_model(
        _node("Tokenizer", inputs, outputs, tokenizer=found.content, **attributes),
        [helper.make_tensor_value_info(name, TensorProto.STRING, ["batch"]) for name in inputs],
        [helper.make_tensor_value_info(name, TensorProto.INT64, shapes[name]) for name in shapes],
    )


def detokenizer_model(
    source: Any, *, skip_special_tokens: bool = True, ragged: bool = False
) -> onnx.ModelProto:
    """A model from `input_ids` of shape [N, L] to `text` of shape [N].

    `source` is as for `tokenizer_model`. With `ragged`, the inputs are `input_ids` [T] and
    `row_splits` [N + 1].
    """
    found = resolve_source(source)
    shapes = {"input_ids": ["batch", "length"]}
    if ragged:
        shapes = {"input_ids": ["tokens"], "row_splits": ["batch + 1"]}
    node = _node(
        "Detokenizer",
        list(shapes),
        ["text"],
        tokenizer=found.content,
        format=found.format,
        skip_special_tokens=skip_special_tokens,
    )
    return _one_node_model(
        node,
        [helper.make_tensor_value_info(name, TensorProto.INT64, shapes[name]) for name in shapes],
        [helper.make_tensor_value_info("text", TensorProto.STRING, ["batch"])],
    )


def _node(op_type: str, inputs: list[str], outputs: list[str], **attributes: Any) -> onnx.NodeProto:
    name = op_type.lower()
    return helper.make_node(op_type, inputs, outputs, name, domain=plugin.domain, **attributes)


def _one_node_model(
    node: onnx.NodeProto,
    inputs: Sequence[onnx.ValueInfoProto],
    outputs: Sequence[onnx.ValueInfoProto],
) -> onnx.ModelProto:
    return helper.make_model(
        helper.make_graph([node], node.name, inputs, outputs),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(node.domain, 1)],
        producer_name="ortx",
    )
