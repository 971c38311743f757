from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .schema import OpaqueType, Operator
from .shapes import Term

# None for an unknown rank; a dimension is a size, a symbol or None.
_Shape: TypeAlias = Sequence[int | str | None] | None

HOST_FILE_NAME: str
MANIFEST_NAME: str

class HostError(ValueError): ...

def load_plugin(path: str) -> str:
    """Load a plugin's library for good, and return its fingerprint ("" if it has none)."""

def define_operator(operator: Operator) -> None:
    """Add or replace one of the process's own operators."""

def publish_operators(key: str, operators: Iterable[Operator]) -> None:
    """Let manifests name these operators. Does nothing if the key is known."""

def remember_manifest(stub_path: str, text: str) -> None:
    """Use this text for the stub, whatever lies beside it."""

def max_output_bytes() -> int: ...
def check_output_size(shape: Sequence[int], dtype: int) -> None: ...
def apply_shape_rule(terms: Sequence[Term], shapes: Sequence[_Shape]) -> _Shape: ...
def pack(opaque: OpaqueType, value: Any) -> NDArray[np.uint8]: ...
def unpack(opaque: OpaqueType, payload: bytes) -> Any: ...
