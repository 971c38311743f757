"""Checks an operator's kernel against its fallback, for plugin authors' tests."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from . import one_node
from .assertions import assert_same, assert_shape
from .declaring import declaration_of
from .host import bridge
from .one_node import decoded, feeds, model, run, session
from .schema import SCALAR, VARIADIC, Signature, parameter_at

__all__ = ["assert_same", "check", "feeds", "model", "run", "session"]


def check(op: Any, /, *inputs: Any, **attributes: Any) -> Any:
    """Assert that kernel and fallback agree, and return the result as `run` does.

    They must give the same dtypes, shapes and values, obey the shape rule, agree on empty inputs
    (where both may refuse), and give the same again without the optional outputs and from several
    threads at once. An operator with no kernel is checked against itself.
    """
    operator = declaration_of(op).operator
    overload, fed = one_node.overload_for(op, inputs), feeds(op, inputs)
    wanted = _outputs_given(overload, inputs, attributes)
    backends = ["python", "native"] if operator.native else ["python"]
    sessions = [session(op, inputs, attributes, backend=b, outputs=wanted) for b in backends]
    numbers = [index for index, is_wanted in enumerate(wanted) if is_wanted]

    def compare(situation: str, actual: Any, expected: Any, given: dict[str, Any]) -> None:
        for index, one, other in zip(numbers, actual, expected, strict=False):
            output = parameter_at(overload.outputs, index)
            what = f"{operator.name}, output '{output.name}', {situation}"
            assert_same(decoded(output, one), decoded(output, other), what)
            shapes = [getattr(given.get(f"input{i}"), "shape", None) for i in range(len(inputs))]
            assert_shape(one.shape, bridge.apply_shape_rule(output.shape, shapes), what)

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
    return one_node.as_returned(overload, wanted, results[-1])


def _outputs_given(overload: Signature, inputs: Sequence[Any], attributes: Any) -> list[bool]:
    """Only the function can tell how many outputs there are, if some are optional or variadic."""
    if all(output.is_required for output in overload.outputs):
        return one_node.wanted_outputs(overload, None)
    arguments = []
    for index in range(max(len(inputs), sum(not p.flags & VARIADIC for p in overload.inputs))):
        parameter, value = parameter_at(overload.inputs, index), [*inputs[index:], None][0]
        if value is not None and not parameter.opaque:
            value = one_node.as_array(parameter, value)
            value = value.item() if parameter.flags & SCALAR else value
        arguments.append(value)
    keywords = {}
    for attribute in overload.attributes:
        if (value := attributes.get(attribute.name)) is not None:
            is_text = isinstance(value, str | bytes)
            raw = one_node.make_attribute("_", value, None).s if is_text else np.array(value)
            keywords[attribute.name] = attribute.from_host(raw)
    result = overload.with_attributes(keywords)(*arguments)
    is_several = len(overload.outputs) > 1 or overload.outputs[0].flags & VARIADIC
    return [value is not None for value in (result if is_several else [result])]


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
