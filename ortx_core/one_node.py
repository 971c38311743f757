"""Runs one operator alone, in a model of one node. Plugin authors import these from `testing`."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray
from onnx import helper

from .building import build
from .declaring import declaration_of
from .dtypes import ANY, STRING, dtype_name, dtype_number, numpy_dtype
from .opaque_types import pack, unpack
from .schema import ATTRIBUTE_KINDS, VARIADIC, Parameter, Signature, parameter_at
from .sessions import open_session

Attributes = Mapping[str, Any] | None
Outputs = int | Sequence[bool] | None


def run(
    op: Any,
    inputs: Sequence[Any],
    attributes: Attributes = None,
    *,
    backend: str = "auto",
    outputs: Outputs = None,
) -> Any:
    """One output's array, or a tuple with None for each output that `outputs` leaves out."""
    overload = overload_for(op, inputs)
    opened = session(op, inputs, attributes, backend=backend, outputs=outputs)
    return as_returned(
        overload, wanted_outputs(overload, outputs), opened.run(None, feeds(op, inputs))
    )


def session(
    op: Any,
    inputs: Sequence[Any],
    attributes: Attributes = None,
    *,
    backend: str = "auto",
    outputs: Outputs = None,
) -> ort.InferenceSession:
    """An InferenceSession of `model(...)`, with only the operator's own plugin."""
    plugin = declaration_of(op).plugin
    library = build([plugin] if plugin else [], backend=backend)
    options = ort.SessionOptions()
    options.log_severity_level = 4  # Errors are raised anyway.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return open_session(model(op, inputs, attributes, outputs=outputs), library, options)


def model(
    op: Any, inputs: Sequence[Any], attributes: Attributes = None, *, outputs: Outputs = None
) -> onnx.ModelProto:
    """A model of one node, with inputs `input0`, `input1`, ... of any shape.

    An input that is None is omitted. `outputs` is how many the node has, or a flag for each.
    """
    operator, overload, fed = (
        declaration_of(op).operator,
        overload_for(op, inputs),
        feeds(op, inputs),
    )
    input_names = ["" if value is None else f"input{i}" for i, value in enumerate(inputs)]
    output_names = [
        f"output{i}" if on else "" for i, on in enumerate(wanted_outputs(overload, outputs))
    ]
    node = helper.make_node(operator.name, input_names, output_names, domain=operator.domain)
    kinds = {attribute.name: attribute.kind for attribute in overload.attributes}
    for name, value in (attributes or {}).items():
        if value is not None:
            node.attribute.append(make_attribute(name, value, kinds.get(name)))
    graph = helper.make_graph(
        [node],
        operator.name,
        [helper.make_tensor_value_info(n, dtype_number(a.dtype), None) for n, a in fed.items()],
        [
            helper.make_tensor_value_info(name, parameter_at(overload.outputs, i).dtype, None)
            for i, name in enumerate(output_names)
            if name
        ],
    )
    opsets = [helper.make_opsetid(*pair) for pair in {operator.domain: 1, "": 17}.items()]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def feeds(op: Any, inputs: Sequence[Any]) -> dict[str, NDArray[Any]]:
    """The inputs as `model` takes them. Lists and plain values get the declared dtype."""
    declared = declaration_of(op).operator.signatures[0].inputs
    return {
        f"input{index}": as_array(parameter_at(declared, index), value)
        for index, value in enumerate(inputs)
        if value is not None
    }


def as_array(parameter: Parameter, value: Any) -> NDArray[Any]:
    if parameter.opaque and isinstance(value, parameter.opaque.record):
        return pack(value)  # type: ignore[arg-type]
    is_typed = isinstance(value, np.ndarray | np.generic) or parameter.dtype == ANY
    array = np.asarray(value, None if is_typed else numpy_dtype(parameter.dtype))
    return array.astype(object, copy=False) if dtype_number(array.dtype) == STRING else array


def make_attribute(name: str, value: Any, kind: int | None) -> onnx.AttributeProto:
    if isinstance(value, np.ndarray):
        value = onnx.numpy_helper.from_array(value)
    elif isinstance(value, str):
        value = value.encode("utf-8", "surrogateescape")
    elif isinstance(value, list | tuple) and not value:
        return onnx.AttributeProto(name=name, type=kind or ATTRIBUTE_KINDS["list[int]"])  # type: ignore[arg-type]
    return helper.make_attribute(name, value)


def overload_for(op: Any, inputs: Sequence[Any]) -> Signature:
    operator, fed = declaration_of(op).operator, feeds(op, inputs)
    arrays = [fed.get(f"input{index}") for index in range(len(inputs))]
    dtypes = [ANY if array is None else dtype_number(array.dtype) for array in arrays]
    for overload in operator.overloads:
        if overload.accepts(dtypes):
            return overload
    raise TypeError(f"{operator.name} takes no inputs of dtypes {list(map(dtype_name, dtypes))}")


def wanted_outputs(overload: Signature, outputs: Outputs) -> list[bool]:
    if isinstance(outputs, Sequence):
        return list(outputs)
    return [True] * (len(overload.outputs) if outputs is None else outputs)


def decoded(output: Parameter, array: NDArray[Any]) -> Any:
    return unpack(output.opaque.record, array) if output.opaque else array


def as_returned(overload: Signature, wanted: Sequence[bool], arrays: Sequence[Any]) -> Any:
    remaining = iter(arrays)
    values = [
        decoded(parameter_at(overload.outputs, index), next(remaining)) if is_wanted else None
        for index, is_wanted in enumerate(wanted)
    ]
    if len(overload.outputs) == 1:
        return tuple(values) if overload.outputs[0].flags & VARIADIC else values[0]
    names = [output.name for output in overload.outputs]
    record: Any = namedtuple("Outputs", names, defaults=[None] * len(names))  # type: ignore[misc]
    return record(*values)
