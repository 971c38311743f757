"""The options of the commands that open a model."""

import argparse
from pathlib import Path
from typing import Any


def add_session_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="an ONNX file")
    group = parser.add_argument_group("operators")
    group.add_argument("--plugins", nargs="+", metavar="NAME", help="use only these plugins")
    group.add_argument(
        "--libraries", nargs="+", default=[], metavar="PATH", help="adopt custom-op libraries"
    )


def plugin_names(arguments: argparse.Namespace) -> list[str] | None:
    """Those after --plugins, with spaces or commas between them."""
    return [name for word in arguments.plugins or () for name in word.split(",")] or None


def session_keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"plugins": plugin_names(arguments), "libraries": arguments.libraries}
