import numpy as np
import pytest
from legacy_samples import AWKWARD, random_texts

from ortx_core.testing import check, run
from ortx_plugin_text.legacy import TrieDetokenizer, TrieTokenizer

WORDS = ["ab", "abcd", "it's", "\"'", "\\n", "\t\r\n", "é ", "中文", "\u200b", "\U000e0001", "  "]
TOKENS = [bytes([byte]) for byte in range(256)] + [word.encode() for word in WORDS]
# As RWKV writes it.
VOCAB = "".join(
    f"{number} {literal!r} {len(token)}\r\n"
    for number, (literal, token) in enumerate(zip(TOKENS[:256] + WORDS, TOKENS, strict=True), 1)
)


def ids_of(*tokens):
    return [TOKENS.index(token.encode()) + 1 for token in tokens]


def test_the_longest_token_wins():
    ids = check(TrieTokenizer, ["abcabcd", "中文"], vocab=VOCAB)
    assert ids.tolist() == [ids_of("ab", "c", "abcd"), [*ids_of("中文"), 0, 0]]


def test_every_literal_is_read_as_python_reads_it():
    assert check(TrieTokenizer, WORDS, vocab=VOCAB).ravel().tolist() == ids_of(*WORDS)


def test_round_trip():
    texts = AWKWARD + random_texts([*WORDS, *"abc中é"])
    ids = check(TrieTokenizer, texts, vocab=VOCAB)
    assert check(TrieDetokenizer, ids, vocab=VOCAB).tolist() == texts


def test_one_row_gives_one_text():
    assert check(TrieDetokenizer, ids_of("ab", "c"), vocab=VOCAB).tolist() == ["abc"]
    assert check(TrieDetokenizer, np.zeros(0, np.int64), vocab=VOCAB).tolist() == [""]


@pytest.mark.parametrize(
    "line",
    [
        *("0 'a' 1", "1 'a' 2", "1 'a'", "1 a 1", "1 '' 0", "1 'a\" 1", "1 'a'b' 3", "1 b'é' 2"),
        *(r"1 '\x4' 1", r"1 '\' 1", r"1 b'\u0041' 1", r"1 '\ud800' 3", r"1 '\U00110000' 4"),
    ],
)
def test_malformed_lines_are_refused(line, backend):
    with pytest.raises(Exception, match="vocab has"):
        run(TrieTokenizer, [["a"]], {"vocab": line}, backend=backend)


@pytest.mark.parametrize(
    ("op", "given", "message"),
    [
        (TrieTokenizer, ["ab"], "no token covers the byte 98"),
        (TrieDetokenizer, [[2]], "the id 2 is not in vocab"),
        (TrieDetokenizer, [[2**32 + 1]], "is not in vocab"),
        (TrieDetokenizer, [[-1]], "is not in vocab"),
        (TrieDetokenizer, [[3]], "not valid UTF-8"),
    ],
)
def test_refusals(op, given, message, backend):
    with pytest.raises(Exception, match=message):
        run(op, [given], {"vocab": "1 'a' 1\n3 b'\\xc3' 1"}, backend=backend)
