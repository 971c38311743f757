"""`@onnx_op`: this process's own Python operators."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

from .declaring import Declaration, Function, blame, function_name, mark, pascal_case, split_op_type
from .dtypes import ANY
from .host import bridge
from .keywords import read_keywords
from .schema import BUILT_IN_DOMAINS, DEFAULT_DOMAIN, OPTIONAL, VARIADIC, Operator, Signature
from .signatures import ShapeRules, has_tensor_annotations, read_signature

_operators: dict[tuple[str, str], Operator] = {}
_lock = threading.Lock()


def local_operators() -> dict[tuple[str, str], Operator]:
    return dict(_operators)


@overload
def onnx_op(function: Function, /) -> Function: ...


@overload
def onnx_op(
    *,
    op_type: str | None = None,
    domain: str = DEFAULT_DOMAIN,
    shape: ShapeRules = None,
    inputs: Sequence[int] | None = None,
    outputs: Sequence[int] | None = None,
    attrs: Sequence[str] | Mapping[str, int] | None = None,
) -> Callable[[Function], Function]: ...


def onnx_op(
    function: Callable[..., Any] | None = None,
    /,
    *,
    op_type: str | None = None,
    domain: str = DEFAULT_DOMAIN,
    shape: ShapeRules = None,
    inputs: Sequence[int] | None = None,
    outputs: Sequence[int] | None = None,
    attrs: Sequence[str] | Mapping[str, int] | None = None,
) -> Any:
    """Declare a Python operator for the sessions whose options are registered from now on.

    The schema comes from the annotations, or else from `inputs`, `outputs` and `attrs` as in
    onnxruntime-extensions. Declaring a name again replaces the operator, unless only its dtypes
    differ, which adds an overload.
    """

    def declare(function: Function) -> Function:
        name = function_name(function)
        with blame(op_type or name):
            if not callable(function):
                raise TypeError(f"it is not a function; to name one, write op_type={function!r}")
            if (inputs, outputs, attrs) == (None, None, None) and has_tensor_annotations(function):
                signature, name = read_signature(function, shape), pascal_case(name)
            elif shape is None:
                signature = read_keywords(function, inputs, outputs, attrs)
            else:
                raise TypeError("shape= needs annotations, such as x: Tensor[np.float32]")
            operator = Operator(*split_op_type(op_type or name, domain), (signature,))
            if operator.domain in BUILT_IN_DOMAINS:
                raise TypeError(
                    f"an operator in the built-in domain '{operator.domain}' would break unrelated "
                    "models; use another, or declare it in a Plugin and pass that to build()"
                )
            _define(operator)
        return mark(function, Declaration(operator, None))

    return declare if function is None else declare(function)


def _define(operator: Operator) -> None:
    with _lock:
        earlier = _operators[operator.key].overloads if operator.key in _operators else []
        overloads = operator.overloads
        kept = [old for old in earlier if all(_can_overload(old, new) for new in overloads)]
        merged = operator._replace(signatures=(*kept, *overloads))
        bridge.define_operator(merged)
        _operators[operator.key] = merged


def _can_overload(old: Signature, new: Signature) -> bool:
    def outline(signature: Signature) -> object:
        sides = signature.inputs, signature.outputs
        arity = [[p.flags & (OPTIONAL | VARIADIC) for p in side] for side in sides]
        return arity, {attribute.name for attribute in signature.attributes}

    return outline(old) == outline(new) and any(
        a.dtype != b.dtype and ANY not in (a.dtype, b.dtype)
        for a, b in zip(old.inputs, new.inputs, strict=True)
    )
