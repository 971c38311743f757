"""Looking strings and vectors up in a table."""

import numpy as np

from ortx_core import Tensor, dims, like

from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import int64_tensor, require_utf8, string_tensor
from .table_text import read_entries, read_vector, read_vector_entries

_BOM_DIFFERENCE = "A byte order mark at the start of map is skipped; it used to join the first key."


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        "A map with CRLF line ends gives the same as one with LF; its values used to end in CR.",
        _BOM_DIFFERENCE,
        NUL_DIFFERENCE,
    ],
)
class StringMapping:
    """Replace each string that is a key of `map` with its value; others stay.

    Each line of `map` is a key, a tab and a value. Blank lines are skipped, and of equal keys the
    last wins.
    """

    def __init__(self, *, map: str = "") -> None:
        self.values = dict(read_entries(map))

    def __call__(self, text: Tensor[str]) -> Tensor[str]:
        return string_tensor((self.values.get(item, item) for item in text.flat), text.shape)


@plugin.op(
    native=True, shape=dims(like("text"), None), differences=[_BOM_DIFFERENCE, NUL_DIFFERENCE]
)
class StringToVector:
    """Look up a vector of integers for each string.

    Each line of `map` is a key, a tab and D integers between spaces. Blank lines are skipped, and
    of equal keys the last wins. `unk` holds the D integers for any other string. The result has
    one more axis than `text`, of size D.
    """

    def __init__(self, *, map: str, unk: str) -> None:
        entries = read_vector_entries(map)
        self.vectors = dict(entries)
        self.unknown = read_vector(unk)
        width = len(entries[0][1])
        if len(self.unknown) != width:
            raise ValueError(f"unk has {len(self.unknown)} integers; it needs {width}, as in map")

    def __call__(self, text: Tensor[str]) -> Tensor[np.int64]:
        vectors = (self.vectors.get(item, self.unknown) for item in text.flat)
        return int64_tensor(vectors, (*text.shape, len(self.unknown)))


@plugin.op(native=True, differences=[_BOM_DIFFERENCE, NUL_DIFFERENCE])
class VectorToString:
    """Look up a string for each vector of integers: StringToVector in reverse.

    Each line of `map` is a string, a tab and D integers between spaces; of equal vectors the last
    wins. Any other vector gives `unk`. The last axis of `vectors` must have size D and is removed,
    except that a scalar or a vector keeps its shape when D is 1.
    """

    def __init__(self, *, map: str, unk: str = "") -> None:
        entries = read_vector_entries(map)
        self.strings = {vector: key for key, vector in entries}
        self.width = len(entries[0][1])
        require_utf8(unk=unk)
        self.unknown = unk

    def __call__(self, vectors: Tensor[np.int64]) -> Tensor[str]:
        if self.width == 1 and vectors.ndim <= 1:
            vectors = vectors[..., np.newaxis]
        if vectors.shape[-1:] != (self.width,):
            raise ValueError(
                f"vectors has shape {list(vectors.shape)}; "
                f"its last axis must have size {self.width}, as in map"
            )
        rows = vectors.reshape(-1, self.width).tolist()
        strings = (self.strings.get(tuple(row), self.unknown) for row in rows)
        return string_tensor(strings, vectors.shape[:-1])
