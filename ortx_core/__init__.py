"""ortx: a plugin framework for ONNX Runtime custom operators."""

import pkgutil

# In a clone this folder hides the installed package, which alone has the compiled parts.
__path__ = pkgutil.extend_path(__path__, __name__)

from .annotations import Scalar, Tensor
from .building import build, get_library_path
from .errors import DeclarationError, OrtxError, PluginWarning
from .keywords import PyCustomOpDef
from .local_operators import onnx_op
from .onnx_schemas import register_onnx_schemas
from .opaque_types import opaque, pack, unpack
from .output_limit import check_output_size, check_text_size, max_output_bytes, within_output_limit
from .plugin import Plugin
from .session_spec import SessionSpec
from .sessions import session
from .shapes import broadcast, dims, like

__version__ = "0.1.0"

__all__ = [
    "DeclarationError",
    "OrtxError",
    "Plugin",
    "PluginWarning",
    "PyCustomOpDef",
    "Scalar",
    "SessionSpec",
    "Tensor",
    "broadcast",
    "build",
    "check_output_size",
    "check_text_size",
    "dims",
    "get_library_path",
    "like",
    "max_output_bytes",
    "onnx_op",
    "opaque",
    "pack",
    "register_onnx_schemas",
    "session",
    "unpack",
    "within_output_limit",
]
