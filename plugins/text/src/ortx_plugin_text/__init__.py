"""Tokenizers and ragged tensors for ONNX Runtime."""

import importlib
from typing import TYPE_CHECKING, Any

from . import commands as commands
from . import legacy as legacy
from . import ragged as ragged
from . import sentencepiece_operators as sentencepiece_operators
from . import tokenizer_operators as tokenizer_operators
from .declaration import plugin

if TYPE_CHECKING:
    from .attaching.joining import attach
    from .models import detokenizer_model, tokenizer_model

__all__ = ["attach", "detokenizer_model", "plugin", "tokenizer_model"]

# These need onnx, which takes too long to import for everyone who only runs a model.
_LAZY_MODULES = {
    "attach": "attaching.joining",
    "detokenizer_model": "models",
    "tokenizer_model": "models",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_LAZY_MODULES[name]}", __name__), name)
