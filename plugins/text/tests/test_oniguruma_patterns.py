"""Patterns of a tokenizer.json match what they match in tokenizers, or are refused."""

import random

import pytest
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from ortx_core.testing import run
from ortx_plugin_text import tokenizer_operators

TEXTS = [
    "- x",
    "ab cd",
    "a\nb\r\n",
    "aaab AB",
    "x²y ½",
    "'ſ 'S K",
    "漢字、かな",
    "]a-{,}$",
    "\x85\u180e",
]


def splitter(pattern):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(pattern), "removed", invert=True)
    return tokenizer


def native_matches(tokenizer, texts):
    attributes = {"tokenizer": tokenizer.to_str()}
    outputs = run(tokenizer_operators.Tokenizer, [texts], attributes, backend="native", outputs=4)
    rows = zip(outputs.offsets.tolist(), outputs.attention_mask.sum(1), strict=True)
    return [list(map(tuple, row[:size])) for row, size in rows]


def assert_same_matches(pattern, texts):
    tokenizer = splitter(pattern)
    expected = [tokenizer.encode(text).offsets for text in texts]
    assert native_matches(tokenizer, texts) == expected, pattern


@pytest.mark.parametrize(
    "pattern",
    [
        # PCRE2 reads these differently.
        *("^.", ".$", "(?m).+", "a{,2}b", "a{1,2}+", "a{2}?b", "a(?i)b|c", r"\h", r"\v", r"\b."),
        *("[a-c&&b]", "[^a[b]]", r"[^\W\d]+", "a{,}", r"\p{Han}+", "[[:punct:]]", r"\s", r"\w+"),
        *(
            r"(?i:'s|k)",
            r"(?i)\p{Lu}",
            r"(?i)[^\s\p{L}]",
            r"\p{Uppercase_Letter}",
            r"(a)\1",
            "[]a]",
        ),
        *("(?x) a b # c", r"(?<=^|\s)\S", r".{,2}\R"),
        # Its JIT, unpatched, misses matches of these.
        *("a?-[a-c]{0,2}", "ab.{3}|cd"),
    ],
)
def test_constructs(pattern):
    assert_same_matches(pattern, TEXTS)


@pytest.mark.parametrize(
    "pattern", [r"\w", r"[\w]", r"\s", r"\d", r"\p{L}", r"\p{Cn}", r"\p{Common}", "[[:print:]]"]
)
def test_classes_on_all_assigned_planes(pattern):
    code_points = [*range(0xD800), *range(0xE000, 0x20000), *range(0x2EB00, 0x33500)]
    assert_same_matches(f"{pattern}+", ["".join(map(chr, code_points))])


def test_matches_in_long_texts():
    generator = random.Random(0)
    texts = [
        "".join(generator.choices("abcé \n", [generator.random() ** 4 for _ in range(6)], k=3000))
        for _ in range(30)
    ]
    for pattern in (r"\bab+\b", "a+(?!b)", "(?<=a)b*c", "^a|c$", "é[^c]*c", r"c\z", "(a|b)+"):
        assert_same_matches(pattern, texts)


def test_a_very_long_match_needs_no_deep_stack():
    assert native_matches(splitter("(?:a|b)+"), ["ab" * 200_000]) == [[(0, 400_000)]]


@pytest.mark.parametrize(
    ("pattern", "text"), [("(a+)+$", "a" * 50 + "b"), ("a*b|a", "a" * 100_000)], ids=["2^n", "n^2"]
)
def test_runaway_patterns_end_in_an_error(pattern, text):
    with pytest.raises(Exception, match="too much work"):
        native_matches(splitter(pattern), [text])


@pytest.mark.parametrize(
    ("pattern", "named"),
    [(r"\X", r"\\X"), ("(?~a)", r"\(\?~"), ("(?i)ß", "ß"), ("(?i)ss", "ss"), (r"a\K", r"\\K")],
)
def test_what_has_no_exact_equivalent_is_refused_by_name(pattern, named):
    with pytest.raises(Exception, match=f"uses .*{named}"):
        native_matches(splitter(pattern), ["a"])
