"""`Plugin`: a named set of operators, with a compiled library if it has kernels."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from .declaring import Declaration, Function, blame, function_name, mark, pascal_case, split_op_type
from .errors import DeclarationError
from .schema import BUILT_IN_DOMAINS, DEFAULT_DOMAIN, Operator
from .signatures import ShapeRules, read_signature
from .system import library_file_name

if TYPE_CHECKING:
    from .commands import Commands

CommandAdder: TypeAlias = "Callable[[Commands], None]"


class Plugin:
    """What an `ortx` entry point names.

    The kernels are in `library`; by default that is `libortx_NAME.so` in the declaring package.
    """

    def __init__(
        self,
        name: str,
        *,
        domain: str = DEFAULT_DOMAIN,
        library: str | os.PathLike[str] | None = None,
    ) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
            raise DeclarationError(f"{name!r} can't name a plugin; use letters, digits, _ and -")
        self.name = name
        self.domain = domain
        self.operators: tuple[Operator, ...] = ()
        self._library = None if library is None else os.path.abspath(library)
        self._module: str = sys._getframe(1).f_globals.get("__name__", "")
        self.command_adders: list[CommandAdder] = []

    def __repr__(self) -> str:
        return f"Plugin({self.name!r})"

    @overload
    def op(self, function: Function, /) -> Function: ...

    @overload
    def op(
        self,
        /,
        *,
        native: bool = False,
        shape: ShapeRules = None,
        op_type: str | None = None,
        domain: str | None = None,
        also_in: Sequence[str] = (),
        differences: Sequence[str] = (),
    ) -> Callable[[Function], Function]: ...

    def op(
        self,
        function: Callable[..., Any] | None = None,
        /,
        *,
        native: bool = False,
        shape: ShapeRules = None,
        op_type: str | None = None,
        domain: str | None = None,
        also_in: Sequence[str] = (),
        differences: Sequence[str] = (),
    ) -> Any:
        """Declare an operator from an annotated function, or a class if it has state.

        With `native`, the library has a kernel and the function is its fallback. `also_in` lists
        more domains, and `differences` the results that differ from onnxruntime-extensions'.
        """

        def declare(function: Function) -> Function:
            name = op_type or pascal_case(function_name(function))
            home, name = split_op_type(name, self.domain if domain is None else domain)
            with blame(name):
                if isinstance(also_in, str) or isinstance(differences, str):
                    raise TypeError("also_in and differences take lists of strings")
                signature = read_signature(function, shape)
                operator = Operator(home, name, (signature,), native, tuple(differences))
                copies = [operator._replace(domain=other) for other in (home, *also_in)]
                if {copy.key for copy in copies} & {known.key for known in self.operators}:
                    raise TypeError(
                        f"plugin '{self.name}' has it already; list several dtypes with a TypeVar"
                    )
            self.operators += tuple(copies)
            return mark(function, Declaration(operator, self))

        return declare if function is None else declare(function)

    def commands(self, add: CommandAdder) -> CommandAdder:
        """Declare a function that adds subcommands to `ortx`, given argparse's subparsers.

        Each sets `run`, a function of the parsed arguments, with `set_defaults`.
        """
        self.command_adders.append(add)
        return add

    @property
    def native_operators(self) -> tuple[Operator, ...]:
        return tuple(operator for operator in self.operators if operator.native)

    @property
    def loads_only_when_named(self) -> bool:
        return any(operator.domain in BUILT_IN_DOMAINS for operator in self.operators)

    def find_library(self) -> str | None:
        if self._library:
            return self._library
        package = self._module
        while package:
            for folder in getattr(sys.modules.get(package), "__path__", ()):
                path = os.path.join(folder, library_file_name(f"ortx_{self.name}"))
                if os.path.exists(path):
                    return os.path.abspath(path)
            package = package.rpartition(".")[0]
        return None
