"""`@onnx_op`, in both spellings."""

import operator
from typing import Any, NamedTuple, TypeVar

import numpy as np
import onnxruntime as ort
import pytest
from building_blocks import floats, one_node, parse, strings
from numpy.typing import NDArray
from onnx import TensorProto

import ortx_core as core
from ortx_core import PyCustomOpDef as Def
from ortx_core import Scalar, Tensor, onnx_op, testing
from ortx_core.dtypes import DTYPES, STRING

Anything = TypeVar("Anything")
Float = Tensor[np.float32]


def run(model, *inputs):
    return core.session(model, plugins=[]).run(None, {f"x{i}": x for i, x in enumerate(inputs)})


def returning(value, dtype=Def.dt_float):
    onnx_op(op_type="Returns", inputs=[], outputs=[dtype])(lambda: value)
    return run(one_node("Returns", [], [dtype]))[0]


@pytest.mark.parametrize("dtype", sorted(DTYPES.keys() - {STRING}))
def test_every_numeric_dtype(dtype):
    seen = []

    @onnx_op
    def reverse(x: Tensor[Anything]) -> Tensor[Anything]:
        seen.append(x.dtype.name)
        return x[::-1]

    # Casts, because ONNX Runtime's Python API can't feed every dtype.
    model = parse(f"""g (float[3] x0) => (float[3] y) {{
        a = Cast<to = {dtype}>(x0)  b = ai.onnx.contrib.Reverse(a)  y = Cast<to = 1>(b) }}""")
    model.ir_version, model.opset_import[0].version = 9, 19
    assert run(model, floats(1, 1, 0))[0].tolist() == [0, 1, 1]
    assert seen == [DTYPES[dtype].name]


def test_strings_are_object_arrays_and_keep_every_character():
    @onnx_op(inputs=[Def.dt_string], outputs=[Def.dt_string])
    def Echo(x):
        assert x.dtype == object
        return x.T

    text = strings(["", "a\0b\0"], ["测试", "🧐"])
    assert testing.run(Echo, [text]).tolist() == text.T.tolist()


def test_bytes_that_are_not_utf8_pass_through():
    onnx_op(op_type="Bad", inputs=[], outputs=[Def.dt_string])(lambda: [b"a\xff"])
    onnx_op(op_type="Keep", inputs=[Def.dt_string], outputs=[Def.dt_string])(lambda x: x)
    onnx_op(op_type="Show", inputs=[Def.dt_string], outputs=[Def.dt_string])(lambda x: ascii(x[0]))
    model = parse("""g () => (string y) {
        a = ai.onnx.contrib.Bad()  b = ai.onnx.contrib.Keep(a)  y = ai.onnx.contrib.Show(b) }""")
    assert run(model) == [r"'a\udcff'"]


@pytest.mark.parametrize(
    ("value", "dtype", "expected"),
    [
        (np.array(["a", "bc"]), Def.dt_string, ["a", "bc"]),
        (["a\0"], Def.dt_string, ["a\0"]),
        ("a", Def.dt_string, "a"),
        (np.array([0.5, np.inf]), Def.dt_float, [0.5, np.inf]),
        (np.array([1, 2], ">f4"), Def.dt_float, [1, 2]),
        (np.int64([-128, 127]), Def.dt_int8, [-128, 127]),
        (np.uint64([2**63 - 1]), Def.dt_int64, [2**63 - 1]),
        (np.array([1, 2], object), Def.dt_int32, [1, 2]),
        (3, Def.dt_float, 3),
        ([True], Def.dt_int32, [1]),
        ([], Def.dt_int64, []),
        (np.arange(6, dtype=np.float32)[::2], Def.dt_float, [0, 2, 4]),
    ],
)
def test_safe_casts(value, dtype, expected):
    assert returning(value, dtype).tolist() == expected


@pytest.mark.parametrize(
    ("value", "dtype", "message"),
    [
        (np.int64([128]), Def.dt_int8, "128 does not fit"),
        (np.int64([-1]), Def.dt_uint64, "-1 does not fit"),
        (np.uint64([2**63]), Def.dt_int64, "does not fit"),
        ([2**24 + 1], Def.dt_float, "16777217 does not fit"),
        ([1e300], Def.dt_float, "does not fit"),
        ([1.5], Def.dt_int64, "float64, which can't be safely cast"),
        ([2], Def.dt_bool, "can't be safely cast"),
        ([1j], Def.dt_float, "can't be safely cast"),
        (["1"], Def.dt_float, "can't be safely cast"),
        ([2**70], Def.dt_int64, "can't be safely cast"),
        ([1], Def.dt_string, "of type int"),
        (np.array(["a", None]), Def.dt_string, "of type NoneType"),
        ([[1], [1, 2]], Def.dt_int64, "inhomogeneous"),
        (None, Def.dt_float, "the result is None"),
        ((1, 2), Def.dt_float, "returned 2 values, but the node has 1 output"),
        (["\ud800"], Def.dt_string, "surrogates not allowed"),
    ],
)
def test_unsafe_results(value, dtype, message):
    with pytest.raises(Exception, match=f"Returns: .*{message}"):
        returning(value, dtype)


@pytest.mark.parametrize("error", [ValueError("no \0 \udcff"), SystemExit(3), MemoryError()])
def test_an_exception_is_an_error_with_a_traceback_and_the_session_survives(error):
    @onnx_op
    def fragile(x: Float) -> Float:
        if x[0] < 0:
            raise error
        return x

    session = core.session(one_node("Fragile"), plugins=[])
    with pytest.raises(Exception, match=rf"(?s)Fragile: {type(error).__name__}.*in fragile"):
        session.run(None, {"x0": floats(-1)})
    assert session.run(None, {"x0": floats(1)}) == [1]


def test_too_few_results():
    onnx_op(op_type="Pair", outputs=[Def.dt_float] * 2)(lambda x: x)
    with pytest.raises(Exception, match="returned 1 value, but the node has 2 outputs"):
        run(one_node("Pair", outputs=[TensorProto.FLOAT] * 2), floats(1, 2))


def test_attributes_of_every_kind():
    seen = {}

    @onnx_op
    def record(
        *,
        i: int,
        f: float,
        s: str,
        b: bytes,
        n: list[int],
        r: list[float],
        t: Tensor[Any],
        d: int = 4,
    ) -> Float:
        seen.update(i=i, f=f, s=s, b=b, n=n, r=r, t=t.tolist(), d=d)
        return floats()

    given = {"i": -(2**63), "f": 0.5, "s": "é\0", "b": b"\xff\0", "n": [1], "r": [0.25]}
    testing.run(record, [], given | {"t": strings(["a"], ["b"])})
    assert seen == given | {"t": [["a"], ["b"]], "d": 4}
    assert [type(seen[name]) for name in given] == [int, float, str, bytes, list, list]


def test_keyword_attributes():
    @onnx_op(inputs=[], outputs=[Def.dt_string], attrs=["a", "absent"])
    def Names(**kwargs):
        return repr(kwargs)

    @onnx_op(inputs=[], outputs=[Def.dt_string], attrs={"i": Def.dt_int64, "f": Def.dt_float})
    def Typed(i, f=1.5):
        return repr((i, f))

    assert testing.run(Names, [], {"a": "x"}) == "{'a': 'x'}"
    assert testing.run(Typed, [], {"i": 2}) == "(2, 1.5)"
    with pytest.raises(Exception, match="Typed: attribute 'i' is required"):
        testing.run(Typed, [])


def test_a_list_of_strings_is_not_called_a_list_of_floats():
    @onnx_op(inputs=[], outputs=[Def.dt_string], attrs=["word"])
    def Say(word):
        return word

    with pytest.raises(Exception, match=r"'word' is (a list;|required;)"):
        testing.run(Say, [], {"word": ["a", "b"]})


@pytest.mark.parametrize(
    "function", [np.negative, lambda x, *, sign=-1: sign * x, operator.methodcaller("__neg__")]
)
def test_any_function_without_annotations_takes_and_gives_a_float(function):
    onnx_op(op_type="Negative")(function)
    assert run(one_node("Negative"), floats(2)) == [-2]


class Extremes(NamedTuple):
    low: Float
    high: Float | None


def test_optional_variadic_and_named_parameters():
    @onnx_op
    def bounds(shift: Scalar[float] | None, *xs: NDArray[np.float32]) -> Extremes:
        return Extremes(np.min(xs, 0) + (shift or 0), np.max(xs, 0))

    assert testing.check(bounds, None, floats(1), floats(3), floats(2)) == (1, 3)
    assert testing.run(bounds, [10, floats(1)], outputs=1) == (11, None)


def test_an_optional_output_given_as_a_function_is_made_only_if_used():
    @onnx_op
    def costly(x: Float) -> Extremes:
        return Extremes(x, lambda: x + 1 // int(x[0]))

    assert testing.check(costly, floats(1)) == (1, 2)
    assert testing.run(costly, [floats(0)], outputs=1) == (0, None)
    with pytest.raises(Exception, match="ZeroDivisionError"):
        testing.run(costly, [floats(0)])


def test_overloads_and_redefinition():
    def declare(dtype, answer, count=1):
        onnx_op(op_type="Kind", inputs=[dtype] * count, outputs=[Def.dt_string])(lambda *_: answer)

    def ask(x):
        return run(one_node("Kind", [1 if x.dtype == np.float32 else 7], [STRING]), x)[0]

    declare(Def.dt_float, "old float")
    declare(Def.dt_int64, "int")
    options = ort.SessionOptions()
    options.register_custom_ops_library(core.build([]))
    declare(Def.dt_float, "new float")
    assert (ask(floats(1)), ask(np.int64([1]))) == ("new float", "int")

    earlier = ort.InferenceSession(one_node("Kind", outputs=[STRING]).SerializeToString(), options)
    assert earlier.run(None, {"x0": floats(1)}) == ["old float"]

    declare(Def.dt_float, "two inputs", count=2)
    assert run(one_node("Kind", [1, 1], [STRING]), floats(1), floats(1)) == ["two inputs"]
    with pytest.raises(Exception, match="input size 1"):
        ask(np.int64([1]))


def test_state_is_made_once_for_each_node():
    @onnx_op(domain="test.state")
    class Counter:
        def __init__(self, *, start: int = 0):
            if start < 0:
                raise ValueError("start is negative")
            self.count = start

        def __call__(self) -> Tensor[np.int64]:
            self.count += 1
            return self.count

    graph = (
        "g () => (int64 a, int64 b) { a = test.state.Counter() b = test.state.Counter<start=9>() }"
    )
    session = core.session(parse(graph, test_state=1), plugins=[])
    assert [session.run(None, {}) for _ in range(2)] == [[1, 10], [2, 11]]
    with pytest.raises(Exception, match="Counter: ValueError: start is negative"):
        testing.run(Counter, [], {"start": -1})


def test_a_function_may_keep_and_change_its_input():
    kept = []

    @onnx_op(op_type="test.own::Keep")
    def keep(x):
        x += 1
        kept.append(x)
        return x

    session, fed = core.session(one_node("Keep", domain="test.own"), plugins=[]), floats(1)
    session.run(None, {"x0": fed})
    session.run(None, {"x0": floats(5)})
    assert (fed, kept) == ([1], [[2], [6]])


def test_calling_the_result_calls_the_plain_function():
    class Holder:
        @onnx_op(op_type="Plain")
        def plain(x):
            """Its text."""
            return x * 2

    assert Holder().plain("ab") == Holder.plain("ab") == "abab"
    assert Holder.plain.__doc__ == "Its text."


def test_a_process_operator_outranks_a_plugins(sample):
    onnx_op(op_type="test.other::PythonAdd")(lambda x: x * 0)
    plugin = core.Plugin("rival", domain="test.other")
    plugin.op(op_type="PythonAdd")(sample.scale.__wrapped__)
    session = core.session(one_node("PythonAdd", domain="test.other"), plugins=[plugin])
    assert session.run(None, {"x0": floats(1)}) == [0]
