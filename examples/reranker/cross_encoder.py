"""Makes an ONNX cross-encoder without PyTorch, by putting its weights into a like graph.

If you have an ONNX export of your re-ranker, you don't need this.
"""

import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

SAME_ARCHITECTURE = "Xenova/all-MiniLM-L6-v2"
HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")


def cross_encoder(repository: str) -> onnx.ModelProto:
    """From `input_ids`, `attention_mask` and `token_type_ids` to `logits` [batch, 1]."""
    stored = load_file(hf_hub_download(repository, "model.safetensors"))
    weights = {name.removeprefix("bert."): value for name, value in stored.items()}
    model = onnx.load(hf_hub_download(SAME_ARCHITECTURE, "onnx/model.onnx"))
    graph = model.graph

    # The exporter transposed and renamed the matrices; their nodes still have the layers' names.
    for node in graph.node:
        layer = node.name.removesuffix("/MatMul").strip("/").replace("/", ".")
        if node.op_type == "MatMul" and f"{layer}.weight" in weights:
            weights[node.input[1]] = weights[f"{layer}.weight"].T
    for tensor in graph.initializer:
        tensor.CopyFrom(numpy_helper.from_array(weights[tensor.name], tensor.name))

    graph.initializer.extend(numpy_helper.from_array(weights[name], name) for name in HEAD)
    graph.initializer.append(helper.make_tensor("first", TensorProto.INT64, [], [0]))
    head = [
        helper.make_node("Gather", ["last_hidden_state", "first"], ["cls"], axis=1),
        helper.make_node("Gemm", ["cls", *HEAD[:2]], ["dense"], transB=1),
        helper.make_node("Tanh", ["dense"], ["pooled"]),
        helper.make_node("Gemm", ["pooled", *HEAD[2:]], ["logits"], transB=1),
    ]
    graph.node.extend(head)
    logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch_size", 1])
    graph.output[0].CopyFrom(logits)
    return model
