"""StringEqual and MaskedFill."""

import numpy as np
import pytest
from string_cases import blank, both, refuses, scalar

from ortx_plugin_strings.selection import masked_fill, string_equal


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((), ()),
        ((2, 2), (2,)),
        ((3, 1), (1, 4)),
        ((), (2, 3)),
        ((2, 1, 3), (5, 1)),
        ((0, 3), (1,)),
        ((70, 1, 9), (33, 9)),
    ],
)
def test_equal_broadcasts_as_numpy(left, right):
    rng = np.random.default_rng(0)
    words = np.array(["a\0b", "a\0c", "é"], dtype=object)
    a, b = rng.integers(3, size=left), rng.integers(3, size=right)
    inputs = np.asarray(words[a], dtype=object), np.asarray(words[b], dtype=object)
    assert both(string_equal, *inputs) == (a == b).tolist()


def test_equal_refuses(backend):
    refuses(backend, r"\[2, 3\] and \[2\] do not broadcast", string_equal, blank(2, 3), blank(2))
    refuses(backend, "limit", string_equal, blank(10**5, 1), blank(10**5))


def test_masked_fill():
    assert both(masked_fill, ["a", "b\0", ""], [False, True, True]) == ["b\0", ""]
    assert both(masked_fill, scalar("a"), True) == ["a"]
    assert both(masked_fill, scalar("a"), False) == []


@pytest.mark.parametrize(("text", "mask"), [((2,), (3,)), ((), (1,)), ((2, 2), (2, 2))])
def test_masked_fill_refuses(text, mask, backend):
    refuses(backend, "two vectors", masked_fill, blank(*text), np.ones(mask, bool))
