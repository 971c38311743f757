"""Upper and lower case."""

from ortx_core import Tensor, like

from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import from_bytes, string_tensor, to_bytes


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        'With encoding="utf-8" all of Unicode is upper-cased; the attribute used to be ignored.',
        NUL_DIFFERENCE,
    ],
)
def string_upper(text: Tensor[str], *, encoding: str = "") -> Tensor[str]:
    """Upper-case each string.

    As in TensorFlow, only ASCII letters change by default: "Abcé" gives "ABCé". With
    `encoding="utf-8"` the result is that of Python's `str.upper` under Unicode 14: "Straße" gives
    "STRASSE".
    """
    from . import unicode14

    if encoding == "utf-8":
        return string_tensor(map(unicode14.upper, text.flat), text.shape)
    if encoding:
        raise ValueError(f'encoding is "{encoding}"; use "utf-8", or "" for ASCII only')
    return string_tensor((from_bytes(to_bytes(item).upper()) for item in text.flat), text.shape)


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        'All of Unicode is lower-cased; "Ł", "Ё" and "Σ" used to stay, and "ἐ" became "ἰ".',
        NUL_DIFFERENCE,
    ],
)
def string_lower(text: Tensor[str]) -> Tensor[str]:
    """Lower-case each string.

    The result is that of Python's `str.lower` under Unicode 14, whatever the locale: "ŁÓDŹ" gives
    "łódź", and a sigma that ends a word becomes "ς".
    """
    from . import unicode14

    return string_tensor(map(unicode14.lower, text.flat), text.shape)
