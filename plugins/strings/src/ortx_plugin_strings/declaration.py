"""The plugin that every operator of this package is declared in."""

from ortx_core import Plugin

plugin = Plugin("strings", domain="ai.onnx.contrib")

NUL_DIFFERENCE = "NUL is an ordinary character; it used to end the string."
ECMA_DIFFERENCE = (
    'Patterns match code points; they used to match bytes, so that "." matched "é" twice, '
    r'"\xE9" meant a byte, and ignore_case knew only ASCII. "\cJ" is a control character.'
)
