"""Shape rules reach ONNX Runtime and onnx, and never make a result wrong."""

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from building_blocks import floats, parse, strings

import ortx_core as core
from ortx_core import broadcast, dims, like
from ortx_core.host import bridge


@pytest.mark.parametrize(
    ("rule", "shapes", "expected"),
    [
        (like("a"), [[2, "N", None]], [2, "N", None]),
        (like("a"), [None], None),
        (dims(None, like("a")[1:], 2), [[5, 6, 7]], [None, 6, 7, 2]),
        (like("a")[:-1], [[5, 6, 7]], [5, 6]),
        (dims(like("a")[-1] + 1, like("a")[0] - 1), [["N", 6]], [7, None]),
        (dims(like("a")[3], like("b")[0]), [[1], None], [None, None]),
        (broadcast("a", "b"), [[3, 1, "N", "N", "N"], [4, "N", "M", 1]], [3, 4, "N", None, "N"]),
        (broadcast("a", "b"), [[3], None], None),
    ],
)
def test_rules(rule, shapes, expected):
    assert bridge.apply_shape_rule(rule.terms(["a", "b"]), shapes) == expected


def open_model(sample, backend, graph):
    return core.session(parse(graph, test_sample=1), plugins=[sample.plugin], backend=backend)


@pytest.mark.parametrize("dtype", ["float", "int64"])
def test_a_rule_reaches_onnx_runtime(sample, backend, dtype):
    graph = f"g ({dtype}[N, 3] x) => ({dtype}[] y) {{ y = test.sample.Scale(x) }}"
    assert open_model(sample, backend, graph).get_outputs()[0].shape == ["N", 3]


@pytest.mark.parametrize("declared", ["float", "float[]", "float[?, ?]", "float[N, 3]"])
def test_an_unknown_shape_is_not_folded_into_a_wrong_one(sample, backend, declared):
    graph = f"g ({declared} x) => (int64[?] s) {{ y = test.sample.Scale(x)  s = Shape(y) }}"
    shape = open_model(sample, backend, graph).run(None, {"x": np.ones((2, 3), np.float32)})
    assert shape[0].tolist() == [2, 3]


def test_unknown_sizes_are_not_taken_as_equal(sample, backend):
    graph = """g (int64 m, int64 n) => (int64[1] s, float[?] z) {
        a = test.sample.Zeros(m, "")  a2 = Neg(a)  s = Shape(a2)
        k = Squeeze(s)  total = Add(k, n)  b = test.sample.Zeros(total)  z = Neg(b) }"""
    s, z = open_model(sample, backend, graph).run(None, {"m": np.array(2), "n": np.array(3)})
    assert (s.tolist(), z.shape) == ([2], (5,))


def test_operators_inside_a_loop_and_a_function(sample, backend):
    graph = """g (float[2] x) => (float[?] y) <int64 n = {3}> {
        y = Loop(n, "", x) <body = b (int64 i, bool go, float[] a) => (bool on, float[] b) {
            on = Identity(go)  b = local.Twice(a) }> }
        <domain: "local", opset_import: ["test.sample": 1]>
        Twice (p) => (q) { q = test.sample.Scale(p) }"""
    model = parse(graph, test_sample=1, local=1)
    session = core.session(model, plugins=[sample.plugin], backend=backend)
    assert session.run(None, {"x": floats(1, 2)})[0].tolist() == [8, 16]


def test_an_omitted_input_does_not_crash_inference(sample, backend):
    graph = """g (int64[1] n, string[2] t) => (float[] y, int64[] l) {
        y = test.sample.Zeros(n, "")  l = test.sample.Measure(t) }"""
    session = open_model(sample, backend, graph)
    assert session.run(None, {"n": np.array([2]), "t": strings("a", "")})[0].shape == (2,)
    has_rule = tuple(map(int, ort.__version__.split(".")[:2])) >= (1, 24)
    assert [len(output.shape) for output in session.get_outputs()] == [has_rule, 1]


def test_onnx_checks_and_infers_our_nodes(sample):
    for _ in range(2):
        core.register_onnx_schemas([sample.plugin])
    graph = """g (int64[N, 3] x, string[4] t) => (int64[N, 3] z) {
        y = test.sample.Scale(x)  l, splits = test.sample.Measure(t)  z = Identity(y) }"""
    model = parse(graph, test_sample=1)
    onnx.checker.check_model(model, full_check=True)
    inferred = onnx.shape_inference.infer_shapes(model, strict_mode=True).graph.value_info
    types = {value.name: onnx.helper.printable_type(value.type) for value in inferred}
    assert types == {"y": "INT64, Nx3", "l": "INT64, 4", "splits": "INT64, 5"}

    model.graph.node[0].input.append("x")
    with pytest.raises(onnx.checker.ValidationError, match="input size 2"):
        onnx.checker.check_model(model)


def test_every_installed_operator_has_an_onnx_schema():
    core.register_onnx_schemas()
    for domain in ("ai.onnx.contrib", "com.microsoft.extensions"):
        assert "model" in onnx.defs.get_schema("SentencepieceTokenizer", domain=domain).attributes
