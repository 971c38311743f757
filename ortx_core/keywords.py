"""Reads an operator's signature from onnxruntime-extensions' keywords."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .dtypes import DTYPES, FLOAT, STRING, numpy_dtype
from .schema import OPTIONAL, Attribute, Parameter, Signature


class PyCustomOpDef:
    """The dtypes for `onnx_op`'s keywords."""

    dt_float = 1
    dt_uint8 = 2
    dt_int8 = 3
    dt_uint16 = 4
    dt_int16 = 5
    dt_int32 = 6
    dt_int64 = 7
    dt_string = 8
    dt_bool = 9
    dt_float16 = 10
    dt_double = 11
    dt_uint32 = 12
    dt_uint64 = 13
    dt_complex64 = 14  # Names only: ONNX Runtime can't carry complex numbers.
    dt_complex128 = 15
    dt_bfloat16 = 16


def read_keywords(
    function: Callable[..., Any],
    inputs: Sequence[int] | None,
    outputs: Sequence[int] | None,
    attrs: Sequence[str] | Mapping[str, int] | None,
) -> Signature:
    """Raises TypeError, with a message to put after the operator's name."""
    if isinstance(attrs, str):
        raise TypeError(f"attrs must be a list or a dict; write attrs=[{attrs!r}]")
    typed = attrs if isinstance(attrs, Mapping) else dict.fromkeys(attrs or (), STRING)
    accepted = _parameters_of(function)
    signature = Signature(
        function,
        _read_parameters("input", inputs),
        _read_parameters("output", outputs),
        tuple(_read_attribute(name, dtype, accepted) for name, dtype in typed.items()),
    )
    try:
        accepted.bind(*(() if signature.has_state else signature.inputs), **typed)
    except TypeError as error:
        raise TypeError(
            f"the function can't take {len(signature.inputs)} input(s) and the attributes "
            f"{list(typed)} ({error}); make inputs= and attrs= match its parameters"
        ) from None
    return signature


def _parameters_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # A compiled function may not say what it takes.
        return inspect.signature(lambda *inputs, **attributes: None)


def _check_dtype(what: str, dtype: int) -> int:
    if dtype in (PyCustomOpDef.dt_complex64, PyCustomOpDef.dt_complex128):
        raise TypeError(f"{what} is complex, which ONNX Runtime can't carry; use pairs of floats")
    if not isinstance(dtype, int) or dtype not in DTYPES:
        raise TypeError(f"{what} has the dtype {dtype!r}; use one of PyCustomOpDef.dt_*")
    return dtype


def _read_parameters(role: str, dtypes: Sequence[int] | None) -> tuple[Parameter, ...]:
    if not isinstance(dtypes, Sequence | None):
        raise TypeError(f"{role}s must be a list of PyCustomOpDef.dt_*")
    numbered = enumerate([FLOAT] if dtypes is None else dtypes)
    return tuple(Parameter(f"{role}{i}", _check_dtype(f"{role} {i}", d)) for i, d in numbered)


def _read_attribute(name: str, dtype: int, accepted: inspect.Signature) -> Attribute:
    kind = numpy_dtype(_check_dtype(f"attribute '{name}'", dtype)).kind
    type_name = {"O": "str", "b": "bool", "i": "int", "u": "int"}.get(kind, "float")
    parameter = accepted.parameters.get(name)
    if parameter is None:  # It goes to **kwargs, if the node has it.
        return Attribute(name, type_name, OPTIONAL)
    if parameter.default is parameter.empty:
        return Attribute(name, type_name)
    return Attribute(name, type_name, OPTIONAL, parameter.default)
