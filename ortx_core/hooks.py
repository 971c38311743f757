"""What the core asks of installed plugins, through pluggy. `Plugin` answers."""

from typing import TYPE_CHECKING, TypeAlias

import pluggy

if TYPE_CHECKING:
    import argparse

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

PROJECT = "ortx"  # Also the entry-point group.
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def ortx_add_commands(commands: Commands) -> None:
    """Add subcommands to `ortx`."""
