"""Reads an operator's signature from the annotations of its function or class."""

import inspect
import math
import numbers
import types
from collections.abc import Callable, Sequence
from typing import Any, ForwardRef, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from . import dtypes
from .annotations import Scalar, Tensor, marker_of
from .opaque_types import opaque_type_of
from .schema import OPTIONAL, SCALAR, VARIADIC, Attribute, Parameter, Signature
from .shapes import ShapeRule

ShapeRules = ShapeRule | Sequence[ShapeRule | None] | None

_EMPTY = inspect.Parameter.empty
# Each overload slows the creation of every InferenceSession, whatever its model.
_MAX_OVERLOADS = 512
_ATTRIBUTE_TYPES: dict[Any, tuple[str, Any]] = {  # The name, and what a default must be.
    int: ("int", numbers.Integral),
    bool: ("bool", numbers.Integral),
    float: ("float", numbers.Real),
    str: ("str", str),
    bytes: ("bytes", bytes),
}


def read_signature(function: Callable[..., Any], shape: ShapeRules) -> Signature:
    """Raises TypeError, with a message to put after the operator's name."""
    if isinstance(function, type):
        if not any("__call__" in vars(base) for base in function.__mro__):
            raise TypeError("a class needs a __call__ method, which takes the inputs")
        arguments, returned = _arguments(function.__call__, skip=1)
        constructor = inspect.getattr_static(function, "__init__")
        # Inspecting object's own constructor takes milliseconds of every start-up.
        keywords = [] if constructor is object.__init__ else _arguments(constructor, skip=1)[0]
        keywords = [k for k in keywords if k.kind not in (k.VAR_POSITIONAL, k.VAR_KEYWORD)]
    else:
        everything, returned = _arguments(function)
        arguments = [a for a in everything if a.kind not in (a.KEYWORD_ONLY, a.VAR_KEYWORD)]
        keywords = [a for a in everything if a.kind == a.KEYWORD_ONLY]

    reader = _ParameterReader()
    inputs = tuple(reader.read_input(argument) for argument in arguments)
    outputs = _with_shapes(reader.read_outputs(returned), inputs, shape)
    attributes = tuple(map(_read_attribute, keywords))
    if (count := math.prod(map(len, reader.variables.values()))) > _MAX_OVERLOADS:
        raise TypeError(
            f"its type variables make {count} overloads, and the limit is {_MAX_OVERLOADS}; "
            "list their dtypes, or write Tensor[Any] for an input whose dtype no output needs"
        )
    return Signature(function, inputs, outputs, attributes, tuple(reader.variables.items()))


def has_tensor_annotations(function: Callable[..., Any]) -> bool:
    """Whether the author meant the annotations to be the schema."""

    def mentions_tensor(annotation: Any) -> bool:
        return (
            annotation in (Tensor, Scalar)
            or bool(marker_of(annotation) or opaque_type_of(annotation))
            or any(map(mentions_tensor, get_args(annotation)))
        )

    if isinstance(function, type):
        return True
    if not getattr(function, "__annotations__", None):
        return False
    arguments, returned = _arguments(function)
    return mentions_tensor(returned) or any(
        a.kind == a.KEYWORD_ONLY or mentions_tensor(a.annotation) for a in arguments
    )


def _evaluate(annotated: Any) -> dict[str, Any]:
    try:
        return get_type_hints(annotated, include_extras=True)
    except NameError as error:
        raise TypeError(f"in its annotations, {error}; define it at module level") from None


def _is_quoted(annotation: Any) -> bool:
    return isinstance(annotation, str | ForwardRef) or any(map(_is_quoted, get_args(annotation)))


def _arguments(function: Any, skip: int = 0) -> tuple[list[inspect.Parameter], Any]:
    """The parameters and the return annotation, with postponed annotations evaluated."""
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())[skip:]
    # Evaluating is a large part of a plugin's import, and only quoted annotations need it.
    if not any(map(_is_quoted, getattr(function, "__annotations__", {}).values())):
        return parameters, signature.return_annotation
    hints = _evaluate(function)
    evaluated = [p.replace(annotation=hints.get(p.name, _EMPTY)) for p in parameters]
    return evaluated, hints.get("return", _EMPTY)


def _without_none(annotation: Any) -> tuple[Any, bool]:
    """Splits `X | None` into X and True."""
    if get_origin(annotation) in (Union, types.UnionType):
        others = [member for member in get_args(annotation) if member is not type(None)]
        if len(others) == 1:
            return others[0], True
    return annotation, False


class _ParameterReader:
    def __init__(self) -> None:
        self.variables: dict[str, tuple[int, ...]] = {}

    def read_input(self, argument: inspect.Parameter) -> Parameter:
        if argument.kind in (argument.KEYWORD_ONLY, argument.VAR_KEYWORD):
            raise TypeError(f"'{argument.name}' is an attribute; move it to __init__")
        flags = VARIADIC if argument.kind == argument.VAR_POSITIONAL else 0
        if argument.default is None:
            flags = OPTIONAL
        parameter = self._read("input", argument.name, argument.annotation, flags)
        if argument.default is not None and argument.default is not _EMPTY:
            raise TypeError(f"input '{argument.name}' has a default; only None can be one")
        return parameter

    def read_outputs(self, annotation: Any) -> tuple[Parameter, ...]:
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if hasattr(origin, "_fields") and not opaque_type_of(origin):
            given = dict(zip(getattr(origin, "__parameters__", ()), arguments, strict=False))
            fields = _evaluate(origin).items()
            return tuple(self._read("output", name, hint, 0, given) for name, hint in fields)
        if arguments and (origin is list or (origin is tuple and arguments[-1] is ...)):
            return (self._read("output", "results", arguments[0], VARIADIC),)
        if arguments and origin is tuple:
            numbered = enumerate(arguments)
            return tuple(self._read("output", f"result{i}", hint, 0) for i, hint in numbered)
        return (self._read("output", "result", annotation, 0),)

    def _read(
        self, role: str, name: str, annotation: Any, flags: int, given: dict[Any, Any] | None = None
    ) -> Parameter:
        annotation, is_optional = _without_none(annotation)
        if is_optional and not flags & VARIADIC:
            flags |= OPTIONAL
        if opaque := opaque_type_of(annotation):
            return Parameter(name, dtypes.UINT8, flags, opaque=opaque)
        marker = marker_of(annotation)
        if marker is None:
            is_plain = role == "input" and annotation in _ATTRIBUTE_TYPES
            hint = ", or put it after `*` to make it an attribute" if is_plain else ""
            raise TypeError(f"{role} '{name}' has no dtype; write Tensor[np.float32]{hint}")
        element = (given or {}).get(marker.element_type, marker.element_type)
        if marker.is_scalar:
            if role == "output":
                raise TypeError(f"output '{name}' is a Scalar; only inputs can be, so use Tensor")
            flags |= SCALAR
            element = np.float32 if element is float else element
        if element is Any:
            if role == "output" or marker.is_scalar:
                raise TypeError(f"{role} '{name}' has no dtype; give it one, or a TypeVar")
            return Parameter(name, dtypes.ANY, flags)
        try:
            if isinstance(element, TypeVar):
                self._read_variable(role, element, flags)
                return Parameter(name, dtypes.ANY, flags, variable=element.__name__)
            return Parameter(name, dtypes.dtype_number(element), flags)
        except TypeError as error:
            raise TypeError(f"{role} '{name}': {error}") from None

    def _read_variable(self, role: str, variable: TypeVar, flags: int) -> None:
        if variable.__name__ in self.variables:
            return
        # ONNX Runtime chooses an overload by the inputs that a node has, and by nothing else.
        if role == "output" or flags & OPTIONAL:
            raise TypeError(f"{variable.__name__} must first be the dtype of a required input")
        listed = dict.fromkeys(map(dtypes.dtype_number, variable.__constraints__))
        self.variables[variable.__name__] = tuple(listed or dtypes.DTYPES)


def _with_shapes(
    outputs: tuple[Parameter, ...], inputs: tuple[Parameter, ...], shape: ShapeRules
) -> tuple[Parameter, ...]:
    if shape is None:
        return outputs
    rules = shape if isinstance(shape, Sequence) else [shape] * len(outputs)
    if len(rules) != len(outputs) or not all(isinstance(r, ShapeRule | None) for r in rules):
        raise TypeError(
            f"give shape= one rule from like(), dims() or broadcast(), or {len(outputs)} in a tuple"
        )
    names = [parameter.name for parameter in inputs]
    return tuple(
        output._replace(shape=rule.terms(names)) if rule else output
        for output, rule in zip(outputs, rules, strict=True)
    )


def _read_attribute(argument: inspect.Parameter) -> Attribute:
    annotation, _ = _without_none(argument.annotation)
    default = None if argument.default is _EMPTY else argument.default
    attribute = Attribute(argument.name, "", 0 if argument.default is _EMPTY else OPTIONAL, default)
    if (marker := marker_of(annotation)) and not marker.is_scalar:
        element = marker.element_type
        dtype = dtypes.ANY if element is Any else dtypes.dtype_number(element)
        return attribute._replace(type="tensor", dtype=dtype)

    is_list = get_origin(annotation) in (list, Sequence) and get_args(annotation) != ()
    element = get_args(annotation)[0] if is_list else annotation
    if element not in ((int, float) if is_list else _ATTRIBUTE_TYPES):
        raise TypeError(
            f"attribute '{argument.name}' must be annotated int, bool, float, str, bytes, "
            "list[int], list[float] or Tensor[...]; ONNX Runtime can pass on no other kind"
        )
    name, allowed = _ATTRIBUTE_TYPES[element]
    name = f"list[{name}]" if is_list else name
    if default is not None:
        items = default if is_list and isinstance(default, list | tuple) else [default]
        if (is_list and items is not default) or not all(isinstance(i, allowed) for i in items):
            raise TypeError(
                f"attribute '{argument.name}' is {name}, but its default is {default!r}"
            )
    return attribute._replace(type=name)
