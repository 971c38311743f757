"""String operators for ONNX Runtime."""

from . import (
    casing,
    characters,
    hashing,
    joining,
    ngrams,
    normalization,
    regex_extract,
    regex_replace,
    regex_split,
    selection,
    splitting,
    tables,
)
from .declaration import plugin
from .hashing import hash_64

__all__ = [
    "casing",
    "characters",
    "hash_64",
    "hashing",
    "joining",
    "ngrams",
    "normalization",
    "plugin",
    "regex_extract",
    "regex_replace",
    "regex_split",
    "selection",
    "splitting",
    "tables",
]
