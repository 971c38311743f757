"""Matches a model's inputs with what a tokenizer gives."""

from typing import NamedTuple

import onnx
from onnx import TensorProto, helper

from ortx_core import OrtxError

IDS, MASK, TYPES, POSITIONS = "input_ids", "attention_mask", "token_type_ids", "position_ids"

# The other names are those of BERT in TensorFlow.
_ROLES = {
    **{name: name for name in (IDS, MASK, TYPES, POSITIONS)},
    "input_word_ids": IDS,
    "input_mask": MASK,
    "segment_ids": TYPES,
    "input_type_ids": TYPES,
}
_WIDE = (
    *(TensorProto.INT64, TensorProto.INT32, TensorProto.UINT64, TensorProto.UINT32),
    *(TensorProto.FLOAT, TensorProto.DOUBLE),
)
_NARROW = (
    *(TensorProto.BOOL, TensorProto.INT8, TensorProto.UINT8, TensorProto.INT16),
    *(TensorProto.UINT16, TensorProto.FLOAT16, TensorProto.BFLOAT16),
)


class TokenInputs(NamedTuple):
    by_role: dict[str, onnx.ValueInfoProto]
    batch: int | str  # A fixed size, or the axis's name.
    fixed_length: int | None


def match_inputs(graph: onnx.GraphProto) -> TokenInputs:
    """Raises unless a tokenizer can feed every input that has no default."""
    defaults = {tensor.name for tensor in graph.initializer}
    by_role: dict[str, onnx.ValueInfoProto] = {}
    unknown = []
    for value in graph.input:
        role = _ROLES.get(value.name.lower().removesuffix(":0"))
        if role and role not in by_role:
            _check_type(value, role)
            by_role[role] = value
        elif value.name not in defaults:
            unknown.append(value)
    if unknown:
        raise OrtxError(_explain_unknown(unknown))
    if IDS not in by_role:
        raise OrtxError(f"The model has no input {IDS}, so there is nothing to attach to.")
    axes = by_role[IDS].type.tensor_type.shape.dim
    batch_name = (axes and axes[0].dim_param) or "batch"
    return TokenInputs(by_role, _fixed_size(by_role, 0) or batch_name, _fixed_size(by_role, 1))


def _check_type(value: onnx.ValueInfoProto, role: str) -> None:
    tensor = value.type.tensor_type
    dtypes = _WIDE if role in (IDS, POSITIONS) else _WIDE + _NARROW
    if tensor.elem_type not in dtypes or len(tensor.shape.dim) not in (0, 2):
        raise OrtxError(
            f"Can't wire the input '{value.name}', which is {helper.printable_value_info(value)}. "
            "Export the model with it as int64 or int32 of shape [batch, length]."
        )


def _fixed_size(by_role: dict[str, onnx.ValueInfoProto], axis: int) -> int | None:
    shapes = {value.name: value.type.tensor_type.shape.dim for value in by_role.values()}
    sizes = {name: s[axis].dim_value for name, s in shapes.items() if s and s[axis].dim_value > 0}
    if len(set(sizes.values())) > 1:
        raise OrtxError(f"Can't wire inputs whose sizes on axis {axis} differ: {sizes}.")
    return next(iter(sizes.values()), None)


def _explain_unknown(unknown: list[onnx.ValueInfoProto]) -> str:
    names = ", ".join(f"'{value.name}'" for value in unknown[:4])
    more = f" and {len(unknown) - 4} more" if len(unknown) > 4 else ""
    if any(value.type.tensor_type.elem_type == TensorProto.STRING for value in unknown):
        remedy = "This model takes text already."
    elif any("past" in value.name for value in unknown):
        remedy = "Export the model without its key-value cache."
    else:
        remedy = "Rename it if it is one of these, or export the model without it."
    return (
        f"Can't wire the input {names}{more}: a tokenizer gives {IDS}, {MASK}, {TYPES} and "
        f"{POSITIONS}. {remedy}"
    )
