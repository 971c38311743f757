"""`ortx demo`."""

import argparse

from ..commands import Commands, add_command
from ..inventory import operator_reports
from ..selection import select
from .tables import print_table


def add_commands(commands: Commands) -> None:
    summary = "run one graph with three plugins and a Python operator"
    add_command(commands, "demo", _demo, summary, "ortx demo")


def _demo(_: argparse.Namespace) -> None:
    from .. import demo

    select(demo.PLUGINS, "auto")  # Says which plugin to install, before anything needs it.
    model = demo.make_model()
    results = demo.run(model)

    sources = {r.operator.key: f"{r.plugin} plugin, {r.status}" for r in operator_reports()}
    rows = [
        (
            node.op_type,
            sources.get((node.domain, node.op_type), "@onnx_op, Python")
            if node.domain
            else "ONNX Runtime",
        )
        for node in model.graph.node
    ]
    print_table(("NODE", "FROM"), rows)
    for text, clean, ids, surprise in zip(demo.SENTENCES, *results, strict=True):
        print(f"\n{text}\n  clean     {clean}\n  ids       {ids.tolist()}")
        print(f"  surprise  {surprise:.1f} bits")
