"""StringSplit. TensorFlow's own results are among the converted models."""

import pytest
from string_cases import blank, both, random_texts, refuses

from ortx_plugin_strings.splitting import string_split


def test_empty_tokens_and_strings():
    text = [",a,,b", "", ","]
    assert both(string_split, text, ",", False) == [
        [[0, 0], [0, 1], [0, 2], [0, 3], [2, 0], [2, 1]],
        ["", "a", "", "b", "", ""],
        [3, 4],
    ]
    assert both(string_split, text, ",", True) == [[[0, 0], [0, 1]], ["a", "b"], [3, 2]]
    assert both(string_split, blank(0), ",", True) == [[], [], [0, 0]]


def test_characters_stay_whole():
    assert both(string_split, ["é東\0🧐"], "", False)[1] == ["é", "東", "\0", "🧐"]
    assert both(string_split, ["aèbéc、d。e"], "é、", False)[1] == ["aèb", "c", "d。e"]


@pytest.mark.parametrize("skip_empty", [False, True])
@pytest.mark.parametrize("delimiters", [" ", "^a-c]\\", "\0 é🧐", ""])
def test_random_text(delimiters, skip_empty):
    text = random_texts(7, count=1000, longest=40)
    _, values, _ = both(string_split, text, delimiters, skip_empty)
    assert "".join(values) == "".join(c for item in text for c in item if c not in delimiters)


@pytest.mark.parametrize("shape", [(), (2, 2)])
def test_other_ranks(shape, backend):
    refuses(backend, "to a vector", string_split, blank(*shape), ",", True)
