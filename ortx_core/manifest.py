"""Writes the text that tells the host which operators a library stands for."""

from collections.abc import Iterable

from .errors import OrtxError


def manifest_text(entries: Iterable[tuple[str, ...]]) -> str:
    """Each entry is a kind and its fields; docs/architecture.md gives the format."""
    lines = ["ortx-manifest 1", *(" ".join(entry) for entry in entries), "end"]
    for line in lines:
        if any(character in line for character in "\n\r\0"):
            raise OrtxError(f"A library's path can't hold a line break or NUL; move {line!r}.")
    return "\n".join(lines) + "\n"
