"""What is installed and how it would run, even where `build()` would refuse."""

from typing import NamedTuple

from . import discovery
from .errors import OrtxError
from .resolution import choose
from .schema import Operator
from .selection import offer_of


class OperatorReport(NamedTuple):
    operator: Operator
    plugin: str
    status: str  # "compiled", "fallback", "python" or "broken".
    reason: str  # Why it is not compiled.


class PluginReport(NamedTuple):
    name: str
    distribution: str
    status: str  # As for an operator.
    reason: str
    library: str | None = None
    only_when_named: bool = False
    operators: tuple[OperatorReport, ...] = ()


_NO_KERNEL = "it is written in Python only"


def plugin_reports() -> list[PluginReport]:
    return [_report(installed) for installed in discovery.load_all()]


def operator_reports() -> list[OperatorReport]:
    reports = [report for plugin in plugin_reports() for report in plugin.operators]
    return sorted(reports, key=lambda report: (report.operator.key, report.plugin))


def _report(installed: discovery.Installed) -> PluginReport:
    name, plugin = installed.name, installed.plugin
    if plugin is None:
        return PluginReport(name, installed.distribution, "broken", installed.problem)
    try:
        offer, compiled, _ = choose(offer_of(plugin, name), "auto")
        status = "compiled" if compiled else "fallback" if offer.problem else "python"
        reason, library = "" if compiled else offer.problem or _NO_KERNEL, offer.library
    except OrtxError as error:
        status, reason, library = "broken", str(error), None
    operators = tuple(
        OperatorReport(operator, name, status, reason)
        if operator.native or status == "broken"
        else OperatorReport(operator, name, "python", _NO_KERNEL)
        for operator in plugin.operators
    )
    only_when_named = plugin.loads_only_when_named
    return PluginReport(
        name, installed.distribution, status, reason, library, only_when_named, operators
    )
