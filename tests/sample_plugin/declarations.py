"""A plugin that uses every feature of the SDK. Its kernels are in kernels.cc."""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from ortx_core import Plugin, Scalar, Tensor, broadcast, check_output_size, dims, like, opaque

Number = TypeVar("Number", np.float32, np.int64)
AWKWARD_TEXT = 'é"\\\n\0??/ */'


@opaque("test.sample")
class Labelled(NamedTuple):
    labels: Tensor[str]
    weights: Tensor[np.float32]


class Measures(NamedTuple):
    lengths: Tensor[np.int64]
    splits: Tensor[np.int64] | None


plugin = Plugin("sample", domain="test.sample")


@plugin.op(native=True, shape=like("x"), also_in=["test.other"])
def scale(x: Tensor[Number], *, factor: float = 2.0) -> Tensor[Number]:
    """Multiply every element by `factor`."""
    return (x * np.float32(factor)).astype(x.dtype)


@plugin.op(native=True, shape=dims(None))
def zeros(count: Scalar[int], extra: Scalar[bool] | None = None) -> Tensor[np.float32]:
    shape = [count + bool(extra)]
    check_output_size(shape, np.float32)
    return np.zeros(shape, np.float32)


@plugin.op(native=True)
def count_each(*tensors: Tensor[Any]) -> list[Tensor[np.int64]]:
    return [np.int64(tensor.size) for tensor in tensors]


@plugin.op(native=True, shape=like("text"))
class Prefix:
    def __init__(self, *, prefix: str = AWKWARD_TEXT) -> None:
        self.prefix = prefix

    def __call__(self, text: Tensor[str]) -> Tensor[str]:
        return np.frompyfunc(self.prefix.__add__, 1, 1)(text)


@plugin.op(native=True, shape=(like("text"), dims(like("text")[0] + 1)))
def measure(text: Tensor[str]) -> Measures:
    lengths = [len(item.encode()) for item in text]
    return Measures(lengths, np.cumsum([0, *lengths]))


@plugin.op(native=True)
def echo_attributes(
    *,
    required: int,
    default: bool = True,
    ints: list[int] = [-(2**63), 7],  # noqa: B006
    floats: list[float] = [float("inf"), 0.5],  # noqa: B006
    blob: bytes | None = None,
    table: Tensor[np.int32] | None = None,
) -> Tensor[np.float64]:
    rest = [*(blob or b""), *(() if table is None else table.flat)]
    return np.array([required, default, *ints, *floats, *rest], np.float64)


@plugin.op(native=True)
def label(labels: Tensor[str], weights: Tensor[np.float32]) -> Labelled:
    return Labelled(labels, weights)


@plugin.op(native=True)
def unlabel(value: Labelled) -> tuple[Tensor[str], Tensor[np.float32]]:
    return value.labels, value.weights


@plugin.op(native=True)
def misbehave(how: Scalar[str]) -> Tensor[np.float32]:
    raise ValueError(how)


@plugin.op(shape=broadcast("a", "b"))
def python_add(a: Tensor[np.float32], b: Tensor[np.float32]) -> Tensor[np.float32]:
    return a + b
