"""What `@onnx_op` and `@plugin.op` share: naming an operator, and what the decorator returns."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from .errors import DeclarationError
from .schema import Operator

if TYPE_CHECKING:
    from .plugin import Plugin

Function = TypeVar("Function", bound=Callable[..., Any])


class Declaration(NamedTuple):
    operator: Operator
    plugin: "Plugin | None"  # None for @onnx_op.


class _DeclaredFunction:
    """Calls the plain function. Unlike one, it does not bind `self` as a class attribute."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)


def mark(function: Function, declaration: Declaration) -> Function:
    marked = function if isinstance(function, type) else _DeclaredFunction(function)
    marked._ortx_declaration = declaration  # type: ignore[union-attr]
    return cast(Function, marked)


def declaration_of(declared: object) -> Declaration:
    # Not getattr: a subclass of an operator is not that operator.
    declaration: Declaration | None = getattr(declared, "__dict__", {}).get("_ortx_declaration")
    if declaration is None:
        raise TypeError(f"{declared!r} is not an operator; declare it with @plugin.op or @onnx_op")
    return declaration


def function_name(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def split_op_type(op_type: str, domain: str) -> tuple[str, str]:
    """The domain and the name, where `op_type` may start with `domain::`."""
    prefix, separator, name = op_type.rpartition("::")
    if not name or "\0" in op_type + domain:
        raise DeclarationError(f"{op_type!r} can't name an operator; give op_type a name")
    domain = prefix if separator else domain
    return "" if domain == "ai.onnx" else domain, name


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Reports a mistake in a declaration under the operator's name."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise DeclarationError(f"{name}: {str(error).removeprefix(f'{name}: ')}.") from None
