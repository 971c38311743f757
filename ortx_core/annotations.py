"""`Tensor[dtype]` and `Scalar[type]`: the annotations that an operator is declared with."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

import numpy as np


class Marker(NamedTuple):
    element_type: Any
    is_scalar: bool


if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    _Element = TypeVar("_Element")
    Tensor = TypeAliasType("Tensor", np.ndarray[Any, Any], type_params=(_Element,))
    Scalar = Annotated[_Element, "scalar"]
else:

    class Tensor:
        """`Tensor[np.float32]` is a numpy array of that dtype; `Tensor[str]`, of str objects."""

        def __class_getitem__(cls, element_type):
            return Annotated[np.ndarray, Marker(element_type, False)]

    class Scalar:
        """`Scalar[int]` (or float, bool, str) is an input of shape [] or [1], as a plain value."""

        def __class_getitem__(cls, element_type):
            return Annotated[object, Marker(element_type, True)]


def marker_of(annotation: Any) -> Marker | None:
    """What a `Tensor[...]`, `Scalar[...]` or `numpy.typing.NDArray[...]` annotation says."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return next((item for item in arguments if isinstance(item, Marker)), None)
    if origin is np.ndarray and len(arguments) == 2 and get_args(arguments[1]):
        return Marker(get_args(arguments[1])[0], False)
    if getattr(origin, "__name__", "") == "NDArray":  # A type alias in later versions of numpy.
        return Marker(arguments[0], False)
    return None
