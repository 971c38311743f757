"""From the names that a user gives to what those plugins offer, with their libraries loaded."""

import warnings
from collections.abc import Iterable
from typing import TypeAlias

from . import discovery
from .errors import OrtxError, PluginWarning
from .fingerprint import fingerprint
from .host import bridge
from .plugin import Plugin
from .resolution import Choice, Offer, resolve
from .suggestions import explain_missing_plugin

PluginNames: TypeAlias = Iterable[str | Plugin] | str | None

_offers: dict[Plugin, Offer] = {}
_warned: set[str] = set()


def select(plugins: PluginNames, backend: str) -> list[Choice]:
    chosen = _default_plugins() if plugins is None else _named_plugins(plugins)
    offers = []
    for plugin, name in chosen.items():
        if backend == "native" and plugins is not None and not plugin.native_operators:
            raise OrtxError(f"Plugin '{name}' has only Python operators; use backend='auto'.")
        offer = Offer(name, plugin.operators) if backend == "python" else offer_of(plugin, name)
        if backend == "auto" and offer.problem:
            _warn_once(f"Plugin '{name}' runs its slower Python fallbacks: {offer.problem}.")
        offers.append(offer)
    return resolve(offers, backend)


def offer_of(plugin: Plugin, name: str) -> Offer:
    """Loads the plugin's library. Raises if that was built from other declarations."""
    if plugin not in _offers or _offers[plugin].operators is not plugin.operators:
        _offers[plugin] = _load_library(plugin, Offer(name, plugin.operators))
    return _offers[plugin]


def _load_library(plugin: Plugin, offer: Offer) -> Offer:
    if not plugin.native_operators:
        return offer
    path = plugin.find_library()
    if path is None:
        problem = "it was installed without its compiled library; reinstall it with a C++ compiler"
        return offer._replace(problem=problem)
    try:
        built_from = bridge.load_plugin(path)
    except bridge.HostError as error:
        return offer._replace(problem=f"its library does not load ({error})")
    declared = fingerprint(plugin.native_operators)
    if built_from not in ("", declared):
        raise OrtxError(
            f"Plugin '{offer.name}' declares other operators than {path} was built for. "
            "Run `ortx generate` in its project, then rebuild and reinstall it."
        )
    return offer._replace(library=path, fingerprint=declared)


def _default_plugins() -> dict[Plugin, str]:
    plugins = {}
    for installed in discovery.load_all():
        if installed.plugin is None:
            _warn_once(f"Plugin '{installed.name}' is broken and left out: {installed.problem}.")
        elif not installed.plugin.loads_only_when_named:
            plugins[installed.plugin] = installed.name
    return plugins


def _named_plugins(names: Iterable[str | Plugin] | str) -> dict[Plugin, str]:
    plugins = {}
    for name in [names] if isinstance(names, str) else names:
        if isinstance(name, Plugin):
            plugins[name] = name.name
            continue
        if name not in discovery.installed_names():
            raise OrtxError(explain_missing_plugin(name))
        installed = discovery.load(name)
        if installed.plugin is None:
            raise OrtxError(f"Plugin '{name}' is broken: {installed.problem}.")
        plugins[installed.plugin] = name
    return plugins


def _warn_once(message: str) -> None:
    if message not in _warned:
        warnings.warn(message, PluginWarning, stacklevel=2)
        _warned.add(message)
