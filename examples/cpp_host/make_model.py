"""Writes the model that own_operators runs: python make_model.py OUT."""

import sys

import onnx

GRAPH = """
<ir_version: 8, opset_import: ["": 17, "ai.onnx.contrib": 1]>
own_operators (float[3, 5] x, float[3, 5] y, string[N] text)
    => (int32[3, 5] rounded, int32[?] code_points, string[N] back, string[N] upper) {
    sum = ai.onnx.contrib.CustomOpOne(x, y)
    rounded = ai.onnx.contrib.CustomOpTwo(sum)
    code_points = ai.onnx.contrib.ToCodePoints(text)
    back = ai.onnx.contrib.FromCodePoints(code_points)
    upper = ai.onnx.contrib.StringUpper(back)
}
"""

onnx.save(onnx.parser.parse_model(GRAPH), sys.argv[1])
