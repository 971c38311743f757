"""`ortx plugins` and `ortx ops`."""

import argparse
import json
import textwrap
from typing import Any

from ..commands import Commands, add_command
from ..describing import documentation, shape_rules, signature_text
from ..errors import OrtxError
from ..inventory import OperatorReport, PluginReport, operator_reports, plugin_reports
from ..schema import DEFAULT_DOMAIN
from ..suggestions import explain_missing_operator
from .tables import print_table

_NOTHING_INSTALLED = "No plugin is installed. Install one, such as ortx-plugin-strings."


def add_commands(commands: Commands) -> None:
    plugins = add_command(
        commands,
        "plugins",
        _plugins,
        "list the installed plugins, and whether they run compiled",
        "ortx plugins",
        "ortx plugins --json",
    )
    ops = add_command(
        commands,
        "ops",
        _ops,
        "list the installed operators, or explain one",
        "ortx ops",
        "ortx ops StringUpper",
        "ortx ops --json",
    )
    ops.add_argument("name", nargs="?", help="an operator, DOMAIN::OPERATOR, or a plugin")
    for parser in (plugins, ops):
        parser.add_argument("--json", action="store_true", help="print JSON")


def _plugins(arguments: argparse.Namespace) -> None:
    reports = plugin_reports()
    if arguments.json:
        print(json.dumps(list(map(_plugin_json, reports)), indent=2))
    elif not reports:
        print(_NOTHING_INSTALLED)
    else:
        rows = [
            (r.name, r.distribution, str(len(_names(r))), r.status, _plugin_note(r))
            for r in reports
        ]
        print_table(("PLUGIN", "DISTRIBUTION", "OPERATORS", "STATUS", ""), rows)


def _names(report: PluginReport) -> list[str]:
    return sorted({each.operator.name for each in report.operators})


def _plugin_json(report: PluginReport) -> dict[str, Any]:
    return report._asdict() | {"operators": _names(report)}


def _plugin_note(report: PluginReport) -> str:
    notes = [report.reason, "loads only when named" if report.only_when_named else ""]
    return "; ".join(filter(None, notes))


def _ops(arguments: argparse.Namespace) -> None:
    reports = operator_reports()
    named = []
    if arguments.name:
        domain, has_domain, name = arguments.name.rpartition("::")
        named = [r for r in reports if r.operator.name == name]
        named = [r for r in named if not has_domain or r.operator.domain == domain]
        reports = named or [report for report in reports if report.plugin == arguments.name]
        if not reports:
            raise OrtxError(explain_missing_operator(domain or DEFAULT_DOMAIN, name))
    if arguments.json:
        print(json.dumps(list(map(_operator_json, reports)), indent=2))
    elif named:
        print("\n\n".join(map(_explain, named)))
    elif not reports:
        print(_NOTHING_INSTALLED)
    else:
        rows = [
            (r.operator.name, r.operator.domain, r.plugin, r.status, signature_text(r.operator))
            for r in reports
        ]
        rows = [(*row[:-1], row[-1].removeprefix(row[0])) for row in rows]
        print_table(("OPERATOR", "DOMAIN", "PLUGIN", "STATUS", "SIGNATURE"), rows)
        for plugin, reason in sorted({(r.plugin, r.reason) for r in reports if _is_degraded(r)}):
            print(f"\n{plugin}: {reason}")


def _is_degraded(report: OperatorReport) -> bool:
    return report.status in ("fallback", "broken")


def _operator_json(report: OperatorReport) -> dict[str, Any]:
    operator = report.operator
    return {
        "name": operator.name,
        "domain": operator.domain,
        "plugin": report.plugin,
        "status": report.status,
        "reason": report.reason,
        "signature": signature_text(operator),
        "shapes": shape_rules(operator),
        "documentation": documentation(operator),
        "differences": operator.differences,
    }


def _explain(report: OperatorReport) -> str:
    operator = report.operator
    facts = [
        f"domain: {operator.domain}",
        f"plugin: {report.plugin}",
        f"status: {report.status}" + (f" ({report.reason})" if report.reason else ""),
        *(f"shape of {name}: {rule}" for name, rule in shape_rules(operator).items()),
        *(f"unlike onnxruntime-extensions: {text}" for text in operator.differences),
    ]
    body = "\n\n".join(filter(None, [documentation(operator), "\n".join(facts)]))
    return f"{signature_text(operator)}\n\n{textwrap.indent(body, '  ')}"
