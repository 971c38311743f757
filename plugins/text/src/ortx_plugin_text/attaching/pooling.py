"""From a state for each token to one embedding for each text."""

import numpy as np
import onnx
from onnx import TensorProto, helper

from ortx_core import OrtxError

from .editing import Editor

POOLINGS = ("mean", "cls", "last")

_FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16, TensorProto.BFLOAT16)
_PREFERRED = ("last_hidden_state", "token_embeddings", "sentence_embedding", "text_embeds")


def add_embedding(
    editor: Editor, mask: str, batch: int | str, pooling: str | None, normalize: bool
) -> None:
    """Replaces the model's outputs with `embedding`. Rows must be padded on the right."""
    graph = editor.model.graph
    name = editor.claim("embedding")
    states = _find_states(graph, pooling)
    value, declared = states.name, states.type.tensor_type
    # A sum in half precision would overflow.
    dtype = TensorProto.DOUBLE if declared.elem_type == TensorProto.DOUBLE else TensorProto.FLOAT
    if declared.elem_type != dtype:
        value = editor.add("Cast", value, to=dtype)
    if pooling:
        value = _pool(editor, value, mask, pooling, dtype)
    if normalize:
        value = editor.add("LpNormalization", value, axis=1, p=2)
    editor.add("Identity", value, output=name)
    editor.place_last()

    width = (declared.shape.dim and declared.shape.dim[-1].dim_value) or 0
    shape = [batch, width if width > 0 else None]
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info(name, dtype, shape))


def _find_states(graph: onnx.GraphProto, pooling: str | None) -> onnx.ValueInfoProto:
    ranks = (3, 0) if pooling else (2,)  # A rank of 0 is one that the exporter left out.
    found: list[onnx.ValueInfoProto] = [
        value
        for value in graph.output
        if value.type.tensor_type.elem_type in _FLOATS
        and len(value.type.tensor_type.shape.dim) in ranks
    ]
    if not found:
        outputs = ", ".join(map(helper.printable_value_info, graph.output))
        raise OrtxError(
            f"Pooling needs an output of shape [batch, length, width], but there is only {outputs}."
            " Leave out pooling."
            if pooling
            else f"There is no [batch, width] to normalize among {outputs}. Choose a pooling too."
        )
    return min(found, key=lambda value: (value.name not in _PREFERRED, value.name == "logits"))


def _pool(editor: Editor, states: str, mask: str, pooling: str, dtype: int) -> str:
    if pooling == "cls":
        # Before opset 9 a Constant holds only floats.
        first = editor.add("Cast", editor.constant(0, np.float32), to=TensorProto.INT64)
        return editor.add("Gather", states, first, axis=1)
    if pooling == "last":
        tokens_left = editor.add("CumSum", mask, editor.constant(1), reverse=1)
        mask = editor.add("Equal", tokens_left, editor.constant(1))
    weights = editor.add("Cast", mask, to=dtype)
    total = editor.add("MatMul", editor.add_over("Unsqueeze", weights, 1), states)
    # A text with no tokens gets zeros. Max broadcasts only from opset 8, so this adds instead.
    tiny = editor.constant(1e-30, np.dtype(helper.tensor_dtype_to_np_dtype(dtype)))
    count = editor.add("Add", editor.add_over("ReduceSum", weights, 1), tiny)
    return editor.add("Div", editor.add_over("Squeeze", total, 1), count)
