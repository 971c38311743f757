"""Everything in the Python core that depends on the operating system. A port replaces this."""

import os
import stat
from pathlib import Path


def library_file_name(name: str) -> str:
    return f"lib{name}.so"


def cache_folder() -> Path:
    if chosen := os.environ.get("ORTX_CACHE_DIR"):
        return Path(os.path.realpath(chosen))
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.path.realpath(root), "ortx")


def is_private(path: Path) -> bool:
    """Whether no other user can change `path`, or swap any folder above it."""
    for place in (path, *path.parents):
        status = place.lstat()
        # In a sticky folder, such as /tmp, others can add entries but not replace ours.
        is_shared = status.st_mode & 0o022 and (place == path or not status.st_mode & stat.S_ISVTX)
        if is_shared or status.st_uid not in (0, os.geteuid()):
            return False
    return True


def can_load_from(path: Path) -> bool:
    return not os.statvfs(path).f_flag & os.ST_NOEXEC


def file_in_memory(content: bytes) -> str:
    """A path that this process and its forks can load a library from, until they exit."""
    descriptor = os.memfd_create("ortx")
    with open(descriptor, "wb", closefd=False) as file:
        file.write(content)
    return f"/proc/self/fd/{descriptor}"
