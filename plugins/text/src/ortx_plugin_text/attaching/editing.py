"""Adds nodes to a model in the model's own opset, under names that clash with nothing."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ortx_core.models import bodies

from ..models import OPSET

_AXES_ARE_AN_INPUT_FROM = 13


class Editor:
    """New nodes gather in `nodes` until they are placed."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.opset = standard_opset(model)
        self.nodes: list[onnx.NodeProto] = []
        self._taken = {value.name for value in self._named_values()}
        for holder in (*self._all_nodes(), *model.functions):
            self._taken.update((holder.name, *holder.input, *holder.output))

    def new_name(self, wish: str) -> str:
        names = itertools.chain([wish], (f"{wish}_{number}" for number in itertools.count(1)))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def claim(self, name: str) -> str:
        """Makes `name` free to use, by renaming whatever value has it."""
        other = self.new_name(name)
        if other != name:
            for value in self._named_values():
                if value.name == name:
                    value.name = other
            for holder in (*self._all_nodes(), *self.model.functions):
                for names in (holder.input, holder.output):
                    if name in names:
                        names[:] = [other if each == name else each for each in names]
        return name

    def add(self, op_type: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        name = self.new_name(f"ortx/{op_type}")
        self.nodes.append(helper.make_node(op_type, inputs, [output or name], name, **attributes))
        return output or name

    def add_over(self, op_type: str, value: str, axis: int) -> str:
        """ReduceSum, Squeeze or Unsqueeze."""
        if self.opset < _AXES_ARE_AN_INPUT_FROM:
            return self.add(op_type, value, axes=[axis])
        return self.add(op_type, value, self.constant([axis]))

    def constant(self, value: Any, dtype: Any = np.int64) -> str:
        # Not an initializer, which before IR version 4 would have to be an input too.
        return self.add("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def place_first(self) -> None:
        for node in reversed(self.nodes):
            self.model.graph.node.insert(0, node)
        self.nodes = []

    def place_last(self) -> None:
        self.model.graph.node.extend(self.nodes)
        self.nodes = []

    def _all_nodes(self) -> Iterator[onnx.NodeProto]:
        return (node for body in bodies(self.model) for node in body.node)

    def _named_values(self) -> Iterator[Any]:
        for body in bodies(self.model):
            yield from body.value_info
            if isinstance(body, onnx.GraphProto):
                yield from (*body.input, *body.output, *body.initializer)
                yield from (tensor.values for tensor in body.sparse_initializer)


def standard_opset(model: onnx.ModelProto) -> int:
    return import_domain(model, ("", "ai.onnx"), OPSET)


def import_domain(model: onnx.ModelProto, spellings: Sequence[str], version: int) -> int:
    """The version that the model imports; `version`, if it did not."""
    imports = (entry for entry in model.opset_import if entry.domain in spellings)
    entry = next(imports, None) or model.opset_import.add(domain=spellings[0], version=version)
    return int(entry.version)
