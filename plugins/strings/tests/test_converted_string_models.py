"""Models as tf2onnx and skl2onnx write them give TensorFlow's and scikit-learn's results."""

import json
from pathlib import Path

import numpy as np
import onnx.parser
import pytest

import ortx_core

LINES = Path(__file__).with_name("converted_models.jsonl").read_text().splitlines()
RECORDS = {record["name"]: record for record in map(json.loads, LINES)}


def array(described):
    return np.array(described["values"], described["dtype"]).reshape(described["shape"])


@pytest.mark.parametrize("name", RECORDS)
def test_converted_model(name, backend):
    record = RECORDS[name]
    model = onnx.parser.parse_model(record["model"])
    session = ortx_core.session(model, plugins=["strings"], backend=backend)
    results = session.run(None, {"text": array(record["text"])})
    for result, expected in zip(results, record["expected"], strict=True):
        np.testing.assert_array_equal(result, array(expected), strict=True)
