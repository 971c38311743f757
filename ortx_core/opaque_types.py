"""Opaque types: named records of tensors, which travel through a graph as tagged uint8 tensors."""

from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

import numpy as np

from .annotations import Tensor, marker_of
from .dtypes import dtype_number
from .errors import DeclarationError
from .host import bridge
from .schema import Field, OpaqueType

Record = TypeVar("Record", bound=tuple[Any, ...])


def opaque(domain: str, name: str | None = None) -> Callable[[type[Record]], type[Record]]:
    """Declare a NamedTuple of tensors as the type `opaque(domain,name)`."""

    def declare(record: type[Record]) -> type[Record]:
        if not hasattr(record, "_fields"):
            raise DeclarationError(f"{record.__name__}: an opaque type must be a NamedTuple")
        hints = get_type_hints(record, include_extras=True)
        fields = tuple(_read_field(record, field, hint) for field, hint in hints.items())
        declared = OpaqueType(domain, name or record.__name__, fields, record)
        record._ortx_opaque = declared  # type: ignore[attr-defined]
        return record

    return declare


def _read_field(record: type, name: str, annotation: Any) -> Field:
    marker = marker_of(annotation)
    try:
        if marker is None or marker.is_scalar or marker.element_type is Any:
            raise TypeError("write it as Tensor[np.int64], with one dtype")
        return Field(name, dtype_number(marker.element_type))
    except TypeError as error:
        raise DeclarationError(f"{record.__name__}: field '{name}': {error}") from None


def opaque_type_of(record: object) -> OpaqueType | None:
    return getattr(record, "_ortx_opaque", None)


def _require_opaque(record: type) -> OpaqueType:
    declared = opaque_type_of(record)
    if declared is None:
        raise TypeError(f"{record.__name__} is not an opaque type; declare it with @opaque")
    return declared


def pack(value: tuple[Any, ...]) -> Tensor[np.uint8]:
    """The tensor to feed to a graph input that is opaque."""
    return bridge.pack(_require_opaque(type(value)), value)


def unpack(record: type[Record], payload: Tensor[np.uint8]) -> Record:
    """The value in a graph output that is opaque. Raises ValueError for a wrong or damaged one."""
    value: Record = bridge.unpack(_require_opaque(record), payload.tobytes())
    return value
