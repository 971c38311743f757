"""StringConcat, StringJoin and StringNGrams. More n-grams are among the converted models."""

import numpy as np
import pytest
from string_cases import blank, both, ints, random_texts, refuses, scalar

from ortx_plugin_strings.joining import string_concat, string_join
from ortx_plugin_strings.ngrams import string_ngrams


def test_concat(backend):
    assert both(string_concat, [["a\0", ""]], [["b", "é" * 600]]) == [["a\0b", "é" * 600]]
    assert both(string_concat, scalar("a"), scalar("b")) == "ab"
    refuses(backend, r"\[2\] and \[1\] differ", string_concat, blank(2), blank(1))


@pytest.mark.parametrize("axis", range(-3, 3))
def test_join_along_each_axis(axis):
    text = random_texts(5, count=3000).reshape(10, 20, 15)
    expected = np.add.reduce(text + "→", axis=axis)
    assert both(string_join, text, "→", axis) == [[s[:-1] for s in row] for row in expected]


def test_join_of_low_ranks_and_empty_axes():
    assert both(string_join, scalar("a"), ",", 7) == ["a"]
    assert both(string_join, ["a", "b"], ",", 0) == ["a,b"]
    assert both(string_join, blank(0), ",", 0) == [""]
    assert both(string_join, blank(0, 3), ",", 1) == []
    assert both(string_join, blank(0, 3), ",", 0) == ["", "", ""]


@pytest.mark.parametrize("axis", [2, -3, -(2**63)])
def test_join_refuses_an_axis(axis, backend):
    refuses(backend, "use -2 to 1", string_join, blank(2, 2), ",", axis)


def test_join_refuses_a_huge_output(backend):
    refuses(backend, "limit", string_join, blank(10**5), "x" * 10**5, 0)
    refuses(backend, "limit", string_join, blank(0, 2**40), ",", 0)


def test_ngrams():
    result = both(string_ngrams, list("abcd"), ints(0, 3, 3, 4), ngram_widths=[1, 2])
    assert result == [["a", "b", "c", "a b", "b c", "d"], [0, 5, 5, 6]]


@pytest.mark.parametrize("pad_width", [-1, 0, 1, 2**62])
@pytest.mark.parametrize("widths", [[1], [4, 2], [9]])
def test_ngrams_of_random_rows(widths, pad_width):
    splits = np.cumsum([0, *np.random.default_rng(0).integers(0, 7, 300)])
    tokens = random_texts(6, count=splits[-1], longest=3)
    options = {"left_pad": "<", "right_pad": "»", "preserve_short_sequences": True}
    ngrams, ngram_splits = both(
        string_ngrams, tokens, splits, ngram_widths=widths, pad_width=pad_width, **options
    )
    assert ngram_splits[-1] == len(ngrams)
    assert all(np.diff(ngram_splits)[np.diff(splits) > 0])


@pytest.mark.parametrize("splits", [[], [1, 2], [0, 1], [0, 3, 2], [0, -1, 2], [[0, 2]], 0])
def test_ngrams_refuse_splits(splits, backend):
    refuses(backend, "row_splits must", string_ngrams, blank(2), splits, ngram_widths=[2])


@pytest.mark.parametrize("widths", [[], [0], [2, -1], [2**40]])
def test_ngrams_refuse_widths(widths, backend):
    refuses(backend, "ngram_widths must", string_ngrams, blank(2), [0, 2], ngram_widths=widths)
