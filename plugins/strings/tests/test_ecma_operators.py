"""StringECMARegexReplace and StringECMARegexSplitWithOffsets.

On ASCII the expected values are those of std::regex, taken through onnxruntime-extensions.
"""

import random

import pytest
from random_patterns import random_pattern
from string_cases import as_lists, blank, both, random_texts, refuses, scalar

from ortx_core.testing import feeds, session
from ortx_plugin_strings.regex_replace import StringECMARegexReplace as Replace
from ortx_plugin_strings.regex_split import StringECMARegexSplitWithOffsets as Split


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("b*", "-a--c--B-\n-"),
        ("b*?", "-a---c---B-\n-"),
        ("b(?=c)|c(?!b)", "a-cbB\n"),
        (r"(b)c\1", "a-B\n"),
        (r"(x)?b\1", "abcbB\n"),
        ("B$", "abcbB\n"),
        ("^.", "-bcbB\n"),
        ("b++c", "a-bB\n"),
        ("[bc]++b", "a-B\n"),
        (r"\a|\h|\v|\Z", "-bcbB\n"),
        ("b}|]", "abcbB\n"),
        ("[]", "abcbB\n"),
        ("[^]", "------"),
        (r"[\w-]", "-----\n"),
        ("[a-b-c]", "----B\n"),
        ("[--a]", "-bcb-\n"),
        ("[[a]", "-bcbB\n"),
        (r"\u0062|\x42", "a-c--\n"),
        ("[[:w:]]", "-----\n"),
        ("[[:UPPER:][.a.]]", "-bcb-\n"),
    ],
)
def test_syntax(pattern, expected):
    assert both(Replace, ["abcbB\n"], pattern, "-") == [expected]


def test_rewrites():
    rewrite = "[$`|$'|$&|$0|$1|$10|$$|$x|$"
    expected = "a[a|cb|b|b|||$|$x|$c[c||b|b|||$|$x|$"
    assert both(Replace, ["abcb"], "b", rewrite) == [expected]
    assert both(Replace, ["abc"], "(b)", "$1$2$10$01$011$00") == ["abbb1bc"]
    assert both(Replace, scalar("bb"), "b", r"\1", global_replace=False) == r"\1b"


def test_patterns_match_characters():
    assert both(Replace, ["é\0🧐\r\n"], ".", "-") == ["---\r\n"]
    assert both(Replace, ["éè🧐\n"], r"[\xE9]|\uD83E\uDDD0|\cJ", "-") == ["-è--"]
    assert both(Replace, ["é1\u00a0"], r"[\w\s]", "-") == ["é-\u00a0"]
    assert both(Replace, ["ÉéIİı"], "é|i", "-", ignore_case=True) == ["---İı"]
    assert both(Replace, ["ſs"], r"\W|x", "-", ignore_case=True) == ["-s"]


def test_a_long_match():
    assert both(Replace, ["ab" * 50_000 + "!"], "(a|b)+", "$1") == ["b!"]


@pytest.mark.parametrize(
    "pattern",
    [
        *["(", ")", "[", "[a-", "\\", "*", "^*", "(?=b)*", "b{", "b{,2}", "b{2,1}", "b{70000}"],
        *["(?<=a)b", "(?i)a", "(?<n>b)", "(*ACCEPT)", r"\p{L}", r"\1(b)", r"(b\1)", r"\x6"],
        *[r"\ud800", r"[\w-a]", r"[a-\d]", "[b-a]", r"[\1]", "[[:word:]]", "[[.ab.]]"],
        pytest.param("(" * 10**5, id="deep"),
        pytest.param("a" + "+" * 10**5, id="stacked"),
        "(((ab){999}){999}){999}",
    ],
)
def test_invalid_patterns(pattern, backend):
    refuses(backend, "pattern is not valid in ECMAScript", Replace, blank(0), pattern, "")


def test_empty_pattern(backend):
    refuses(backend, "pattern is empty", Replace, ["a"], "", "")


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        (["a" * 60 + "!"], r"(a|aa)+\1$"),
        (["a" * 200_000 + "!"], r"[ab]+(?=c|d)"),
        (["a" * 25 + "!"] * 10_000, r"(a|aa)+\1$"),
    ],
    ids=["exponential", "quadratic", "spread over a batch"],
)
def test_backtracking_ends_in_an_error(text, pattern, backend):
    refuses(backend, "work", Replace, text, pattern, "")


def test_split():
    assert both(Split, ["éxbXc", ""], "(x)b?", "x", ignore_case=True) == [
        ["é", "X", "c"],
        [0, 4, 5],
        [2, 5, 6],
        [0, 3, 3],
    ]


def test_empty_matches_split():
    assert both(Split, [["aé"], ["🧐"]], "", "") == [
        ["a", "é", "🧐"],
        [0, 1, 0],
        [1, 3, 4],
        [0, 2, 3],
    ]
    assert both(Split, scalar("a b"), r"\s*", r"\s*")[0] == ["", "a", " ", "", "b", ""]


def test_split_refuses(backend):
    refuses(backend, "delimiter is not valid", Split, blank(0), "(", "")
    refuses(backend, "keep is not valid", Split, blank(0), " ", "(")


@pytest.mark.parametrize("ignore_case", [False, True])
@pytest.mark.parametrize(("op", "last"), [(Replace, "<$&>"), (Split, "a|,.")])
def test_random_patterns(op, last, ignore_case):
    rng, text = random.Random(1), random_texts(9, count=30)
    native, python = (
        session(op, [text, "a", last], {"ignore_case": ignore_case}, backend=backend)
        for backend in ("native", "python")
    )
    for _ in range(150):
        pattern = random_pattern(rng, ["[h-t]", "[Ā-ſ]", "σ"], [r"\B"], ["(?=", "(?!"])
        fed = feeds(op, [text, pattern, last])
        assert as_lists(native.run(None, fed)) == as_lists(python.run(None, fed)), pattern
