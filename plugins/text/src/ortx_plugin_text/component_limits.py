"""The kernels' limits on a tokenizer's components, for the fallbacks."""

import base64
import functools
import json
from collections.abc import Callable, Iterator
from typing import Any

Step = dict[str, Any]

MOST_COMPONENTS = 256
MOST_GROWTH = 128
_ALWAYS_ALLOWED_BYTES = 4096
# How far past the limit one step may be let run, to see whether it really gets there.
_SPARE_BYTES = 2**28
# NFKC makes U+FDFA eleven times as long, which is the most of any step that inserts no text.
_PLAIN_GROWTH = 11
_KEPT_STAGES = 8
_MEMBERS = ("normalizers", "pretokenizers", "processors", "decoders")


def components(step: Step | None) -> Iterator[Step]:
    """The step, and all those in it if it is a Sequence, in their order."""
    if step:
        yield step
        for key in _MEMBERS:
            for member in step.get(key, ()):
                yield from components(member)


def _allowed(size: int) -> int:
    return _ALWAYS_ALLOWED_BYTES + MOST_GROWTH * size


def check_growth(before: int, after: int) -> None:
    if after > _allowed(before):
        raise ValueError(
            f"the tokenizer makes a text over {MOST_GROWTH} times as long; "
            "remove the components that repeat or lengthen it"
        )


def _most_growth(step: Step) -> int:
    inserted = [(step.get("content", "") + step.get("prepend", "")).encode()]
    character_map = base64.b64decode(step.get("precompiled_charsmap", ""))
    inserted += character_map[4 + int.from_bytes(character_map[:4], "little") :].split(b"\0")
    # A regex may match the empty string before each character, and after the last.
    return _PLAIN_GROWTH + 2 * max(map(len, inserted))


class GrowthWatch:
    """tokenizers can't be stopped as it runs, and a few dozen steps could fill any memory. So this
    tries the first steps of a stage alone, wherever the next could take a text past the limit."""

    def __init__(self, stage: Step | None, sequence: Any, members: str) -> None:
        self._steps = [step for step in components(stage) if step["type"] != "Sequence"]
        self._growths = [*map(_most_growth, self._steps), 1]
        self._sequence, self._members = sequence, members
        # Reading a character map takes far longer than running it on a text.
        self._first_steps = functools.lru_cache(_KEPT_STAGES)(self._make_first_steps)

    def _make_first_steps(self, count: int) -> Any:
        stage = self._sequence([])
        state = {"type": "Sequence", self._members: self._steps[:count]}
        stage.__setstate__(json.dumps(state).encode())
        return stage

    def check(self, first_size: int, apply: Callable[[Any], str]) -> None:
        """`apply` runs a stage on the input, which has `first_size` bytes."""
        size = first_size
        for count, growth in enumerate(self._growths):
            if size * growth > _allowed(first_size):
                size = len(apply(self._first_steps(count)).encode())
            check_growth(first_size, max(size, size * growth - _SPARE_BYTES))
            size *= growth
