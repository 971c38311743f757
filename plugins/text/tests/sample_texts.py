"""Texts that tokenizers get wrong: chosen ones, random ones and real ones."""

import os

import corpus
import pytest

# Raise it for a longer hunt: ORTX_TEST_SCALE=20 pytest plugins/text
SCALE = int(os.environ.get("ORTX_TEST_SCALE", "1"))

AWKWARD = [
    *("", " ", "  ", "\n", "\0", "a\0b", "Café Zürich", "List<f>", "go <extra_id_0>", "<s></s>"),
    *("Parsing XML ^^^^^^^^^^^", "a  b   c\t\td \n\n e\r\n", " leading", "trailing  ", "a\xa0 b"),
    *(
        "👨‍👩‍👧‍👦 🇯🇵🇫🇷 👍🏽 ©\u200d™",
        "\u0301",
        " \u0301\u0323x",
        "e\u0323\u0301 e\u0301\u0323",
        "ﬁ ½ ㎏ ﷺ",
    ),
    *("I'm it's WE'LL o'ſ 'tis", "1234567 3.14 ٣٤٥ Ⅷ", "ΟΔΟΣ İstanbul ǅ", "日本語、中文。한국어 ｶﾞ"),
    *("[CLS] [MASK][SEP]", "a <mask> b", " <|endoftext|> x<|endoftext|>", "<|user|>\n hi <|end|>"),
    *("▁ ▁a a▁ b", "\x01 a \x7f", "\ufeff\u200b\ufffd", "x" * 101, "=\u0338 a=\u0338", "\u0600 1"),
    "<unk> 𝕏<unk>𝕏 \U0010ffff",
]

FRAGMENTS = [
    *"abcdeabcde ABE   .,'-_/=<\n\n\t\r012",
    *("the", " the", "ing", "ab", "  ", "'s", "'LL", "'re", "'ſ", "##", "</w>", "<0x41>", "▁", "Ġ"),
    *(
        "é",
        "e\u0301",
        "\u0323",
        "\u0301",
        "\u0338",
        "É",
        "ß",
        "İ",
        "Σ",
        "ǅ",
        "ʰ",
        "ﬁ",
        "½",
        "™",
        "¨",
    ),
    *("\xa0", "\u3000", "\u2028", "\x85", "\u200b", "\u200d", "\ufeff", "\ufffd", "\0", "\x01"),
    *("日", "本", "の", "カ", "ｶ", "ﾞ", "，", "한", "ᄒ", "ᅡ", "ᆫ", "д", "Д", "й", "٣", "\u0600"),
    *("क", "्", "ष", "ि", "ำ", "😀", "🏽", "🇯", "𝐀", "<s>", "[X]", "<m>", "ab c"),
]


def random_texts(random, count, longest=14):
    return [
        "".join(random.choices(FRAGMENTS, k=random.randrange(longest + 1))) for _ in range(count)
    ]


def code_point_texts(step=1):
    """Every `step`th code point; in the first two planes, between letters and between spaces."""
    codes = [code for code in range(0, 0x110000, step) if not 0xD800 <= code < 0xE000]
    parts = [f"a{code:c}b {code:c} " if code < 0x20000 else chr(code) for code in codes]
    return ["".join(parts[start : start + 16]) for start in range(0, len(parts), 16)]


def real_lines(name, count):
    try:
        return corpus.lines(name, count)
    except corpus.CorpusUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
