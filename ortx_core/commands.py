"""What subcommands of `ortx` are written with, the core's and the plugins' alike."""

import argparse
import re
import textwrap
from collections.abc import Callable
from typing import TypeAlias

from .files import staged

__all__ = ["Commands", "add_command", "plain_message", "staged"]

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\[ONNXRuntimeError\] : \d+ : \w+ : ": "",
    r"Load model from .*? failed: ?|Exception during initialization: ": "",
    r"Non-zero status code returned while running (\S+) node.*?Status Message: (\1: )?": r"\1: ",
    # The place in ONNX Runtime's source, and the C++ signature that may follow it.
    r"/\S+\.(cc|h):\d+ (.*?::.*?\)( const)?( \[with .*?\])? )?": "",
    r"(Protobuf parsing failed|No graph was found).*": "it is not an ONNX model, or is cut short.",
    r"\b(plugins|libraries)=\[\.\.\.\]": r"--\1",
    r"build\(plugins=\[(.*?)\]\)": lambda call: "--plugins " + re.sub("[' ]", "", call[1]),
    r"(^|(?<= ))ortx: ": "",
}


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int | None],
    summary: str,
    *examples: str,
) -> argparse.ArgumentParser:
    """`run` returns the exit status, or None for success."""
    epilog = "examples:\n" + textwrap.indent("\n".join(examples), "  ")
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = commands.add_parser(name, help=summary, description=description, epilog=epilog)
    parser.set_defaults(run=run)
    return parser


def plain_message(error: Exception | str) -> str:
    """The cause alone, in the command line's terms."""
    text = " ".join(str(error).partition("\nTraceback")[0].split())
    for pattern, replacement in _REWORDINGS.items():
        text = re.sub(pattern, replacement, text)
    return text
