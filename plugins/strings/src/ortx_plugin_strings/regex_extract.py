"""Extracting the first match of a regular expression."""

from typing import NamedTuple

import numpy as np

from ortx_core import Scalar, Tensor, like

from .declaration import plugin
from .re2_pattern import Re2Pattern
from .string_tensors import from_bytes, string_tensor, to_bytes
from .work_limit import WorkLimit


class Extracted(NamedTuple):
    values: Tensor[str]
    matched: Tensor[np.bool_] | None


@plugin.op(native=True, shape=(like("text"), like("text")))
class StringRegexExtract:
    r"""Take the first match of an RE2 pattern out of each string.

    `group` chooses a capture group, and 0 the whole match. By default it is the first group if the
    pattern has one, else the whole match: `@(\w+)` takes "example" out of "me@example.org".

    Where the pattern does not match, or the group takes no part, the value is "" and `matched` is
    false. To get every match, split with StringRegexSplitWithOffsets and `keep`.
    """

    def __init__(self, *, group: int | None = None) -> None:
        self.group = group

    def __call__(self, text: Tensor[str], pattern: Scalar[str]) -> Extracted:
        compiled, work = Re2Pattern(pattern, "pattern"), WorkLimit()
        group = min(1, compiled.groups) if self.group is None else self.group
        if not 0 <= group <= compiled.groups:
            raise ValueError(f"group is {group}, but pattern has the groups 0 to {compiled.groups}")

        def extract(item: bytes) -> str | None:
            work.start_string(len(item))
            spans = compiled.search(item, 0, work)
            return (
                from_bytes(item[slice(*spans[group])]) if spans and spans[group][0] >= 0 else None
            )

        found = [extract(to_bytes(item)) for item in text.flat]
        matched = np.array([value is not None for value in found], np.bool_).reshape(text.shape)
        return Extracted(string_tensor((value or "" for value in found), text.shape), matched)
