"""The C++ SDK, the generated header and the host, through tests/sample_plugin."""

import subprocess

import numpy as np
import pytest
from building_blocks import TESTS, compile_library, floats, one_node, strings
from onnx import TensorProto

import ortx_core as core
from ortx_core import testing
from ortx_core.codegen.header import generate_header
from ortx_core.codegen.project import SDK


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
@pytest.mark.parametrize("shape", [(), (0, 3), (1000,), (1, 2, 1, 2, 1, 2, 1, 2)])
def test_overloads_and_shapes(sample, dtype, shape):
    x = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    result = testing.check(sample.scale, x, factor=3.0)
    np.testing.assert_array_equal(result, x * 3, strict=True)


def test_an_operator_is_in_each_of_its_domains(sample):
    session = core.session(one_node("Scale", domain="test.other"), plugins=[sample.plugin])
    assert session.run(None, {"x0": floats(2)})[0] == 4


def test_optional_and_variadic_parameters(sample):
    assert testing.check(sample.zeros, 2).shape == (2,)
    assert testing.check(sample.zeros, [2], None).shape == (2,)
    assert testing.check(sample.zeros, 2, True).shape == (3,)
    assert testing.check(sample.count_each, floats(1, 2), strings("a"), np.zeros(5)) == (2, 1, 5)
    lengths, splits = testing.check(sample.measure, ["a", "é\0"])
    assert (lengths.tolist(), splits.tolist()) == ([1, 3], [0, 1, 4])
    assert testing.run(sample.measure, [["a"]], outputs=[True, False]).splits is None


def test_state_and_awkward_default(sample):
    text = [str(number) for number in range(100)]
    assert testing.check(sample.Prefix, text).tolist() == [sample.AWKWARD_TEXT + t for t in text]
    assert testing.check(sample.Prefix, "b", prefix="a") == "ab"


def test_attributes(sample):
    defaults = testing.check(sample.echo_attributes, required=5, unknown="is ignored")
    assert defaults.tolist() == [5, 1, -(2**63), 7, np.inf, 0.5]
    given = {"ints": [], "floats": [1, 2], "blob": b"\0\xff\0", "table": np.int32([[8], [9]])}
    result = testing.check(sample.echo_attributes, required=-1, default=False, **given)
    assert result.tolist() == [-1, 0, 1, 2, 0, 255, 0, 8, 9]


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({}, "'required' is required"),
        ({"required": 1.5}, "'required' is a float; make it an int"),
        ({"required": [1]}, "'required' is a list of ints; make it an int"),
        ({"required": 1, "ints": 3}, "'ints' is an int; make it a list of ints"),
        ({"required": 1, "ints": [0.5]}, "'ints' is a list of floats"),
        ({"required": 1, "blob": np.int32([1])}, "'blob' is a tensor; make it a string"),
        ({"required": 1, "table": np.int64([1])}, "'table' has the ONNX element type 7"),
    ],
)
def test_bad_attributes(sample, backend, attributes, message):
    with pytest.raises(Exception, match=f"EchoAttributes: attribute {message}"):
        testing.run(sample.echo_attributes, [], attributes, backend=backend)


@pytest.mark.parametrize(
    ("count", "message"),
    [
        ([1, 2], r"input 'count' has shape \[2\]; give it one value"),
        ([[1]], r"input 'count' has shape \[1, 1\]"),
        (np.int64([]), r"input 'count' has shape \[0\]"),
        (-1, r"can't have the shape \[-1\]"),
        (2**40, "past the limit of 4294967296 bytes"),
        (2**63 - 1, "past the limit"),
    ],
)
def test_bad_inputs(sample, backend, count, message):
    with pytest.raises(Exception, match=f"Zeros: .*{message}"):
        testing.run(sample.zeros, [count], backend=backend)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("int", "an exception that is not a std::exception"),
        ("bytes", r"quoting \ufffd and a\\0b"),
        ("parallel", "in a task"),
        ("twice", "the kernel allocated output 'result' twice"),
        ("nothing", "it gave no value for output 'result'"),
    ],
)
def test_a_faulty_kernel_is_an_error(sample, how, message):
    with pytest.raises(Exception, match=f"Misbehave: {message}"):
        testing.run(sample.misbehave, [how], backend="native")


@pytest.mark.parametrize("outputs", [[], [False, True]])
def test_a_node_without_a_required_output_is_refused(sample, backend, outputs):
    with pytest.raises(Exception, match=r"(?i)output"):
        testing.run(sample.measure, [["a"]], backend=backend, outputs=outputs)


def test_a_missing_kernel_fails_the_build(sample, tmp_path, capfd):
    (tmp_path / "operators.h").write_text(generate_header(sample.plugin))
    with pytest.raises(subprocess.CalledProcessError):
        compile_library(
            tmp_path / "x.so", SDK / "src/plugin_entry.cc", flags=["-Wl,--no-undefined"]
        )
    assert "undefined reference to `kernels::Zeros" in capfd.readouterr().err


def test_a_library_built_from_other_declarations_is_an_error(sample):
    changed = core.Plugin("sample", domain="test.sample", library=sample.plugin.find_library())
    changed.op(native=True, op_type="Zeros")(sample.misbehave.__wrapped__)
    with pytest.raises(core.OrtxError, match="rebuild"):
        core.build([changed])


def c_plugin(tmp_path, *flags):
    return compile_library(tmp_path / "libplain.so", TESTS / "plain_plugin.c", flags=flags)


def test_a_plugin_in_plain_c(tmp_path):
    model = one_node("Negate", domain="test.plain")
    session = core.session(model, plugins=[], libraries=[c_plugin(tmp_path)])
    assert session.run(None, {"x0": floats(1, -2)})[0].tolist() == [-1, 2]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("-DABI=7", "built for plugin ABI 7, but this ortx has ABI 1; upgrade ortx-core"),
        (f"-DDTYPE={TensorProto.COMPLEX64}", "Negate: 'x' has dtype 14"),
        ("-DDTYPE=ORTXP_ANY", "Negate: 'y' has dtype 0"),
        ("-DOP_COUNT=2", "Negate: two of its overloads take the same input types"),
    ],
)
def test_a_bad_c_plugin_is_refused_and_harms_nothing(tmp_path, flag, message):
    identity = one_node("Identity", domain="")
    with pytest.raises(Exception, match=message):
        core.session(identity, plugins=[], libraries=[c_plugin(tmp_path, flag)])
    assert core.session(identity, plugins=[]).run(None, {"x0": floats(1)}) == [1]
