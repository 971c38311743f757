"""The sitecustomize module of an instrumented environment."""

import onnxruntime as ort

# Before the checkout gets on the path, whose ortx_core would hide the instrumented one.
import ortx_core  # noqa: F401

_initialise = ort.SessionOptions.__init__


def _without_arena(options: ort.SessionOptions) -> None:
    """A sanitizer can't tell one tensor from the next inside ONNX Runtime's large blocks."""
    _initialise(options)
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False


ort.SessionOptions.__init__ = _without_arena
# Errors are raised anyway, and their copies in the log would bury a sanitizer's report.
ort.set_default_logger_severity(4)
