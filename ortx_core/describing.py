"""Operators in words, for `ortx ops` and the operator reference."""

import inspect

from .dtypes import DTYPES, dtype_name
from .schema import OPTIONAL, SCALAR, VARIADIC, Attribute, Operator, Parameter, Signature
from .shapes import describe_rule


def signature_text(operator: Operator) -> str:
    """As in `Scale(x: T; factor: float = 2.0) -> (result: T) where T is float32 or float64`."""
    return "\n".join(operator.name + _signature(signature) for signature in operator.signatures)


def shape_rules(operator: Operator) -> dict[str, str]:
    """By output, for the outputs that have one."""
    signature = operator.signatures[0]
    names = [parameter.name for parameter in signature.inputs]
    return {out.name: describe_rule(out.shape, names) for out in signature.outputs if out.shape}


def documentation(operator: Operator) -> str:
    return inspect.cleandoc(operator.signatures[0].function.__doc__ or "")


def _signature(signature: Signature) -> str:
    inputs = ", ".join(map(_parameter, signature.inputs))
    attributes = ", ".join(map(_attribute, signature.attributes))
    outputs = ", ".join(map(_parameter, signature.outputs))
    text = f"({inputs}{'; ' * bool(attributes)}{attributes}) -> ({outputs})"
    variables = [
        f"{name} is {'any' if len(dtypes) == len(DTYPES) else ' or '.join(map(dtype_name, dtypes))}"
        for name, dtypes in signature.variables
    ]
    return f"{text} where {', '.join(variables)}" if variables else text


def _parameter(parameter: Parameter) -> str:
    kind = parameter.variable or dtype_name(parameter.dtype)
    if parameter.opaque:
        kind = f"opaque({parameter.opaque.domain},{parameter.opaque.name})"
    star, scalar, optional = (
        mark if parameter.flags & flag else ""
        for flag, mark in ((VARIADIC, "*"), (SCALAR, "[1]"), (OPTIONAL, "?"))
    )
    return f"{star}{parameter.name}{optional}: {kind}{scalar}"


def _attribute(attribute: Attribute) -> str:
    if attribute.default is not None:
        return f"{attribute.name}: {attribute.type} = {attribute.plain_default!r}"
    return f"{attribute.name}{'?' if attribute.flags & OPTIONAL else ''}: {attribute.type}"
