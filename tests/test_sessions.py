"""`build()` and `session()`: selections, sloppy models, and what they say when they refuse."""

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from building_blocks import floats, one_node, parse, strings
from onnx import TensorProto

import ortx_core as core


def through_build(model, **keywords):
    options = ort.SessionOptions()
    options.register_custom_ops_library(core.build(**keywords))
    return ort.InferenceSession(model.SerializeToString(), options)


@pytest.fixture(params=[through_build, core.session])
def open_model(request, backend):
    return lambda model: request.param(model, plugins=["strings"], backend=backend)


def test_a_model_that_imports_only_the_custom_domain(open_model):
    model = parse("""g (string[N] x) => (string[N] y, float[1] size) {
        same = Identity(x)  y = ai.onnx.contrib.StringUpper(same)
        shape = Shape(y)  size = Cast<to = 1>(shape) }""")
    del model.opset_import[0]
    y, size = open_model(model).run(None, {"x": strings("a", "b")})
    assert (y.tolist(), size.tolist()) == (["A", "B"], [2])


@pytest.mark.parametrize("rank", [1, 2, 3, 4])
def test_values_declared_as_scalars_but_fed_tensors(open_model, rank):
    model = parse("""g (string x) => (string y, int64 s) {
        y = ai.onnx.contrib.StringUpper(x)  t = ai.onnx.contrib.StringUpper(x)  s = Shape(t) }""")
    y, shape = open_model(model).run(None, {"x": np.full((2,) * rank, "a", object)})
    assert y.tolist() == np.full((2,) * rank, "A").tolist()
    assert shape.tolist() == [2] * rank


def test_an_output_declared_with_the_wrong_rank(open_model):
    model = parse("g (string[?, ?] x) => (string[?] y) { y = ai.onnx.contrib.StringUpper(x) }")
    assert open_model(model).run(None, {"x": strings(["a", "b"])})[0].tolist() == [["A", "B"]]


def test_selections_live_side_by_side(sample):
    model = one_node("Misbehave", [TensorProto.STRING], domain="test.sample")
    sessions = {
        b: core.session(model, plugins=[sample.plugin], backend=b) for b in ("native", "python")
    }
    for backend, message in [("native", "in a task"), ("python", "ValueError: parallel")]:
        with pytest.raises(Exception, match=message):
            sessions[backend].run(None, {"x0": strings("parallel")})
    with pytest.raises(core.OrtxError, match="Misbehave"):
        core.session(model, plugins=[])


def test_registering_twice():
    options = ort.SessionOptions()
    options.register_custom_ops_library(core.build(["strings", "math"]))
    options.register_custom_ops_library(core.build(["math", "strings"]))
    model = one_node("StringUpper", [TensorProto.STRING], [TensorProto.STRING])
    session = ort.InferenceSession(model.SerializeToString(), options)
    assert session.run(None, {"x0": strings("a")}) == ["A"]
    with pytest.raises(Exception, match=r"make one ortx_core.build\(\) call"):
        options.register_custom_ops_library(core.build(["math"]))


def test_a_model_as_a_path_or_bytes_with_runtime_keywords(tmp_path):
    model = one_node("StringUpper", [TensorProto.STRING], [TensorProto.STRING])
    onnx.save(model, tmp_path / "m.onnx")
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    for source in (tmp_path / "m.onnx", str(tmp_path / "m.onnx"), model.SerializeToString()):
        session = core.session(source, sess_options=options, providers=["CPUExecutionProvider"])
        assert session.run(None, {"x0": strings("a")}) == ["A"]
        assert session.get_session_options().intra_op_num_threads == 1


@pytest.mark.parametrize(
    ("op_type", "domain", "plugins", "message"),
    [
        ("StringUpper", "ai.onnx.contrib", ["math"], "plugin 'strings', which is not selected"),
        ("StringUper", "ai.onnx.contrib", None, "Did you mean StringUpper"),
        ("StringUpper", "acme", None, "It is in the domain 'ai.onnx.contrib'"),
        ("Xyzzy", "acme", None, "No installed plugin provides acme::Xyzzy"),
        ("Identity", "", ["strngs"], "Did you mean 'strings'"),
    ],
)
def test_what_is_missing_is_explained(op_type, domain, plugins, message):
    with pytest.raises(core.OrtxError, match=message):
        core.session(one_node(op_type, domain=domain), plugins=plugins)


def test_other_errors_are_onnx_runtimes_own(tmp_path):
    with pytest.raises(Exception, match="NO_SUCHFILE"):
        core.session(tmp_path / "missing.onnx")
    with pytest.raises(Exception, match="INVALID_PROTOBUF"):
        core.session(b"not a model")
    with pytest.raises(ValueError, match="backend must be one of"):
        core.build(backend="fast")


def test_native_leaves_python_operators_out(sample):
    model = one_node("PythonAdd", [1, 1], domain="test.sample")
    session = core.session(model, plugins=[sample.plugin])
    assert session.run(None, {"x0": floats(1), "x1": floats(2)}) == [3]
    with pytest.raises(core.OrtxError, match="PythonAdd"):
        core.session(model, plugins=[sample.plugin], backend="native")
