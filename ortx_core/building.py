"""`build()`: from a selection of plugins to the path of one custom-op library."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from .cache import materialise
from .errors import OrtxError
from .host import publish
from .manifest import manifest_text
from .schema import Operator
from .selection import PluginNames, select

Path: TypeAlias = str | os.PathLike[str]
Libraries: TypeAlias = Iterable[Path] | Path


def build(plugins: PluginNames = None, *, backend: str = "auto", libraries: Libraries = ()) -> str:
    """The path to pass to `SessionOptions.register_custom_ops_library`.

    plugins: entry-point names or Plugin objects. By default all that are installed, except those
        in the domains of ONNX and ONNX Runtime.
    backend: "auto" (compiled, else the fallback), "native" (compiled or an error) or "python".
    libraries: paths of other custom-op libraries, whose operators join the same domains.
    """
    return build_library(plugins, backend, libraries, overrides=())


def get_library_path() -> str:
    """`build()`, under the name that onnxruntime-extensions uses."""
    return build()


def build_library(
    plugins: PluginNames, backend: str, libraries: Libraries, overrides: Sequence[Operator]
) -> str:
    """`overrides` are Python operators for this library alone, which outrank all others."""
    entries: list[tuple[str, ...]] = []
    for offer, compiled, python in select(plugins, backend):
        if compiled and offer.library:
            entries.append(("plugin", offer.fingerprint, offer.library))
        if python:
            entries.append(("python", publish(offer.name + ("+" if compiled else ""), python)))
    entries += [("library", path) for path in library_paths(libraries)]
    if overrides:
        entries.append(("override", publish("(carried)", overrides)))
    return materialise(manifest_text(entries))


def library_paths(libraries: Libraries) -> list[str]:
    given = [libraries] if isinstance(libraries, str | os.PathLike) else libraries
    paths = sorted({os.path.realpath(library) for library in given})
    for path in paths:
        if not os.path.isfile(path):
            raise OrtxError(f"There is no custom-op library at {path}; correct libraries=[...].")
    return paths
