"""`session()`: an InferenceSession with the operators registered, and errors that help."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from .building import Libraries, build
from .errors import OrtxError
from .selection import PluginNames
from .suggestions import explain_load_error

if TYPE_CHECKING:
    import onnxruntime as ort

    from .models import Model

# InferenceSession ignores keywords that it does not know, which would hide `plugin=`.
_RUNTIME_KEYWORDS = (
    "sess_options",
    "providers",
    "provider_options",
    "disabled_optimizers",
    "enable_fallback",
    "read_config_from_model",
)


def session(
    model: Model,
    sess_options: ort.SessionOptions | None = None,
    *,
    plugins: PluginNames = None,
    backend: str = "auto",
    libraries: Libraries = (),
    **keywords: Any,
) -> ort.InferenceSession:
    """Open a path, bytes or ModelProto, with the keywords of `build` and of InferenceSession."""
    check_runtime_keywords(keywords)
    library = build(plugins, backend=backend, libraries=libraries)
    return open_session(model, library, sess_options, **keywords)


def check_runtime_keywords(keywords: dict[str, Any]) -> None:
    for keyword in keywords.keys() - _RUNTIME_KEYWORDS:
        known = ", ".join(("plugins", "backend", "libraries", *_RUNTIME_KEYWORDS))
        raise TypeError(f"unexpected keyword argument '{keyword}'; use one of {known}")


def path_or_bytes(model: Model) -> str | bytes:
    if isinstance(model, str | os.PathLike):
        return os.fspath(model)
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if not hasattr(model, "SerializeToString"):
        raise TypeError(f"model must be a path, bytes or a ModelProto, not {type(model).__name__}")
    from google.protobuf.message import EncodeError

    try:
        serialized: bytes = model.SerializeToString()
    except EncodeError:
        raise OrtxError(
            "A model over 2 GB can't be passed as a ModelProto. Save it with "
            "onnx.save(..., save_as_external_data=True), and pass its path."
        ) from None
    return serialized


def open_session(
    model: Model, library: str, sess_options: ort.SessionOptions | None = None, **keywords: Any
) -> ort.InferenceSession:
    import onnxruntime as ort

    options = ort.SessionOptions() if sess_options is None else sess_options
    options.register_custom_ops_library(library)

    def attempt(source: str | bytes) -> ort.InferenceSession:
        try:
            return ort.InferenceSession(source, options, **keywords)
        except Exception as error:
            if explanation := explain_load_error(str(error)):
                raise OrtxError(explanation) from None
            raise

    source = path_or_bytes(model)
    try:
        return attempt(source)
    except OrtxError:
        raise
    except Exception:
        # Only now is the model parsed here, so that ordinary ones load at full speed.
        rewritten = _rewrite_for_runtime(source, options)
        if rewritten is None:
            raise
    return attempt(rewritten)


def _rewrite_for_runtime(source: str | bytes, options: ort.SessionOptions) -> bytes | None:
    """The model without what plugins allow and ONNX Runtime does not; None if it has no such."""
    import onnx
    import onnxruntime as ort

    from . import models

    try:
        model = models.load_graph(source)
    except (OSError, OrtxError):
        return None
    if not models.lower_opaque_types(model):
        return None
    if isinstance(source, str):
        # Given bytes, ONNX Runtime must be told where external weights are; 1.20 can't be.
        folder = os.path.dirname(os.path.abspath(source))
        if ort.__version__.startswith("1.20."):
            onnx.load_external_data_for_model(model, folder)
        key = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(key, folder)
    return bytes(model.SerializeToString())
