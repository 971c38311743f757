"""Sessions for the command line, where an error is one plain line and nothing is logged."""

import re
from pathlib import Path
from typing import Any

import onnxruntime as ort

from .errors import OrtxError
from .sessions import session

_FATAL_ONLY = 4
_REWORDINGS = {
    r"\[ONNXRuntimeError\] : \d+ : \w+ : ": "",
    r"Load model from .*? failed: ?|Exception during initialization: ": "",
    r"Non-zero status code returned while running (\S+) node.*?Status Message: (\1: )?": r"\1: ",
    # The place in ONNX Runtime's source, and the C++ signature that may follow it.
    r"/\S+\.(cc|h):\d+ (.*?::.*?\)( const)?( \[with .*?\])? )?": "",
    r"(Protobuf parsing failed|No graph was found).*": "it is not an ONNX model, or is cut short.",
    r"\b(plugins|libraries)=\[\.\.\.\]": r"--\1",
}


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


def plain_message(error: Exception | str) -> str:
    """The cause alone, in the command line's terms."""
    text = " ".join(str(error).partition("\nTraceback")[0].split())
    for pattern, replacement in _REWORDINGS.items():
        text = re.sub(pattern, replacement, text)
    return text
