"""`ortx check`."""

import argparse
import json
import textwrap
from typing import Any, NamedTuple

from ..commands import Commands, add_command, plain_message
from ..errors import OrtxError
from ..inventory import operator_reports
from ..suggestions import explain_missing_operator
from .session_options import add_session_options, session_keywords
from .tables import print_table


class Finding(NamedTuple):
    """How one custom operator of a model would run."""

    name: str
    domain: str
    plugin: str | None
    status: str  # As in `ortx ops`, or "missing", "adopted" or "unknown".
    reason: str = ""
    differences: tuple[str, ...] = ()


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "check",
        _check,
        "say which custom operators a model needs, and whether it can run",
        "ortx check model.onnx",
        "ortx check model.onnx --json",
    )
    add_session_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def _check(arguments: argparse.Namespace) -> None:
    from .. import models
    from ..quiet_sessions import open_quietly

    used = models.custom_operators_used(models.load_graph(arguments.model))
    keywords = session_keywords(arguments)
    problem = None
    try:
        # Only loading shows a bad attribute, a wrong dtype, lost weights or too new an opset.
        open_quietly(arguments.model, **keywords)
    except OrtxError as error:
        problem = error
    findings = _findings(used, keywords["plugins"], bool(arguments.libraries), not problem)
    if arguments.json:
        report: dict[str, Any] = {"can_run": not problem, "problem": problem and str(problem)}
        report["operators"] = [finding._asdict() for finding in findings]
        print(json.dumps(report, indent=2))
    else:
        _print_findings(findings)
        print("" if problem else f"\n{arguments.model} can run.", flush=True)
    if problem:
        raise problem


def _findings(
    used: list[tuple[str, str]], plugins: list[str] | None, has_libraries: bool, loads: bool
) -> list[Finding]:
    reports = [r for r in operator_reports() if plugins is None or r.plugin in plugins]
    findings = []
    for domain, name in used:
        if providers := [report for report in reports if report.operator.key == (domain, name)]:
            findings += [
                Finding(name, domain, r.plugin, r.status, r.reason, r.operator.differences)
                for r in providers
            ]
        elif has_libraries and loads:
            findings.append(Finding(name, domain, None, "adopted"))
        elif has_libraries:
            reason = "Only a model that loads shows what the libraries have."
            findings.append(Finding(name, domain, None, "unknown", reason))
        else:
            remedy = plain_message(explain_missing_operator(domain, name))
            findings.append(Finding(name, domain, None, "missing", remedy))
    return findings


def _print_findings(findings: list[Finding]) -> None:
    if not findings:
        print("The model uses no custom operator.")
        return
    rows = [(f.name, f.domain or "ai.onnx", f.plugin or "-", f.status, f.reason) for f in findings]
    print_table(("OPERATOR", "DOMAIN", "PLUGIN", "STATUS", ""), rows)
    differences = dict.fromkeys(f"{f.name}: {text}" for f in findings for text in f.differences)
    if differences:
        print("\nResults that differ from onnxruntime-extensions':")
        for text in differences:
            print(textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="    "))
    elif any(finding.plugin for finding in findings):
        print("\nNo result is known to differ from onnxruntime-extensions'.")
