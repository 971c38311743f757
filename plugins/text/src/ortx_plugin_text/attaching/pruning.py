"""Removes what no output needs, which ONNX Runtime would run all the same."""

from collections.abc import Callable, Iterator, MutableSequence
from typing import TypeVar

import onnx

Item = TypeVar("Item")


def prune(graph: onnx.GraphProto) -> None:
    producers = {name: node for node in graph.node for name in node.output}
    needed = {""}
    pending = [value.name for value in (*graph.output, *graph.input)]
    while pending:
        name = pending.pop()
        if name not in needed:
            needed.add(name)
            pending += _values_read(producers[name]) if name in producers else ()
    needed.remove("")
    remove_if(graph.node, lambda node: needed.isdisjoint(node.output))
    remove_if(graph.initializer, lambda tensor: tensor.name not in needed)
    remove_if(graph.value_info, lambda value: value.name not in needed)


def remove_if(items: MutableSequence[Item], is_unwanted: Callable[[Item], bool]) -> None:
    """In place, so that the weights that stay are not copied."""
    for index in reversed(range(len(items))):
        if is_unwanted(items[index]):
            del items[index]


def _values_read(node: onnx.NodeProto) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for graph in (attribute.g, *attribute.graphs):
            yield from (value.name for value in graph.output)
            for inner in graph.node:
                yield from _values_read(inner)
