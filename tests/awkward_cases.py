"""Awkward but ordinary ways to call an operator, made from its schema and one good example."""

import copy

import numpy as np
from onnx import helper

from ortx_core.schema import OPTIONAL, parameter_at

SHAPES = [(), (0,), (1,), (7,), (0, 3), (3, 0), (1, 1), (2, 3), (0, 0, 0), (2, 1, 2), (1, 2, 1, 2)]
STRINGS = ["", " ", "\0", "a\0b\0", "\r\n", "\u0301", "🧐\u200d\U0010ffff", "\ufeffİß"]
STRINGS += ["a" * 100_000, "é 字 " * 20_000]
FLOATS = [0.0, -1.0, 1e-40, np.inf, -np.inf, np.nan]
INTEGERS = [0, 1, -1, 1000, 2**31 - 1, -(2**31), 2**32 + 1, 2**40, 2**63 - 1, -(2**63)]
ONE_OF_EACH_KIND = [3, 0.5, "text", [1, 2], [0.5]]


def awkward_values(dtype):
    if dtype.kind == "i":
        return [n for n in INTEGERS if np.iinfo(dtype).min <= n <= np.iinfo(dtype).max]
    return {"O": STRINGS, "f": FLOATS, "b": [False, True]}.get(dtype.kind, [0, 1])


def awkward_feeds(feeds):
    """(description, feeds) pairs: other shapes and values in one input, and in all tensors."""
    for shape in SHAPES:
        reshaped = {name: np.resize(array, shape) for name, array in feeds.items()}
        tensors = {name: reshaped[name] for name, array in feeds.items() if array.size > 1}
        yield f"every tensor of shape {shape}", feeds | tensors
        for name in feeds:
            yield f"{name} of shape {shape}", feeds | {name: reshaped[name]}
    for name, array in feeds.items():
        yield f"{name} with one more axis", feeds | {name: array[None]}
        for value in awkward_values(array.dtype):
            for place in [slice(None)] if array.size < 2 else [0, -1, slice(None)]:
                changed = array.flatten()
                changed[place] = value
                description = f"{name}[{place}] = {value!r:.20}"
                yield description, feeds | {name: changed.reshape(array.shape)}


def awkward_attribute_values(declared, value):
    yield from ONE_OF_EACH_KIND
    if declared.type in ("int", "bool"):
        yield from INTEGERS
    elif declared.type == "list[int]":
        yield from ([n] for n in INTEGERS)
    elif declared.type == "float":
        yield from FLOATS
    elif declared.type in ("str", "bytes"):
        yield from (b"", b"\0", b"\xff", b"\n")
        if value:
            yield from (value[:1], value[: len(value) // 2], value[:-1], value + b"\0", value * 2)


def awkward_models(signature, model):
    """(description, model) pairs: other attributes, and omitted inputs and outputs."""
    node = model.graph.node[0]
    given = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
    for declared in signature.attributes:
        yield f"without {declared.name}", with_attribute(model, declared.name, None)
        for value in awkward_attribute_values(declared, given.get(declared.name)):
            description = f"{declared.name} = {value!r:.30} ({np.size(value)}, {len(str(value))})"
            yield description, with_attribute(model, declared.name, value)
    yield "with an unknown attribute", with_attribute(model, "Tsplits", 7)
    for side in ("input", "output"):
        for index in range(len(getattr(node, side))):
            optional = parameter_at(getattr(signature, f"{side}s"), index).flags & OPTIONAL
            kind = "optional" if optional else "required"
            yield f"{kind} {side} {index} left out", without(model, side, [index])
            yield (
                f"{side}s from {index} on left out",
                without(model, side, range(index, 99), cut=True),
            )


def with_attribute(model, name, value):
    model = copy.deepcopy(model)
    node = model.graph.node[0]
    kept = [attribute for attribute in node.attribute if attribute.name != name]
    del node.attribute[:]
    node.attribute.extend(kept + ([] if value is None else [helper.make_attribute(name, value)]))
    return model


def without(model, side, indices, cut=False):
    model = copy.deepcopy(model)
    names = getattr(model.graph.node[0], side)
    names[:] = [
        name * (i not in indices) for i, name in enumerate(names) if not (cut and i in indices)
    ]
    if side == "output":
        kept = [output for output in model.graph.output if output.name in names]
        del model.graph.output[:]
        model.graph.output.extend(kept)
    return model
