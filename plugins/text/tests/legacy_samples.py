"""Texts for the tests of the tokenizers that come from onnxruntime-extensions."""

import random

import corpus

AWKWARD = [
    *("", " ", "  a  b  ", "Hello, world!", "It's 42 o'clock.", "Café Zürich", "List<f>", "a\0b"),
    *(
        "line\nbreak\ttab\r\n",
        "x;\r\ny",
        "ŁÓDŹ ΟΔΟΣ İstanbul",
        "tiếng việt",
        "你好，世界。",
        "한국어",
    ),
    *("e\u0301 \u0301", "👩‍👩‍👧 🧐", "a\xa0b\u3000c\u200bd", "### ##", "z" * 101, "\ufffd\x85"),
]


def real_lines(need, count=150):
    try:
        return [line for name in corpus.SOURCES for line in corpus.lines(name, count)]
    except corpus.CorpusUnavailableError as error:
        need(False, str(error))


def random_texts(parts, count=200, seed=0):
    generator = random.Random(seed)
    return ["".join(generator.choices(parts, k=generator.randrange(12))) for _ in range(count)]


def unpadded(values, mask):
    return [row[: keep.sum()].tolist() for row, keep in zip(values, mask, strict=True)]
