"""When two results count as the same, and when one obeys a shape rule."""

from collections.abc import Sequence
from typing import Any

import numpy as np

# Kernels may sum in another order than numpy. By bytes in an element, relative to the largest.
_TOLERANCES = {2: 1e-2, 4: 1e-4, 8: 1e-9}


def assert_same(actual: Any, expected: Any, what: str = "") -> None:
    """Compare arrays, or tuples of them, as `check` does: exactly, but for rounding in floats."""
    if isinstance(actual, tuple | list):
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, what)
    elif (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        one, other = (f"{array.dtype}{list(array.shape)}" for array in (actual, expected))
        raise AssertionError(f"{what}: {one} against {other}")
    elif actual.dtype.kind == "f":
        tolerance = _TOLERANCES[actual.itemsize]
        scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        np.testing.assert_allclose(
            actual, expected, tolerance, tolerance * scale / 10, err_msg=what
        )
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=what, strict=True)


def assert_shape(actual: Sequence[int], rule: Sequence[Any] | None, what: str) -> None:
    if rule is not None and (
        len(rule) != len(actual)
        or any(r not in (None, a) for r, a in zip(rule, actual, strict=True))
    ):
        raise AssertionError(
            f"{what}: the shape rule gives {rule}, but the shape is {list(actual)}"
        )
