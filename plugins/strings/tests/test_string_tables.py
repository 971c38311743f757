"""StringMapping, StringToVector and VectorToString."""

import numpy as np
import pytest
from string_cases import both, ints, refuses, scalar

from ortx_plugin_strings.tables import StringMapping, StringToVector, VectorToString

PAIRS = "a\t1 2\n\né\t3  -4\na\t5 6\nb\t3 -4\n"


def test_mapping():
    table = "a\tb\n\n \nc d\t é\na\tz\0z\ngone\t\nwide\t\tgap"
    text = [["a", "c d", "gone"], ["x", "", "wide"]]
    assert both(StringMapping, text, map=table) == [["z\0z", " é", ""], ["x", "", "gap"]]
    assert both(StringMapping, text) == text


def test_a_large_table():
    table = "".join(f"key{i}\t{i}\n" for i in range(5000))
    keys = [f"key{i}" for i in range(6000)]
    assert both(StringMapping, keys, map=table) == [*map(str, range(5000)), *keys[5000:]]


def test_tables_saved_on_windows():
    assert both(StringMapping, ["a", "c"], map="\ufeffa\tb\r\n\r\nc\td\r\n") == ["b", "d"]
    assert both(StringToVector, ["a"], map="\ufeffa\t1 2\r\n", unk="0 0") == [[1, 2]]


@pytest.mark.parametrize("table", ["a\tb\nc", "a\tb\nc\td\te"])
def test_wrong_field_counts(table, backend):
    refuses(backend, "line 2 of map", StringMapping, ["a"], map=table)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_tables_in_other_encodings(encoding, backend):
    refuses(backend, "map is not valid UTF-8", StringMapping, ["a"], map="a\té".encode(encoding))


def test_mapping_refuses_a_huge_output(backend):
    refuses(backend, "limit", StringMapping, ["a"] * 10**4, map="a\t" + "x" * 10**6)


def test_string_to_vector():
    vectors = both(StringToVector, [["a", "é", "?"]], map=PAIRS, unk="-1 0")
    assert vectors == [[[5, 6], [3, -4], [-1, 0]]]
    assert both(StringToVector, scalar("a"), map=f"a\t{-(2**63)}", unk="0") == [-(2**63)]


def test_vector_to_string():
    assert both(VectorToString, [[1, 2], [3, -4], [2, 1]], map=PAIRS, unk="?") == ["a", "b", "?"]
    assert both(VectorToString, ints(5, 6), map=PAIRS) == "a"


def test_vectors_of_one_keep_low_ranks():
    assert both(VectorToString, np.int64(1), map="a\t1") == "a"
    assert both(VectorToString, ints(1, 2), map="a\t1") == ["a", ""]
    assert both(VectorToString, ints(1), map="a\t1") == ["a"]
    assert both(VectorToString, [[1], [2]], map="a\t1") == ["a", ""]


@pytest.mark.parametrize(("table", "vectors"), [(PAIRS, 1), (PAIRS, [1, 2, 3]), ("a\t1", [[1, 1]])])
def test_wrong_last_axis(table, vectors, backend):
    refuses(backend, "last axis must", VectorToString, vectors, map=table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a\t1\nb\t1 2", "one length"),
        ("a\t1 2\nb\t1", "one length"),
        (f"a\t{2**63}", "not a 64-bit integer"),
        ("a\t1x", "not a 64-bit integer"),
        ("a\t+1", "not a 64-bit integer"),
        ("a\t ", "at least one integer"),
        ("", "at least one integer"),
    ],
)
def test_malformed_vectors(table, message, backend):
    refuses(backend, message, StringToVector, ["a"], map=table, unk="0")
    refuses(backend, message, VectorToString, [1], map=table)


def test_unk_must_fit(backend):
    refuses(backend, "it needs 2", StringToVector, ["a"], map=PAIRS, unk="0")
    refuses(backend, "unk", StringToVector, ["a"], map=PAIRS)
