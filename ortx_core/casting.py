"""Casts a Python operator's result to its declared dtype, if that loses nothing but precision."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .dtypes import STRING, dtype_name, numpy_dtype
from .errors import ResultError


def cast_result(value: object, dtype: int, name: str) -> NDArray[Any]:
    """A C-contiguous array. The bridge calls this for results that need more than a copy."""
    try:
        return _as_strings(value) if dtype == STRING else _as_numbers(value, numpy_dtype(dtype))
    except (TypeError, ValueError) as error:
        raise ResultError(
            f"output '{name}' is declared {dtype_name(dtype)}, but {error}; "
            "convert the result, or change the declaration"
        ) from None


def _as_strings(value: object) -> NDArray[Any]:
    strings = np.asarray(value, dtype=object, order="C")
    for item_type in set(map(type, strings.ravel().tolist())):
        if not issubclass(item_type, str | bytes):
            raise TypeError(f"the result holds a value of type {item_type.__name__}")
    return strings


def _is_float(dtype: np.dtype[Any]) -> bool:
    return "float" in dtype.name  # The kind is not "f" for the types of ml_dtypes.


def _as_numbers(value: object, target: np.dtype[Any]) -> NDArray[Any]:
    if value is None:
        raise TypeError("the result is None")
    source = np.asarray(value)
    if source.dtype == object:
        source = np.array(source.tolist()).reshape(source.shape)
    if source.size == 0:
        return np.empty(source.shape, target)
    is_integer = source.dtype.kind in "iu"
    if not (
        source.dtype.kind == "b"
        or (is_integer and target.kind != "b")
        or (_is_float(source.dtype) and _is_float(target))
    ):
        raise TypeError(f"the result is {source.dtype.name}, which can't be safely cast to that")

    with np.errstate(all="ignore"):
        result = source.astype(target, order="C", copy=False)
        if is_integer:
            lost = (result.astype(source.dtype) != source) | ((result < 0) != (source < 0))
        elif (finite := np.isfinite(result)).all():
            return result
        else:
            lost = np.isfinite(source) & ~finite
    if lost.any():
        raise ValueError(f"the {source.dtype.name} result {source[lost].flat[0]} does not fit")
    return result
