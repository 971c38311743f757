"""StringRegexReplace, StringRegexSplitWithOffsets and StringRegexExtract.

The fallbacks are google-re2. TensorFlow's own results are among the converted models.
"""

import random

import numpy as np
import pytest
from random_patterns import random_pattern
from string_cases import as_lists, blank, both, random_texts, refuses, scalar, texts

from ortx_core.testing import feeds, run, session
from ortx_plugin_strings.regex_extract import StringRegexExtract as Extract
from ortx_plugin_strings.regex_replace import StringRegexReplace as Replace
from ortx_plugin_strings.regex_split import StringRegexSplitWithOffsets as Split

# After this much text the kernels leave RE2's own search for a table of its automaton. Each batch
# is small enough for one thread, since threads have a compiled pattern each.
WARM_UP = [texts(*["\n" * 100] * 250)] * 20


def test_replace():
    text = [["a-b c-d"], ["é\0-東"]]
    assert both(Replace, text, "(.)-(.)", r"\2\\\1") == [["b\\a d\\c"], ["é東\\\0"]]
    assert both(Replace, ["aaa"], "a", r"<\0>", global_replace=False) == ["<a>aa"]
    assert both(Replace, scalar("ab"), "(?<first>a)|[(?<]", r"\1\1") == "aab"


@pytest.mark.parametrize(
    "pattern",
    [r"\pL+", r"\pM+", r"\pS+", r"\PN+", r"\pC+", r"\p{Han}+", r"\p{Kawi}+", r"(?i)\p{Lu}+"],
)
def test_classes_have_the_characters_that_google_re2_has(pattern):
    everything = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x32400)]))
    assert both(Replace, [everything], pattern, "") != [everything]


def test_case_is_ignored_as_in_google_re2():
    cased = "".join(c for c in map(chr, range(0x1F000)) if c.swapcase() != c)
    for pattern in ("\u0390", "\ufb05", *(f"[{cased[start::7]}]" for start in range(7))):
        assert both(Replace, [cased], f"(?i){pattern}", "") != [cased]


def test_no_empty_match_follows_a_match():
    assert both(Replace, ["abé", ""], "b*", "-") == ["-a-é-", "-"]


@pytest.mark.parametrize(
    ("pattern", "rewrite", "message"),
    [
        ("", "x", "pattern is empty"),
        ("(", "x", "not valid in RE2's syntax"),
        ("(?<=a)b", "x", "not valid in RE2's syntax"),
        ("(a)", r"\2", "uses group 2"),
        ("a", r"\n", "stray backslash"),
        ("a", "\\", "stray backslash"),
    ],
)
def test_replace_refuses(pattern, rewrite, message, backend):
    refuses(backend, message, Replace, blank(0), pattern, rewrite)


def test_quadratic_searching_ends_in_an_error(backend):
    refuses(backend, "work limit", Replace, ["a" * 200_000], "a*b|a", "")


def test_many_matches_in_a_long_string_are_within_the_limit():
    assert run(Replace, [["a " * 2_000_000], "(a) ", r"\1"], backend="native") == "a" * 2_000_000


def test_split():
    assert both(Split, ["é, b", "", ",c"], r"(\s|,)", ",") == [
        ["é", ",", "b", ",", "c"],
        [0, 2, 4, 0, 1],
        [2, 3, 5, 1, 2],
        [0, 3, 3, 5],
    ]


def test_the_delimiter_is_the_first_group_or_the_match():
    assert both(Split, ["xa1-y"], "a(1)-", ".")[0] == ["xa", "1", "y"]
    assert both(Split, ["a b"], " ", blank(0))[0] == ["a", "b"]
    assert both(Split, ["a,b;c"], "(,)|;", ".")[0] == ["a", ",", "b", ";", "c"]


def test_split_flattens():
    assert both(Split, scalar("a b"), " ", "")[3] == [0, 2]
    assert both(Split, [["a b", "c"], ["", "d"]], " ", "")[3] == [0, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("delimiter", "keep", "message"),
    [
        ("", "", "empty string"),
        (r"(\s*)", "", "empty string"),
        (r"\b", "", "empty string"),
        ("(", "", "delimiter is not valid"),
        (" ", "(", "keep is not valid"),
        (" ", ["a", "b"], "one pattern or none"),
    ],
)
def test_split_refuses(delimiter, keep, message, backend):
    refuses(backend, message, Split, ["a b"], delimiter, keep)


def test_extract(backend):
    text = [["me@example.org", "none"]]
    assert both(Extract, text, r"@(\w+)") == [[["example", ""]], [[True, False]]]
    assert both(Extract, text, r"@\w+")[0] == [["@example", ""]]
    assert both(Extract, text, r"@(\w+)", group=0)[0] == [["@example", ""]]
    assert both(Extract, ["a", "b"], "a(x*)|b") == [["", ""], [True, False]]
    refuses(backend, "groups 0 to 1", Extract, text, "(a)", group=2)
    refuses(backend, "groups 0 to 1", Extract, text, "(a)", group=-1)


def outcome(opened, op, inputs):
    try:
        return as_lists(opened.run(None, feeds(op, inputs)))
    except Exception as error:
        assert "empty string" in str(error)


@pytest.mark.parametrize(("op", "others"), [(Replace, [r"<\0>"]), (Extract, []), (Split, ["a|,."])])
def test_random_patterns_before_and_after_flattening(op, others):
    rng, text = random.Random(0), random_texts(8, count=30)
    native, python = (session(op, [text, "a", *others], backend=b) for b in ("native", "python"))
    for _ in range(120):
        pattern = random_pattern(rng, [r"\p{Zs}", "(?i:é)", "(?s:.)"], ["(?m:^)", "(?m:$)"])
        inputs = [text, pattern, *others]
        expected = outcome(python, op, inputs)
        assert outcome(native, op, inputs) == expected, pattern
        for batch in WARM_UP:
            outcome(native, op, [batch, pattern, *others])
        assert outcome(native, op, inputs) == expected, pattern


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"a\C*", "-"),
        (r"\Qa.", "-b@"),
        (r"[ab]*a[ab]{20}", "a.b@"),
        (r"a[ab]{20}@", "a.b@"),
        (r"[^\x00-\x{10FFFF}]", "a.b@"),
    ],
)
def test_patterns_that_the_table_cannot_serve(pattern, expected):
    long_text = "".join(np.random.default_rng(0).choice(list("ab"), 250_000))
    inputs = [[f"{long_text}@", "a.b@"], pattern, "-"]
    results = as_lists(run(Replace, inputs, backend="native"))
    assert results == as_lists(run(Replace, inputs, backend="python"))
    assert results[1] == expected
