"""Passes an opaque value from one operator to another."""

import numpy as np
import onnx.parser

import ortx_core as core

model = onnx.parser.parse_model("""
<ir_version: 8, opset_import: ["": 17, "ai.onnx.ml": 8]>
sparse (int64[N] values, int64[N] indices, int64[1] shape) => (int64[1] fetched, int64[?] dense) {
    sparse = ai.onnx.ml.ConstructSparseTensor(values, indices, shape)
    fetched = ai.onnx.ml.FetchSparseTensorShape(sparse)
    dense = ai.onnx.ml.SparseTensorToDense(sparse)
}
""")
declared = model.graph.value_info.add(name="sparse").type.opaque_type
declared.domain, declared.name = "ai.onnx", "SparseTensorSample"

# A plugin in one of ONNX's own domains loads only when it is named.
session = core.session(model, plugins=["sparse"])
feeds = {"values": [1, 2], "indices": [1, 4], "shape": [5]}
print(*session.run(None, {name: np.array(value, np.int64) for name, value in feeds.items()}))
