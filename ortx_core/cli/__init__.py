"""The `ortx` command. Each module here adds its subcommands, and so can plugins."""

import argparse
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from ..catalogue import FIRST_PARTY
from ..commands import plain_message
from ..discovery import installed_names
from ..errors import OrtxError
from ..hooks import plugin_manager
from ..suggestions import explain_missing_plugin, nearest
from . import authoring, bundle, check, demo, listing, run

_MODULES = (demo, run, check, listing, bundle, authoring)
_QUICK_START = """\
quick start:
  ortx demo                     run one graph with three plugins and a Python operator
  ortx ops                      list the installed operators
  ortx check model.onnx         see what a model needs, and whether it can run
  ortx run model.onnx "a text"  run it, on values or on a file of rows
  ortx new acme                 start a plugin of your own

`ortx COMMAND --help` has examples. ORTX_TRACEBACK=1 shows where an error came from."""


class _Parser(argparse.ArgumentParser):
    """Subcommands inherit this: help keeps its examples' layout, and an error is one line."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**{"formatter_class": argparse.RawDescriptionHelpFormatter, **keywords})

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`\n")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    warnings.showwarning = lambda message, *_, **__: _report(f"warning: {message}")
    # As an exception, so that staged files are cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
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
    parser = _Parser(
        prog="ortx", description="Custom operators for ONNX Runtime.", epilog=_QUICK_START
    )
    parser.add_argument("--version", action="version", version=f"ortx {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _MODULES:
        module.add_commands(commands)
    # `ortx generate` must import a project's source, not the copy of it that is installed.
    name = arguments[0] if arguments else "--help"
    if name not in commands.choices:
        plugin_manager().hook.ortx_add_commands(commands=commands)
    if name not in commands.choices and not name.startswith("-"):
        if name in FIRST_PARTY and name not in installed_names():
            raise OrtxError(explain_missing_plugin(name))
        if close := nearest(name, commands.choices):
            parser.error(f"there is no command '{name}'; did you mean '{close}'?")
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    is_worded = isinstance(error, OrtxError | ValueError | OSError)
    is_worded |= type(error).__module__.startswith("onnxruntime")
    text = plain_message(error)
    return text if is_worded else f"{type(error).__name__}: {text}"


def _report(message: str) -> None:
    print("ortx:", " ".join(message.splitlines()), file=sys.stderr)
