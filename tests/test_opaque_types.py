"""Opaque values between kernels, Python functions and the user."""

import sys
from typing import NamedTuple

import numpy as np
import onnx
import pytest
from building_blocks import ROOT, floats, parse, run_command, strings

import ortx_core as core
from ortx_core import Tensor, testing


@core.opaque("test.sample", "Other")
class Other(NamedTuple):
    weights: Tensor[np.float32]


def test_kernel_and_fallback_agree(sample):
    value = testing.check(sample.label, strings(["a", ""], ["é\0", "long " * 9]), floats(1, 2, 3))
    labels, weights = testing.check(sample.unlabel, value)
    assert labels.tolist() == [["a", ""], ["é\0", "long " * 9]]
    assert weights.tolist() == [1, 2, 3]


def test_one_of_each_in_a_model_that_names_the_type(sample, tmp_path):
    @core.onnx_op
    def negate_weights(value: sample.Labelled) -> sample.Labelled:
        return value._replace(weights=-value.weights)

    graph = """g (string[N] l) => (string[N] labels, float[?] weights) {
        a = test.sample.Label(l, w)  b = ai.onnx.contrib.NegateWeights(a)
        labels, weights = test.sample.Unlabel(b) }"""
    model = parse(graph, test_sample=1)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(500, np.float32), "w"))
    declared = model.graph.value_info.add(name="a").type.opaque_type
    declared.domain, declared.name = "test.sample", "Labelled"
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True)

    session = core.session(tmp_path / "m.onnx", plugins=[sample.plugin])
    labels, weights = session.run(None, {"l": strings("x")})
    assert (labels.tolist(), weights.tolist()) == (["x"], [-1] * 500)


def test_a_wrong_or_damaged_payload_is_an_error(sample, backend):
    good = core.pack(sample.Labelled(["ab", "c"], [1.5]))
    session = testing.session(sample.unlabel, [good], backend=backend)

    def refuses(payload, message):
        with pytest.raises(Exception, match=f"Unlabel: input 'value': .*({message})"):
            session.run(None, {"input0": payload})

    refuses(
        core.pack(Other([1])), r"is opaque\(test.sample,Other\), not opaque\(test.sample,Labelled"
    )
    for index in range(len(good)):
        refuses(good[:index], "damaged|plain tensor")
        flipped = good.copy()
        flipped[index] ^= 0x10
        refuses(flipped, "damaged|plain tensor")
    misaligned = np.concatenate([good[:1], good])[1:]
    assert session.run(None, {"input0": misaligned})[1] == [1.5]


def test_returning_another_type_is_an_error(sample):
    @core.onnx_op
    def confused() -> sample.Labelled:
        return np.zeros(3)

    with pytest.raises(Exception, match=r"is a numpy.ndarray; return a Labelled"):
        testing.run(confused, [])


def test_the_sparse_example(tmp_path):
    example = ROOT / "examples/sparse"
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"
    run_command(*pip, "--target", tmp_path, example, "-Ccmake.define.ORTX_WARNINGS_AS_ERRORS=ON")
    result = run_command(sys.executable, example / "run_sparse.py", PYTHONPATH=tmp_path)
    assert result.stdout == "[5] [0 1 0 0 2]\n"
