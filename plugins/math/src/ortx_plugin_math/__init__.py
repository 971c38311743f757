"""Segment, linear-algebra and signal operators for ONNX Runtime."""

from . import elementwise, linear_algebra, segments, signal
from .declaration import plugin

__all__ = ["elementwise", "linear_algebra", "plugin", "segments", "signal"]
