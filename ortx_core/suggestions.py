"""Says what to do about a plugin or an operator that is not there."""

import re
from collections.abc import Iterable

from . import discovery
from .catalogue import FIRST_PARTY
from .local_operators import local_operators
from .schema import BUILT_IN_DOMAINS


def nearest(name: str, known: Iterable[str]) -> str | None:
    import difflib

    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.75)
    return by_folded[matches[0]] if matches else None


def explain_missing_plugin(name: str) -> str:
    installed = discovery.installed_names()
    if name in FIRST_PARTY:
        remedy = f"Install ortx-plugin-{name}."
    elif close := nearest(name, installed):
        remedy = f"Did you mean '{close}'?"
    else:
        remedy = f"The installed ones are: {', '.join(installed) or 'none'}."
    return f"No plugin named '{name}' is installed. {remedy}"


def explain_load_error(message: str) -> str | None:
    """For an error of ONNX Runtime's, if it is about an operator that a plugin could provide."""
    if found := re.search(r"Fatal error: ([^:\s]*):(.+?)\(-?\d+\) is not a registered", message):
        return explain_missing_operator(found[1], found[2])
    # In ONNX's own domains the wording differs, and a plugin is rarely what is missing.
    if found := re.search(r"No Op registered for (\S+) with", message):
        for installed in discovery.load_all():
            for operator in installed.plugin.operators if installed.plugin else ():
                if operator.name == found[1] and operator.domain in BUILT_IN_DOMAINS:
                    return explain_missing_operator(*operator.key)
    return None


def explain_missing_operator(domain: str, name: str) -> str:
    """For an operator that a session's selection lacks."""
    if (domain, name) in local_operators():
        return f"{name} was declared after these SessionOptions were registered. Use new ones."
    known = set(local_operators())
    for installed in discovery.load_all():
        for operator in installed.plugin.operators if installed.plugin else ():
            if operator.key == (domain, name):
                also = "" if operator.native else ", and don't use backend='native'"
                return (
                    f"{name} is in the plugin '{installed.name}', which is not selected. "
                    f"Name it in plugins=[...]{also}."
                )
            known.add(operator.key)
    return f"No installed plugin provides {domain or 'ai.onnx'}::{name}. {_remedy(name, known)}"


def _remedy(name: str, known: set[tuple[str, str]]) -> str:
    if domains := sorted(domain for domain, other in known if other == name):
        return f"It is in the domain '{domains[0]}'; set that on the node."
    owners = {op: plugin for plugin, names in FIRST_PARTY.items() for op in names.split()}
    if (owner := owners.get(name)) in discovery.installed_names():
        problem = discovery.load(owner).problem
        return (
            f"Plugin '{owner}' is broken: {problem}."
            if problem
            else f"Upgrade ortx-plugin-{owner}."
        )
    if owner:
        return f"Install ortx-plugin-{owner}."
    if close := nearest(name, [*owners, *(other for _, other in known)]):
        return f"Did you mean {close}?"
    return (
        "Install its plugin, declare it with @onnx_op, or adopt its library with libraries=[...]."
    )
