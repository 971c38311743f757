"""Gives a manifest a library: a copy of the stub, in a private folder named by its content."""

import contextlib
import functools
import importlib.util
import os
from collections.abc import Callable
from pathlib import Path

from . import system
from .host import HOST_PATH, STUB_PATH, bridge


def materialise(manifest: str) -> str:
    """The path of a whole library, however the cache has been treated since the last call."""
    try:
        path = _write_to_cache(manifest)
    except OSError:
        path = _keep_in_memory(manifest)
    bridge.remember_manifest(path, manifest)
    return path


@functools.cache
def _stub() -> bytes:
    return Path(STUB_PATH).read_bytes()


@functools.cache
def _keep_in_memory(manifest: str) -> str:
    # One for each manifest, since the host tells selections apart by the stub's path.
    return system.file_in_memory(_stub())


def _write_to_cache(manifest: str) -> str:
    # Not hashlib, which is slow to import; the content is compared anyway.
    digest = importlib.util.source_hash(os.fsencode(HOST_PATH + manifest) + _stub())
    folder = system.cache_folder() / digest.hex()
    for missing in reversed([place for place in (folder, *folder.parents) if not place.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)
    if not (system.is_private(folder) and system.can_load_from(folder)):
        raise PermissionError(folder)

    # Another process finds the host through this link.
    host = folder / bridge.HOST_FILE_NAME
    if not (host.is_symlink() and os.readlink(host) == HOST_PATH):
        _replace(host, lambda temporary: temporary.symlink_to(HOST_PATH))
    _ensure_file(folder / bridge.MANIFEST_NAME, os.fsencode(manifest))
    # A link would not do: the loader takes all links to one file for the same library.
    library = folder / os.path.basename(STUB_PATH)
    _ensure_file(library, _stub())
    return str(library)


def _ensure_file(path: Path, content: bytes) -> None:
    if path.is_file() and system.is_private(path) and path.read_bytes() == content:
        return

    def write(temporary: Path) -> None:
        temporary.write_bytes(content)
        temporary.chmod(0o700)

    _replace(path, write)


def _replace(path: Path, create: Callable[[Path], object]) -> None:
    """Racing processes write the same content, and each sees all of it or none."""
    temporary = path.with_name(f".{os.urandom(8).hex()}")
    try:
        create(temporary)
        temporary.replace(path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
