"""StringLength, StringStrip and StringSubstring."""

import numpy as np
from string_cases import blank, both, ints, random_texts, refuses, scalar

from ortx_plugin_strings.characters import string_length, string_strip, string_substring


def test_length_counts_code_points():
    assert both(string_length, [["", "é"], ["a\0b", "東京🧐"]]) == [[0, 1], [3, 3]]
    text = random_texts(1, count=5000, longest=40)
    assert both(string_length, text) == [len(item) for item in text]


def test_strip():
    text = [" a b\t\n", " \t\n\v\f\r", "", "\u00a0a\x1c", "\0 "]
    assert both(string_strip, text) == ["a b", "", "", "\u00a0a\x1c", "\0"]


def test_substring_is_a_python_slice():
    text = random_texts(2, count=50)
    extremes = [-(2**63), -20, -3, -1, 0, 1, 2, 9, 20, 2**63 - 1]
    starts, lengths = np.meshgrid(extremes, extremes)
    pairs = list(zip(starts.ravel().tolist(), lengths.ravel().tolist(), strict=True))
    assert both(string_substring, text[:, None], starts.ravel(), lengths.ravel()) == [
        [item[start:][: length if length >= 0 else None] for start, length in pairs]
        for item in text
    ]


def test_windows_over_one_long_string():
    text = "".join(random_texts(3, count=500))
    starts = np.arange(-len(text) - 2, len(text) + 2, 7)
    windows = [text[start:][:70] for start in starts]
    assert both(string_substring, scalar(text), starts, 70) == windows


def test_substring_shapes(backend):
    assert both(string_substring, scalar("abc"), 1, ints(1)) == "b"
    refuses(backend, "do not broadcast", string_substring, blank(3), ints(0, 1), 1)
    refuses(backend, r"length has shape \[2\]", string_substring, blank(2), 0, ints(0, 1))
    refuses(backend, "limit", string_substring, blank(10**5, 1), np.zeros(10**5, np.int64), 1)
