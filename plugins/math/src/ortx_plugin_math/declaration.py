"""The plugin that every operator of this package is declared in."""

from ortx_core import Plugin

plugin = Plugin("math", domain="ai.onnx.contrib")
