"""The plugin that every operator of this package is declared in."""

from ortx_core import Plugin

plugin = Plugin("text", domain="ai.onnx.contrib")

# The other domain that tokenizers are in.
ALSO_IN = ["com.microsoft.extensions"]
