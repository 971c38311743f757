"""`ortx bundle`."""

import argparse
from pathlib import Path

from ..bundling import write_bundle
from ..commands import Commands, add_command
from .session_options import plugin_names


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "bundle",
        _bundle,
        "write a folder from which programs without Python load the compiled plugins",
        "ortx bundle ops                          # every compiled plugin",
        "ortx bundle ops --plugins strings text",
        "ortx bundle ops --model model.onnx       # what that model needs",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--plugins", nargs="+", metavar="NAME", help="the plugins to bundle")
    parser.add_argument("--model", type=Path, help="refuse unless the bundle can run this model")


def _bundle(arguments: argparse.Namespace) -> None:
    choices = write_bundle(arguments.folder, plugin_names(arguments), arguments.model)
    bundled = ", ".join(choice.offer.name for choice in choices) or "no plugin"
    print(f"Bundled {bundled}. Register {arguments.folder / 'libortx.so'} with ONNX Runtime.")
    if left_out := sorted({operator.name for choice in choices for operator in choice.python}):
        print(f"Left out, being written in Python only: {', '.join(left_out)}.")
