"""Bytes that are not UTF-8. Python can neither feed nor fetch them, so they enter the graph as a
constant and leave it as hashes."""

import random

import pytest
from onnx import TensorProto, helper
from string_cases import as_lists, texts

import ortx_core
from ortx_core.testing import feeds, model
from ortx_plugin_strings import (
    casing,
    characters,
    hash_64,
    normalization,
    regex_extract,
    regex_replace,
    regex_split,
    splitting,
)

BUCKETS = 2**62
FRAGMENTS = [
    bytes([byte]) for byte in b"aB \x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xf5\xff"
]
FRAGMENTS += [character.encode() for character in "ÉΣ東\u0301🧐"]
RNG = random.Random(0)
BROKEN = [b"".join(RNG.choices(FRAGMENTS, k=RNG.randint(0, 6))) for _ in range(2000)]


def run_on_bytes(backend, op, items, *others, **attributes):
    inputs = [texts(""), *others]
    built = model(op, inputs, attributes)
    graph = built.graph
    del graph.input[0]
    graph.initializer.add(
        name="input0", data_type=TensorProto.STRING, dims=[len(items)], string_data=items
    )
    graph.initializer.append(helper.make_tensor("buckets", TensorProto.INT64, [], [BUCKETS]))
    for output in graph.output:
        if output.type.tensor_type.elem_type == TensorProto.STRING:
            graph.node.add(
                op_type="StringToHashBucketFast",
                domain="ai.onnx.contrib",
                input=[output.name, "buckets"],
                output=[f"{output.name}_hash"],
            )
            output.name += "_hash"
            output.type.tensor_type.elem_type = TensorProto.INT64
    fed = {name: value for name, value in feeds(op, inputs).items() if name != "input0"}
    return as_lists(ortx_core.session(built, plugins=["strings"], backend=backend).run(None, fed))


@pytest.mark.parametrize(
    ("op", "others", "attributes"),
    [
        (casing.string_lower, [], {}),
        (casing.string_upper, [], {"encoding": "utf-8"}),
        (characters.string_length, [], {}),
        (characters.string_substring, [-3, 2], {}),
        (normalization.string_normalize, [], {"casefold": True, "strip_accents": True}),
        (splitting.string_split, ["", True], {}),
        (splitting.string_split, ["É ", False], {}),
        (regex_replace.StringRegexReplace, [r"\pL|\s", "-"], {}),
        (regex_extract.StringRegexExtract, [r"[^a]+"], {}),
        (regex_split.StringRegexSplitWithOffsets, [r"\pL", "a"], {}),
    ],
)
def test_backends_agree(op, others, attributes):
    native = run_on_bytes("native", op, BROKEN, *others, **attributes)
    assert native == run_on_bytes("python", op, BROKEN, *others, **attributes)


def test_invalid_bytes_pass_through(backend):
    hashes = run_on_bytes(backend, casing.string_lower, [b"A\xff\xc3"])
    assert hashes == [[hash_64(b"a\xff\xc3", BUCKETS, fast=True)]]


@pytest.mark.parametrize(
    "items",
    [
        [b"abc\xc3", b"\xa9abc"],
        *([before + flaw + after] for before, after in [(b"", b"abc"), (b"abcd", b"")] for flaw in [
            b"\x80", b"\xc1\x80", b"\xe0\x9f\x80", b"\xed\xa0\x80", b"\xf0\x8f\x80\x80",
            b"\xf4\x90\x80\x80", b"\xf5\x80\x80\x80", b"\xe6\x9d", b"\xf0\x9f\xa7",
        ]),
    ],
)  # fmt: skip
def test_a_single_flaw_is_noticed(items, backend):
    lengths = [len(item.decode("utf-8", "surrogateescape")) for item in items]
    assert run_on_bytes(backend, characters.string_length, items) == [lengths]
    with pytest.raises(Exception, match="text is not valid UTF-8"):
        run_on_bytes(backend, regex_replace.StringECMARegexReplace, items, ".", "-")
