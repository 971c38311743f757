"""Sessions for the command line, where an error is one plain line and nothing is logged."""

from pathlib import Path
from typing import Any

import onnxruntime as ort

from .commands import plain_message
from .errors import OrtxError
from .sessions import session

_FATAL_ONLY = 4


def open_quietly(model: Path, **keywords: Any) -> ort.InferenceSession:
    """`session()`, for a file."""
    model.open("rb").close()  # The system words a missing file or a folder best.
    ort.set_default_logger_severity(_FATAL_ONLY)
    options = ort.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    try:
        return session(model, options, enable_fallback=False, **keywords)
    except Exception as error:
        raise OrtxError(f"{model} can't run: {plain_message(error)}") from error
