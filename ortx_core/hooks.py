"""Calls on installed plugins through pluggy. `build()` does not import this, which is slow."""

import warnings

import pluggy

from . import discovery
from .commands import Commands
from .errors import PluginWarning
from .plugin import Plugin

hookspec = pluggy.HookspecMarker(discovery.GROUP)
hookimpl = pluggy.HookimplMarker(discovery.GROUP)


class Hooks:
    """The hooks, and how a `Plugin` answers them."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin

    @hookspec
    @hookimpl
    def ortx_add_commands(self, commands: Commands) -> None:
        try:
            for add in self._plugin.command_adders:
                add(commands)
        except Exception as error:  # The other plugins' commands must still work.
            message = f"Plugin '{self._plugin.name}' could not add its commands: {error}"
            warnings.warn(message, PluginWarning, stacklevel=1)


def plugin_manager() -> pluggy.PluginManager:
    """With every working plugin registered."""
    manager = pluggy.PluginManager(discovery.GROUP)
    manager.add_hookspecs(Hooks)
    for plugin, name in {each.plugin: each.name for each in discovery.load_all()}.items():
        if plugin:
            manager.register(Hooks(plugin), name)
    return manager
