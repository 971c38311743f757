"""StringUpper, StringLower and StringNormalize."""

import unicodedata

import pytest
from string_cases import both, random_texts, refuses, scalar, texts

from ortx_core.testing import run
from ortx_plugin_strings import unicode14
from ortx_plugin_strings.casing import string_lower, string_upper
from ortx_plugin_strings.normalization import string_normalize

FORMS = ["NFC", "NFD", "NFKC", "NFKD"]
CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
# Python itself where it has Unicode 14; elsewhere the fallback's correction of it.
IS_14 = unicodedata.unidata_version == "14.0.0"
LOWER, UPPER = (str.lower, str.upper) if IS_14 else (unicode14.lower, unicode14.upper)
CASEFOLD = str.casefold if IS_14 else unicode14.casefold
NORMALIZE = unicodedata.normalize if IS_14 else unicode14.normalize


def every_character(before="", after=" "):
    glue = after + before
    blocks = (CHARACTERS[start : start + 256] for start in range(0, len(CHARACTERS), 256))
    return texts(*(before + glue.join(block) + after for block in blocks))


def assert_kernel_gives(reference, op, text, **attributes):
    results = run(op, [text], attributes, backend="native")
    wrong = [item for item, result in zip(text, results, strict=True) if result != reference(item)]
    assert not wrong


def test_upper_is_ascii_only_by_default():
    assert both(string_upper, ["Abcé", "", "a\0z{`", "ß"]) == ["ABCé", "", "A\0Z{`", "ß"]
    assert both(string_upper, scalar("x")) == "X"


def test_upper_with_an_encoding(backend):
    assert both(string_upper, [["Straße"], ["ǆé"]], encoding="utf-8") == [["STRASSE"], ["ǄÉ"]]
    refuses(backend, 'encoding is "latin-1"', string_upper, ["a"], encoding="latin-1")


def test_lower_knows_all_scripts():
    assert both(string_lower, ["ŁЁ", "ἐ", "ΟΔΟΣ Σ", "İ"]) == ["łё", "ἐ", "οδος σ", "i\u0307"]


def test_casing_of_every_code_point():
    text = every_character()
    assert_kernel_gives(UPPER, string_upper, text, encoding="utf-8")
    assert_kernel_gives(LOWER, string_lower, text)


@pytest.mark.parametrize(("before", "after"), [("AΣ", " "), ("AΣ", "a "), ("", "Σ ")])
def test_final_sigma_beside_every_code_point(before, after):
    assert_kernel_gives(LOWER, string_lower, every_character(before, after))


@pytest.mark.parametrize("form", FORMS)
def test_normal_forms_of_every_code_point(form):
    for text in every_character(), every_character("a", "\u0323\u0301"):
        assert_kernel_gives(lambda item: NORMALIZE(form, item), string_normalize, text, form=form)


def test_folding_and_stripping_of_every_code_point():
    def fold(item):
        return NORMALIZE("NFC", CASEFOLD(NORMALIZE("NFD", item)))

    def strip(item):
        folded = NORMALIZE("NFKD", CASEFOLD(NORMALIZE("NFKD", item)))
        return NORMALIZE("NFKD", unicode14.without_nonspacing_marks(folded))

    text = every_character()
    assert_kernel_gives(fold, string_normalize, text, casefold=True)
    assert_kernel_gives(
        strip, string_normalize, text, form="NFKD", casefold=True, strip_accents=True
    )


def test_both_backends_keep_to_unicode_14():
    # From UnicodeData.txt: U+2C2F and U+10781 came with 14, U+1E030 with 15.
    assert both(string_lower, ["\u2c2f"]) == ["\u2c5f"]
    assert both(string_normalize, ["\U00010781", "\U0001e030"], form="NFKC") == ["ː", "\U0001e030"]


def test_normalize_options(backend):
    text = ["Việt", "Straße", "ﬁ²", "한"]
    assert both(string_normalize, text, strip_accents=True) == ["Viet", "Straße", "ﬁ²", "한"]
    assert both(string_normalize, text, form="NFKC", casefold=True)[1:3] == ["strasse", "fi2"]
    refuses(backend, 'form is "nfc"', string_normalize, text, form="nfc")


@pytest.mark.parametrize("form", FORMS)
def test_random_text(form):
    text = random_texts(form, longest=30)
    assert both(string_normalize, text, form=form) == [NORMALIZE(form, item) for item in text]
    both(string_normalize, text, form=form, casefold=True, strip_accents=True)
    assert both(string_lower, text) == [item.lower() for item in text]


@pytest.mark.parametrize("form", FORMS)
def test_long_runs_of_marks_are_put_in_order(form):
    mixed = "".join(random_texts(1, 2000))
    assert both(string_normalize, [mixed], form=form) == [unicodedata.normalize(form, mixed)]
    above, below = "\u0301" * 100_000, "\u0316" * 100_000
    assert both(string_normalize, [f"1{above}{below}"], form=form) == [f"1{below}{above}"]
