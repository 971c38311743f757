"""Mistakes are refused where they are made."""

from typing import Any, TypeVar

import numpy as np
import pytest

import ortx_core as core
from ortx_core import PyCustomOpDef as Def
from ortx_core import Scalar, Tensor, like, onnx_op, testing
from ortx_core.fingerprint import fingerprint

Float = Tensor[np.float32]
Number = TypeVar("Number", np.float32, np.int64)
A, B, C = TypeVar("A"), TypeVar("B"), TypeVar("C")


def no_dtype(x: Tensor) -> Float: ...
def forgotten_star(x: Float, factor: float) -> Float: ...
def no_result(x: Float): ...
def complex_input(x: Tensor[np.complex64]) -> Float: ...
def untyped_result(a: Tensor[Any], b: Tensor[Any]) -> Tensor[Any]: ...
def free_variable(x: Float) -> Tensor[Number]: ...
def string_list(*, names: list[str]) -> Float: ...
def wrong_default(*, n: int = 1.5) -> Float: ...
def input_default(n: Scalar[int] = 1) -> Float: ...
def unknown_name(x: "Missing", *, n: int) -> Float: ...  # noqa: F821
def too_generic(a: Tensor[A], b: Tensor[B], c: Tensor[C]) -> Float: ...
def fine(x: Float) -> Float: ...


@pytest.mark.parametrize(
    ("function", "keywords", "message"),
    [
        (no_dtype, {}, r"input 'x' has no dtype; write Tensor\[np.float32\]"),
        (forgotten_star, {}, "put it after `\\*` to make it an attribute"),
        (no_result, {}, "output 'result' has no dtype"),
        (complex_input, {}, "can't carry complex64"),
        (untyped_result, {}, "output 'result' has no dtype"),
        (free_variable, {}, "Number must first be the dtype of a required input"),
        (string_list, {}, "attribute 'names' must be annotated"),
        (wrong_default, {}, "'n' is int, but its default is 1.5"),
        (input_default, {}, "only None can be one"),
        (unknown_name, {}, "'Missing' is not defined"),
        (too_generic, {}, "make 5832 overloads"),
        (fine, {"shape": like("y")}, "names 'y', which is not an input"),
        (fine, {"shape": (None, None)}, "give shape= one rule"),
    ],
)
@pytest.mark.parametrize("declare", [onnx_op, core.Plugin("faulty").op])
def test_bad_annotations(declare, function, keywords, message):
    with pytest.raises(core.DeclarationError, match=f"^Bad: .*{message}"):
        declare(op_type="Bad", **keywords)(function)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"inputs": [Def.dt_complex64]}, "input 0 is complex"),
        ({"outputs": [99]}, "output 0 has the dtype 99"),
        ({"outputs": []}, "it has no output"),
        ({"inputs": Def.dt_float}, "inputs must be a list"),
        ({"inputs": [Def.dt_float] * 2}, "can't take 2 input"),
        ({"attrs": ["size"]}, "unexpected keyword argument 'size'"),
        ({"attrs": "size"}, "attrs must be a list"),
        ({"domain": "ai.onnx.ml"}, "would break unrelated models"),
        ({"domain": "com.microsoft"}, "would break unrelated models"),
    ],
)
def test_bad_keywords(keywords, message):
    with pytest.raises(core.DeclarationError, match=f"^Bad: .*{message}"):
        onnx_op(op_type="Bad", **keywords)(lambda x: x)


@pytest.mark.parametrize(
    "misspelt",
    [
        lambda: onnx_op(input=[Def.dt_float]),
        lambda: core.Plugin("p").op(natve=True),
        lambda: core.build(plugin=["math"]),
        lambda: core.session(b"", plugin=["math"]),
        lambda: core.SessionSpec(b"", plugin=["math"]),
    ],
)
def test_a_misspelt_keyword(misspelt):
    with pytest.raises(TypeError, match="unexpected keyword argument"):
        misspelt()


def test_no_domain_of_onnx_runtimes_own_is_loaded_by_default():
    from onnxruntime.capi._pybind_state import get_all_operator_schema

    for domain in {schema.domain for schema in get_all_operator_schema()}:
        plugin = core.Plugin("intruder", domain=domain)
        plugin.op(fine)
        assert plugin.loads_only_when_named, domain


def test_a_plugin_has_a_name_once():
    plugin = core.Plugin("twice")
    plugin.op(fine)
    with pytest.raises(core.DeclarationError, match="has it already"):
        plugin.op(fine)


def test_the_fingerprint_follows_the_schema_and_not_the_body(sample):
    def of(function):
        plugin = core.Plugin("p")
        plugin.op(native=True, op_type="Op")(function)
        return fingerprint(plugin.operators)

    def same(x: Float) -> Float:
        """With other words."""
        return x

    def other(x: Float, *, n: int = 1) -> Float: ...

    assert of(fine) == of(same) != of(other)


def test_check_notices_a_wrong_shape_rule():
    @onnx_op(shape=like("x"))
    def doubled(x: Float) -> Float:
        return np.tile(x, 2)

    with pytest.raises(AssertionError, match=r"the shape rule gives \[1\], but the shape is \[2\]"):
        testing.check(doubled, [1])


@pytest.mark.parametrize(
    ("fallback", "message"),
    [
        (lambda x: x * 3, "kernel against fallback"),
        (lambda x: x[None] * 2, "against"),
        (lambda x: x * 2 + 0 * x[0], "only one backend refuses empty inputs"),
    ],
)
def test_check_notices_a_fallback_that_differs(sample, fallback, message):
    plugin = core.Plugin("sample", library=sample.plugin.find_library())

    def scale(x: Tensor[Number], *, factor: float = 2.0) -> Tensor[Number]:
        return fallback(x)

    declared = plugin.op(native=True, shape=like("x"), domain="test.sample")(scale)
    plugin.operators += tuple(
        o for o in sample.plugin.operators if o.key != ("test.sample", "Scale")
    )
    with pytest.raises(AssertionError, match=message):
        testing.check(declared, np.float32([1, 2]))
