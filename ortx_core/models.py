"""Looks inside ONNX models. Import this late: onnx is slow to import."""

import contextlib
import os
from collections.abc import Iterator

import onnx
from google.protobuf.message import DecodeError

from .errors import OrtxError
from .sessions import path_or_bytes

Model = str | os.PathLike[str] | bytes | onnx.ModelProto


def load_graph(model: Model) -> onnx.ModelProto:
    """A copy of the model, without the weights that are in other files."""
    source = path_or_bytes(model)
    with contextlib.suppress(DecodeError):
        if isinstance(source, str):
            loaded = onnx.load(source, format="protobuf", load_external_data=False)
        else:
            loaded = onnx.load_from_string(source)
        if loaded.HasField("graph"):
            return loaded
    what = source if isinstance(source, str) else "The data"
    raise OrtxError(f"{what} is not an ONNX model, or is cut short.")


def bodies(model: onnx.ModelProto) -> Iterator[onnx.GraphProto | onnx.FunctionProto]:
    """Everything that holds nodes: the graph, the functions, and the subgraphs of both."""
    pending: list[onnx.GraphProto | onnx.FunctionProto] = [model.graph, *model.functions]
    while pending:
        body = pending.pop()
        yield body
        for node in body.node:
            for attribute in node.attribute:
                pending += [attribute.g] if attribute.HasField("g") else attribute.graphs


def operators_used(model: onnx.ModelProto) -> set[tuple[str, str]]:
    """The domain and name of every node that is not a call of one of the model's functions."""
    used = {(node.domain, node.op_type) for body in bodies(model) for node in body.node}
    used -= {(function.domain, function.name) for function in model.functions}
    return {("" if domain == "ai.onnx" else domain, name) for domain, name in used}


def custom_operators_used(model: onnx.ModelProto) -> list[tuple[str, str]]:
    """The operators that ONNX Runtime does not have itself."""
    from onnxruntime.capi import _pybind_state as runtime

    built_in = {(schema.domain, schema.name) for schema in runtime.get_all_operator_schema()}
    return sorted(operators_used(model) - built_in)


def lower_opaque_types(model: onnx.ModelProto) -> bool:
    """Retype opaque values as the uint8 tensors that they travel as. False if there were none."""
    found = False
    for body in bodies(model):
        ends = [*body.input, *body.output] if isinstance(body, onnx.GraphProto) else []
        for value in [*ends, *body.value_info]:
            if value.type.HasField("opaque_type"):
                payload = onnx.helper.make_tensor_type_proto(onnx.TensorProto.UINT8, [None])
                value.type.CopyFrom(payload)
                found = True
    return found
