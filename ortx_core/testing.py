"""Runs an operator's kernel and fallback in real InferenceSessions, for plugin authors' tests."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray
from onnx import helper

from .building import build_library
from .declaring import declaration_of
from .dtypes import ANY, STRING, dtype_name, dtype_number, numpy_dtype
from .host import bridge
from .opaque_types import pack, unpack
from .schema import ATTRIBUTE_KINDS, SCALAR, VARIADIC, Parameter, Signature, parameter_at
from .sessions import open_session

__all__ = ["assert_same", "check", "feeds", "model", "run", "session"]

Attributes = Mapping[str, Any] | None
Outputs = int | Sequence[bool] | None

# Kernels may sum in another order than numpy. By bytes in an element, relative to the largest.
_TOLERANCES = {2: 1e-2, 4: 1e-4, 8: 1e-9}


def check(op: Any, /, *inputs: Any, **attributes: Any) -> Any:
    """Assert that kernel and fallback agree, and return the result as `run` does.

    They must give the same dtypes, shapes and values, obey the shape rule, agree on empty inputs
    (where both may refuse), and give the same again without the optional outputs and from several
    threads at once. An operator with no kernel is checked against itself.
    """
    operator = declaration_of(op).operator
    overload, fed = _overload(op, inputs), feeds(op, inputs)
    wanted = _outputs_given(overload, inputs, attributes)
    backends = ["python", "native"] if operator.native else ["python"]
    sessions = [session(op, inputs, attributes, backend=b, outputs=wanted) for b in backends]
    numbers = [index for index, is_wanted in enumerate(wanted) if is_wanted]

    def compare(situation: str, actual: Any, expected: Any, given: dict[str, Any]) -> None:
        for index, one, other in zip(numbers, actual, expected, strict=False):
            output = parameter_at(overload.outputs, index)
            what = f"{operator.name}, output '{output.name}', {situation}"
            assert_same(_decode(output, one), _decode(output, other), what)
            shapes = [getattr(given.get(f"input{i}"), "shape", None) for i in range(len(inputs))]
            _assert_shape(one.shape, bridge.apply_shape_rule(output.shape, shapes), what)

    results = [each.run(None, fed) for each in sessions]
    compare("kernel against fallback", results[-1], results[0], fed)

    empty = _emptied(overload, fed)
    outcomes = [_outcome(each, empty) for each in sessions]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
    if not refusals:
        compare("on empty inputs", outcomes[-1], outcomes[0], empty)
    elif len(refusals) < len(outcomes):
        raise AssertionError(
            f"{operator.name}: only one backend refuses empty inputs: {refusals[0]}"
        )

    with ThreadPoolExecutor(4) as pool:
        for each, result in zip(sessions, results, strict=True):
            for again in pool.map(each.run, [None] * 4, [fed] * 4):
                compare("run from several threads", again, result, fed)

    required = [output.is_required for output in overload.outputs]
    fewest = sum(required)
    if 0 < fewest < len(numbers) and all(required[:fewest]):
        fewer = session(op, inputs, attributes, backend=backends[-1], outputs=fewest)
        compare("without the optional outputs", fewer.run(None, fed), results[-1], fed)
    return _as_returned(overload, wanted, results[-1])


def run(
    op: Any,
    inputs: Sequence[Any],
    attributes: Attributes = None,
    *,
    backend: str = "auto",
    outputs: Outputs = None,
) -> Any:
    """One output's array, or a tuple with None for each output that `outputs` leaves out."""
    overload = _overload(op, inputs)
    opened = session(op, inputs, attributes, backend=backend, outputs=outputs)
    return _as_returned(overload, _wanted(overload, outputs), opened.run(None, feeds(op, inputs)))


def session(
    op: Any,
    inputs: Sequence[Any],
    attributes: Attributes = None,
    *,
    backend: str = "auto",
    outputs: Outputs = None,
) -> ort.InferenceSession:
    """An InferenceSession of `model(...)`, with only the operator's own plugin."""
    plugin = declaration_of(op).plugin
    library = build_library([plugin] if plugin else [], backend, (), overrides=())
    options = ort.SessionOptions()
    options.log_severity_level = 4  # Errors are raised anyway.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return open_session(model(op, inputs, attributes, outputs=outputs), library, options)


def model(
    op: Any, inputs: Sequence[Any], attributes: Attributes = None, *, outputs: Outputs = None
) -> onnx.ModelProto:
    """A model of one node, with inputs `input0`, `input1`, ... of any shape.

    An input that is None is omitted. `outputs` is how many the node has, or a flag for each.
    """
    operator, overload, fed = declaration_of(op).operator, _overload(op, inputs), feeds(op, inputs)
    input_names = ["" if value is None else f"input{i}" for i, value in enumerate(inputs)]
    output_names = [f"output{i}" if on else "" for i, on in enumerate(_wanted(overload, outputs))]
    node = helper.make_node(operator.name, input_names, output_names, domain=operator.domain)
    kinds = {attribute.name: attribute.kind for attribute in overload.attributes}
    for name, value in (attributes or {}).items():
        if value is not None:
            node.attribute.append(_make_attribute(name, value, kinds.get(name)))
    graph = helper.make_graph(
        [node],
        operator.name,
        [helper.make_tensor_value_info(n, dtype_number(a.dtype), None) for n, a in fed.items()],
        [
            helper.make_tensor_value_info(name, parameter_at(overload.outputs, i).dtype, None)
            for i, name in enumerate(output_names)
            if name
        ],
    )
    opsets = [helper.make_opsetid(*pair) for pair in {operator.domain: 1, "": 17}.items()]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def feeds(op: Any, inputs: Sequence[Any]) -> dict[str, NDArray[Any]]:
    """The inputs as `model` takes them. Lists and plain values get the declared dtype."""
    declared = declaration_of(op).operator.signatures[0].inputs
    return {
        f"input{index}": _as_array(parameter_at(declared, index), value)
        for index, value in enumerate(inputs)
        if value is not None
    }


def _as_array(parameter: Parameter, value: Any) -> NDArray[Any]:
    if parameter.opaque and isinstance(value, parameter.opaque.record):
        return pack(value)  # type: ignore[arg-type]
    is_typed = isinstance(value, np.ndarray | np.generic) or parameter.dtype == ANY
    array = np.asarray(value, None if is_typed else numpy_dtype(parameter.dtype))
    return array.astype(object, copy=False) if dtype_number(array.dtype) == STRING else array


def _make_attribute(name: str, value: Any, kind: int | None) -> onnx.AttributeProto:
    if isinstance(value, np.ndarray):
        value = onnx.numpy_helper.from_array(value)
    elif isinstance(value, str):
        value = value.encode("utf-8", "surrogateescape")
    elif isinstance(value, list | tuple) and not value:
        return onnx.AttributeProto(name=name, type=kind or ATTRIBUTE_KINDS["list[int]"])  # type: ignore[arg-type]
    return helper.make_attribute(name, value)


def _overload(op: Any, inputs: Sequence[Any]) -> Signature:
    operator, fed = declaration_of(op).operator, feeds(op, inputs)
    arrays = [fed.get(f"input{index}") for index in range(len(inputs))]
    dtypes = [ANY if array is None else dtype_number(array.dtype) for array in arrays]
    for overload in operator.overloads:
        if overload.accepts(dtypes):
            return overload
    raise TypeError(f"{operator.name} takes no inputs of dtypes {list(map(dtype_name, dtypes))}")


def _wanted(overload: Signature, outputs: Outputs) -> list[bool]:
    if isinstance(outputs, Sequence):
        return list(outputs)
    return [True] * (len(overload.outputs) if outputs is None else outputs)


def _outputs_given(overload: Signature, inputs: Sequence[Any], attributes: Any) -> list[bool]:
    """Only the function can tell how many outputs there are, if some are optional or variadic."""
    if all(output.is_required for output in overload.outputs):
        return _wanted(overload, None)
    arguments = []
    for index in range(max(len(inputs), sum(not p.flags & VARIADIC for p in overload.inputs))):
        parameter, value = parameter_at(overload.inputs, index), [*inputs[index:], None][0]
        if value is not None and not parameter.opaque:
            value = _as_array(parameter, value)
            value = value.item() if parameter.flags & SCALAR else value
        arguments.append(value)
    keywords = {}
    for attribute in overload.attributes:
        if (value := attributes.get(attribute.name)) is not None:
            is_text = isinstance(value, str | bytes)
            raw = _make_attribute("_", value, None).s if is_text else np.array(value)
            keywords[attribute.name] = attribute.from_host(raw)
    result = overload.with_attributes(keywords)(*arguments)
    is_several = len(overload.outputs) > 1 or overload.outputs[0].flags & VARIADIC
    return [value is not None for value in (result if is_several else [result])]


def _decode(output: Parameter, array: NDArray[Any]) -> Any:
    return unpack(output.opaque.record, array) if output.opaque else array


def _as_returned(overload: Signature, wanted: Sequence[bool], arrays: Sequence[Any]) -> Any:
    remaining = iter(arrays)
    values = [
        _decode(parameter_at(overload.outputs, index), next(remaining)) if is_wanted else None
        for index, is_wanted in enumerate(wanted)
    ]
    if len(overload.outputs) == 1:
        return tuple(values) if overload.outputs[0].flags & VARIADIC else values[0]
    names = [output.name for output in overload.outputs]
    record: Any = namedtuple("Outputs", names, defaults=[None] * len(names))  # type: ignore[misc]
    return record(*values)


def _emptied(overload: Signature, fed: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    def emptied(name: str, array: NDArray[Any]) -> NDArray[Any]:
        parameter = parameter_at(overload.inputs, int(name.removeprefix("input")))
        return (
            array if parameter.flags & SCALAR or parameter.opaque or not array.ndim else array[:0]
        )

    return {name: emptied(name, array) for name, array in fed.items()}


def _outcome(opened: ort.InferenceSession, fed: dict[str, NDArray[Any]]) -> Any:
    try:
        return opened.run(None, fed)
    except Exception as error:
        return error


def assert_same(actual: Any, expected: Any, what: str = "") -> None:
    """Compare arrays, or tuples of them, as `check` does: exactly, but for rounding in floats."""
    if isinstance(actual, tuple | list):
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, what)
    elif (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        one, other = (f"{array.dtype}{list(array.shape)}" for array in (actual, expected))
        raise AssertionError(f"{what}: {one} against {other}")
    elif actual.dtype.kind == "f":
        tolerance = _TOLERANCES[actual.itemsize]
        scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        np.testing.assert_allclose(
            actual, expected, tolerance, tolerance * scale / 10, err_msg=what
        )
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=what, strict=True)


def _assert_shape(actual: Sequence[int], rule: Sequence[Any] | None, what: str) -> None:
    if rule is not None and (
        len(rule) != len(actual)
        or any(r not in (None, a) for r, a in zip(rule, actual, strict=True))
    ):
        raise AssertionError(
            f"{what}: the shape rule gives {rule}, but the shape is {list(actual)}"
        )
