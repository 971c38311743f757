"""A small model of each operator, with inputs and results, that every release must go on running.

They are in stored_models/PLUGIN.jsonl. Add one with `store`; never change one that is there.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from google.protobuf import text_format

from ortx_core import testing
from ortx_core.declaring import declaration_of

FOLDER = Path(__file__).with_name("stored_models")


class Example(NamedTuple):
    model: onnx.ModelProto
    feeds: dict
    results: list

    @property
    def node(self):
        return self.model.graph.node[0]


def store(op, inputs, attributes=None, outputs=None):
    """The results come from the fallback, which calls the operator's reference."""

    def encode(array):
        return {"dtype": array.dtype.name, "shape": array.shape, "values": array.ravel().tolist()}

    feeds = testing.feeds(op, inputs)
    session = testing.session(op, inputs, attributes, backend="python", outputs=outputs)
    model = testing.model(op, inputs, attributes, outputs=outputs)
    record = {
        "model": text_format.MessageToString(model, as_one_line=True),
        "feeds": {name: encode(array) for name, array in feeds.items()},
        "results": [encode(array) for array in session.run(None, feeds)],
    }
    with open(FOLDER / f"{declaration_of(op).plugin.name}.jsonl", "a", encoding="utf-8") as file:
        print(json.dumps(record, ensure_ascii=False), file=file)


def load_examples():
    def decode(array):
        return np.array(array["values"], array["dtype"]).reshape(array["shape"])

    lines = [line for path in sorted(FOLDER.iterdir()) for line in path.read_bytes().splitlines()]
    return [
        Example(
            text_format.Parse(record["model"], onnx.ModelProto()),
            {name: decode(array) for name, array in record["feeds"].items()},
            [decode(array) for array in record["results"]],
        )
        for record in map(json.loads, lines)
    ]
