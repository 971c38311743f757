"""Finds installed plugins through their entry points."""

import functools
import os
import sys
from typing import NamedTuple

import importlib_metadata

from .plugin import Plugin

GROUP = "ortx"


class Installed(NamedTuple):
    name: str
    entry_points: tuple[importlib_metadata.EntryPoint, ...]
    plugin: Plugin | None  # None if it is broken.
    problem: str = ""

    @property
    def distribution(self) -> str:
        found = (entry.dist for entry in self.entry_points)
        return " and ".join(sorted(f"{dist.name} {dist.version}" for dist in found if dist))


@functools.cache
def _entry_points() -> dict[str, tuple[importlib_metadata.EntryPoint, ...]]:
    # pluggy's own loader would skip a duplicate name silently, and stop at the first bad import.
    by_name: dict[str, tuple[importlib_metadata.EntryPoint, ...]] = {}
    # A place that does not exist would be tried as a zip file, which costs two more imports.
    path = [place for place in sys.path if os.path.exists(place or os.curdir)]
    for distribution in importlib_metadata.distributions(path=path):
        if f"[{GROUP}]" not in (distribution.read_text("entry_points.txt") or ""):
            continue
        for entry in distribution.entry_points.select(group=GROUP):
            known = by_name.get(entry.name, ())
            # As in an import, the first copy of a distribution on the path hides the others.
            if all(other.dist and other.dist.name != distribution.name for other in known):
                by_name[entry.name] = (*known, entry)
    return by_name


def installed_names() -> list[str]:
    return sorted(_entry_points())


@functools.cache
def load(name: str) -> Installed:
    """Import one of `installed_names()`. A failure is recorded, not raised."""
    broken = Installed(name, _entry_points()[name], None)
    entry, *rivals = broken.entry_points
    if rivals:
        return broken._replace(problem=f"{broken.distribution} use that name; uninstall one")
    try:
        plugin = entry.load()
    except (Exception, SystemExit) as error:
        cause = f"importing {entry.value} raised {type(error).__name__}: {error}"
        return broken._replace(problem=f"{cause}; reinstall or uninstall {broken.distribution}")
    if not isinstance(plugin, Plugin):
        return broken._replace(
            problem=f"{entry.value} is no ortx_core.Plugin; mend the entry point"
        )
    return broken._replace(plugin=plugin)


def load_all() -> list[Installed]:
    return [load(name) for name in installed_names()]
