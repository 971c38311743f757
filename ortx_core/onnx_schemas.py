"""Teaches the `onnx` package our operators, for its checker and its shape inference."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .dtypes import ANY, DTYPES
from .host import bridge
from .local_operators import local_operators
from .schema import OPTIONAL, VARIADIC, Operator, Parameter, Signature, parameter_at
from .selection import PluginNames, select

if TYPE_CHECKING:
    import onnx

_registered: set[tuple[str, str]] = set()


def register_onnx_schemas(plugins: PluginNames = None) -> None:
    """Register the plugins' and this process's operators with `onnx`, replacing earlier ones."""
    import onnx.defs

    operators = {op.key: op for choice in select(plugins, "python") for op in choice.python}
    for (domain, name), operator in (operators | local_operators()).items():
        if (domain, name) in _registered:
            onnx.defs.deregister_schema(name, 1, domain)
        onnx.defs.register_schema(_make_schema(operator))
        _registered.add((domain, name))


def _make_schema(operator: Operator) -> onnx.defs.OpSchema:
    from onnx.defs import OpSchema

    overloads = operator.overloads
    first = overloads[0]
    constraints = []
    attribute_kind: Any = OpSchema.AttrType  # Its stub lacks the constructor.

    def formal(side: str, index: int, parameter: Parameter) -> Any:
        dtypes = {getattr(overload, side)[index].dtype for overload in overloads}
        allowed = [f"tensor({DTYPES[n].onnx})" for n in DTYPES if n in dtypes or ANY in dtypes]
        constraints.append((f"{side}{index}", allowed, ""))
        options = OpSchema.FormalParameterOption
        option = {OPTIONAL: options.Optional, VARIADIC: options.Variadic}.get(
            parameter.flags & (OPTIONAL | VARIADIC), options.Single
        )
        return OpSchema.FormalParameter(
            parameter.name,
            f"{side}{index}",
            param_option=option,
            is_homogeneous=ANY not in dtypes,
            min_arity=int(parameter.is_required),
        )

    schema = OpSchema(
        operator.name,
        operator.domain,
        1,
        first.function.__doc__ or "",
        inputs=[formal("inputs", *numbered) for numbered in enumerate(first.inputs)],
        outputs=[formal("outputs", *numbered) for numbered in enumerate(first.outputs)],
        type_constraints=constraints,
        attributes=[
            OpSchema.Attribute(a.name, attribute_kind(a.kind), required=not a.flags & OPTIONAL)
            for a in first.attributes
        ],
    )
    schema.set_type_and_shape_inference_function(functools.partial(_infer, overloads))
    return schema


def _shape_of(tensor: onnx.TypeProto.Tensor | None) -> list[int | str | None] | None:
    # Models declare [] for "any shape", so rank 0 is no more believed here than in the host.
    if tensor is None or not tensor.shape.dim:
        return None
    return [d.dim_value if d.HasField("dim_value") else d.dim_param for d in tensor.shape.dim]


def _infer(overloads: Sequence[Signature], context: Any) -> None:
    import onnx.helper

    types = [context.get_input_type(i) for i in range(context.get_num_inputs())]
    tensors = [found and found.tensor_type for found in types]
    dtypes = [tensor.elem_type if tensor else ANY for tensor in tensors]
    matching = [overload for overload in overloads if overload.accepts(dtypes)]
    if len(matching) != 1:
        return
    for index in range(context.get_num_outputs()):
        output = parameter_at(matching[0].outputs, index)
        shape = bridge.apply_shape_rule(output.shape, [_shape_of(tensor) for tensor in tensors])
        context.set_output_type(index, onnx.helper.make_tensor_type_proto(output.dtype, shape))
