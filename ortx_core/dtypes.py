"""The element types that a custom operator can carry, by their numbers in ONNX."""

import functools
from typing import Any, NamedTuple

import numpy as np


class Dtype(NamedTuple):
    name: str  # As numpy or ml_dtypes spells it.
    onnx: str
    cpp: str


ANY, FLOAT, UINT8, INT64, STRING, BOOL = 0, 1, 2, 7, 8, 9

DTYPES = {
    FLOAT: Dtype("float32", "float", "float"),
    UINT8: Dtype("uint8", "uint8", "uint8_t"),
    3: Dtype("int8", "int8", "int8_t"),
    4: Dtype("uint16", "uint16", "uint16_t"),
    5: Dtype("int16", "int16", "int16_t"),
    6: Dtype("int32", "int32", "int32_t"),
    INT64: Dtype("int64", "int64", "int64_t"),
    STRING: Dtype("str", "string", "ortx::String"),
    BOOL: Dtype("bool", "bool", "bool"),
    10: Dtype("float16", "float16", "ortx::Float16"),
    11: Dtype("float64", "double", "double"),
    12: Dtype("uint32", "uint32", "uint32_t"),
    13: Dtype("uint64", "uint64", "uint64_t"),
    16: Dtype("bfloat16", "bfloat16", "ortx::BFloat16"),
    17: Dtype("float8_e4m3fn", "float8e4m3fn", "ortx::Float8E4M3FN"),
    18: Dtype("float8_e4m3fnuz", "float8e4m3fnuz", "ortx::Float8E4M3FNUZ"),
    19: Dtype("float8_e5m2", "float8e5m2", "ortx::Float8E5M2"),
    20: Dtype("float8_e5m2fnuz", "float8e5m2fnuz", "ortx::Float8E5M2FNUZ"),
}
_NUMBERS = {dtype.name: number for number, dtype in DTYPES.items()}


@functools.cache
def dtype_number(element_type: Any) -> int:
    """ONNX's number for anything that numpy takes as a dtype. Raises TypeError."""
    dtype = np.dtype(element_type)
    if dtype.kind in "OUST":
        return STRING
    if dtype.name not in _NUMBERS:
        raise TypeError(f"ONNX Runtime can't carry {dtype.name} through a custom operator")
    return _NUMBERS[dtype.name]


def dtype_name(number: int) -> str:
    return "any" if number == ANY else DTYPES[number].name


def numpy_dtype(number: int) -> np.dtype[Any]:
    name = "object" if number == STRING else DTYPES[number].name
    if name.startswith(("bfloat", "float8")):
        import ml_dtypes

        element: type[np.generic] = getattr(ml_dtypes, name)
        return np.dtype(element)
    return np.dtype(name)
