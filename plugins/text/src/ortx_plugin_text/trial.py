"""Runs a new tokenizer model once, so that its faults show now and not where it is served."""

import numpy as np
import onnx
import onnxruntime as ort

import ortx_core as core
from ortx_core.commands import plain_message

from .declaration import plugin


def try_out(model: onnx.ModelProto) -> None:
    options = ort.SessionOptions()
    options.log_severity_level = 4  # The error says it all.
    feeds = {
        value.name: np.array([""], object)
        if value.type.tensor_type.elem_type == onnx.TensorProto.STRING
        else np.zeros((1, 0), np.int64)
        for value in model.graph.input
    }
    try:
        core.session(model, options, plugins=[plugin], enable_fallback=False).run(None, feeds)
    except Exception as error:
        raise core.OrtxError(f"The tokenizer can't be used: {plain_message(error)}") from error
