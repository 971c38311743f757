"""What is known of an operator once it is declared. The numbers are those of ortx/abi.h."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .dtypes import ANY
from .shapes import Term

DEFAULT_DOMAIN = "ai.onnx.contrib"
# An operator registered in one of these breaks unrelated models that don't import the domain.
# ONNX Runtime's own are among them, because its optimiser adds their nodes to any model.
BUILT_IN_DOMAINS = (
    *("", "ai.onnx", "ai.onnx.ml", "ai.onnx.training", "ai.onnx.preview.training"),
    *("com.microsoft", "com.microsoft.nchwc", "com.ms.internal.nhwc"),
)

OPTIONAL, VARIADIC, SCALAR = 1, 2, 4

ATTRIBUTE_KINDS = {
    "float": 1,
    "int": 2,
    "bool": 2,
    "str": 3,
    "bytes": 3,
    "tensor": 4,
    "list[float]": 6,
    "list[int]": 7,
}


class Field(NamedTuple):
    name: str
    dtype: int


class OpaqueType(NamedTuple):
    domain: str
    name: str
    fields: tuple[Field, ...]
    record: type


class Parameter(NamedTuple):
    """An input or an output."""

    name: str
    dtype: int
    flags: int = 0
    variable: str | None = None  # The type variable that gives the dtype.
    opaque: OpaqueType | None = None
    shape: tuple[Term, ...] = ()

    @property
    def is_required(self) -> bool:
        return not self.flags & (OPTIONAL | VARIADIC)


class Attribute(NamedTuple):
    name: str
    type: str  # A key of ATTRIBUTE_KINDS.
    flags: int = 0
    default: Any = None
    dtype: int = ANY

    @property
    def kind(self) -> int:
        return ATTRIBUTE_KINDS[self.type]

    @property
    def plain_default(self) -> Any:
        """The default in built-in types, whose text is the same with any version of numpy."""
        if self.default is None or self.type in ("str", "bytes"):
            return self.default
        return np.asarray(self.default, float if "float" in self.type else None).tolist()

    def from_host(self, value: Any) -> Any:
        """The declared Python value, from the bytes or the array that the bridge makes."""
        if self.type == "tensor":
            value.flags.writeable = False  # Every run gets this same array.
        if self.type in ("tensor", "bytes"):
            return value
        if self.type == "str":
            return value.decode("utf-8", "surrogateescape")
        return bool(value) if self.type == "bool" else value.tolist()


class Signature(NamedTuple):
    function: Callable[..., Any]  # A class, for an operator with state.
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    variables: tuple[tuple[str, tuple[int, ...]], ...] = ()  # Each with its dtypes.

    @property
    def has_state(self) -> bool:
        return isinstance(self.function, type)

    def expand(self) -> list["Signature"]:
        """One signature for each way to fill in the type variables."""
        names = [name for name, _ in self.variables]
        choices = itertools.product(*(dtypes for _, dtypes in self.variables))
        return [self._with_dtypes(dict(zip(names, choice, strict=True))) for choice in choices]

    def _with_dtypes(self, chosen: dict[str, int]) -> "Signature":
        def fill(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
            return tuple(
                p._replace(dtype=chosen[p.variable], variable=None) if p.variable else p
                for p in parameters
            )

        return self._replace(inputs=fill(self.inputs), outputs=fill(self.outputs), variables=())

    def accepts(self, dtypes: Sequence[int]) -> bool:
        """Whether an overload fits a node's input dtypes; ANY stands for an omitted input."""
        pairs = zip(self.inputs, dtypes, strict=False)
        return all(ANY in (p.dtype, dtype) or p.dtype == dtype for p, dtype in pairs)

    def with_attributes(self, keywords: dict[str, Any]) -> Callable[..., Any]:
        """The function of one node's inputs."""
        if self.has_state:
            instance: Callable[..., Any] = self.function(**keywords)
            return instance
        return functools.partial(self.function, **keywords) if keywords else self.function

    def bind(self, values: Sequence[Any]) -> Callable[..., Any]:
        """Called by the bridge once for each node, with None for each absent attribute."""
        pairs = zip(self.attributes, values, strict=True)
        return self.with_attributes({a.name: a.from_host(v) for a, v in pairs if v is not None})


class Operator(NamedTuple):
    domain: str
    name: str
    signatures: tuple[Signature, ...]
    native: bool = False
    differences: tuple[str, ...] = ()  # From the results of onnxruntime-extensions.

    @property
    def key(self) -> tuple[str, str]:
        return self.domain, self.name

    @property
    def overloads(self) -> list[Signature]:
        return [overload for signature in self.signatures for overload in signature.expand()]


def parameter_at(parameters: Sequence[Parameter], index: int) -> Parameter:
    """The parameter that takes a node's input or output number `index`."""
    return parameters[min(index, len(parameters) - 1)]
