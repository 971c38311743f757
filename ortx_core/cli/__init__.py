"""The `ortx` command. Each module here adds its subcommands, and so can plugins."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

from .. import __version__, discovery
from ..errors import OrtxError
from . import authoring, bundle, check, demo, listing, run
from .parsers import Parser

_MODULES = (demo, run, check, listing, bundle, authoring)
_QUICK_START = """\
quick start:
  ortx demo                     run one graph with three plugins and a Python operator
  ortx ops                      list the installed operators
  ortx check model.onnx         see what a model needs, and whether it can run
  ortx run model.onnx "a text"  run it, on values or on a file of rows
  ortx new acme                 start a plugin of your own

`ortx COMMAND --help` has examples. ORTX_TRACEBACK=1 shows where an error came from."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    warnings.showwarning = lambda message, *_, **__: _report(f"warning: {message}")
    try:
        parser = _make_parser(arguments)
        parsed = parser.parse_args(arguments)
        if "run" not in parsed:
            parser.print_help()
            return 0
        status: int | None = parsed.run(parsed)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("ORTX_TRACEBACK"):
            raise
        _report(_describe(error))
        return 1


def _make_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = Parser(
        prog="ortx", description="Custom operators for ONNX Runtime.", epilog=_QUICK_START
    )
    parser.add_argument("--version", action="version", version=f"ortx {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _MODULES:
        module.add_commands(commands)
    # `ortx generate` must import a project's source, not the copy of it that is installed.
    if not arguments or arguments[0] not in commands.choices:
        discovery.plugin_manager().hook.ortx_add_commands(commands=commands)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    is_worded = isinstance(error, OrtxError | ValueError | OSError)
    is_worded |= type(error).__module__.startswith("onnxruntime")
    text = str(error).partition("\nTraceback")[0]
    return text if is_worded else f"{type(error).__name__}: {text}"


def _report(message: str) -> None:
    print("ortx:", " ".join(message.splitlines()), file=sys.stderr)
