"""A model's inputs and outputs, and turning what users write into their tensors."""

import json
import reprlib
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..dtypes import DTYPES, numpy_dtype

Array = NDArray[Any]

_DTYPE_NUMBERS = {f"tensor({dtype.onnx})": number for number, dtype in DTYPES.items()}
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


class Port(NamedTuple):
    """An input or an output."""

    name: str
    dtype: np.dtype[Any] | None  # None for sequences and maps.
    shape: tuple[int | str | None, ...]  # Empty also when the rank is unknown.

    @classmethod
    def of(cls, declared: Any) -> "Port":
        """From an element of `InferenceSession.get_inputs()` or `.get_outputs()`."""
        number = _DTYPE_NUMBERS.get(declared.type)
        return cls(declared.name, numpy_dtype(number) if number else None, tuple(declared.shape))

    @property
    def is_text(self) -> bool:
        return self.dtype is not None and self.dtype.kind == "O"

    def size(self, axis: int) -> int | None:
        """The size of an axis, if the model fixes it."""
        size = self.shape[axis] if axis < len(self.shape) else None
        return size if isinstance(size, int) else None

    def tensor(self, value: Any) -> Array:
        """One row's value, from text, JSON or an array. Raises ValueError."""
        if isinstance(value, str) and self.is_text:
            return self._fit(np.array(self._element(value), object))
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = _parse_list(value)
        if isinstance(value, np.ndarray | np.generic) and value.dtype == self.dtype:
            array = np.asarray(value)
        else:
            elements = np.array(value, object)
            try:
                with np.errstate(over="raise"):
                    array = np.array(list(map(self._element, elements.flat)), self.dtype)
            except ArithmeticError:
                raise ValueError(f"{reprlib.repr(value)} is too large for {self.dtype}") from None
            array = array.reshape(elements.shape)
        return self._fit(array)

    def _element(self, value: Any) -> Any:
        assert self.dtype is not None
        convert: Callable[[Any], Any]
        if self.is_text:
            convert, wanted = _text, "valid text"
        elif self.dtype.kind == "b":
            convert, wanted = _truth, "true or false"
        elif self.dtype.kind in "iu":
            convert, wanted = _integer, "a whole number"
        else:
            convert, wanted = float, "a number like 1234.5, or a list like [1, 2]"
        try:
            element: Any = convert(value)
        except (ValueError, TypeError, KeyError, ArithmeticError):
            shown = "null" if value is None else reprlib.repr(value)
            raise ValueError(f"{shown} is not {wanted}") from None
        # numpy before 2.0 would wrap it around.
        if convert is _integer and not _is_in_range(element, self.dtype):
            raise OverflowError
        return int(element) if convert is _integer else element

    def _fit(self, array: Array) -> Array:
        """A row is the whole input, or the input without its first axis."""
        rank = len(self.shape)
        if not rank or (rank, array.ndim) == (1, 0):
            return array
        fitted = array.reshape((1,) * (rank - 1)) if array.ndim == 0 else array
        axes = range(rank - fitted.ndim, rank)
        if axes.start not in (0, 1) or any(
            self.size(axis) not in (None, size)
            for axis, size in zip(axes, fitted.shape, strict=True)
        ):
            declared = ", ".join(str(size or "?") for size in self.shape)
            raise ValueError(f"a row of shape {list(array.shape)} does not fit [{declared}]")
        return fitted


def _parse_list(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError(f"{reprlib.repr(text)} is not a list like [1, 2]") from None


def _text(value: Any) -> Any:
    # This refuses other types, and lone surrogates.
    return (value if isinstance(value, bytes) else str.encode(value)).decode()


def _truth(value: Any) -> Any:
    return _TRUTHS[str(value).strip().lower()]


def _integer(value: Any) -> Any:
    """Also 12.0 and 1e3, as spreadsheets write them, with no rounding on the way."""
    number = value if isinstance(value, int) else Decimal(str(value))
    if isinstance(number, Decimal) and number != number.to_integral_value():
        raise ValueError
    return number


def _is_in_range(number: int | Decimal, dtype: np.dtype[Any]) -> bool:
    lowest = -(1 << (dtype.itemsize * 8 - 1)) if dtype.kind == "i" else 0
    return lowest <= number < lowest + (1 << dtype.itemsize * 8)
