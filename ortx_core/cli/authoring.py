"""`ortx new` and `ortx generate`."""

import argparse
from pathlib import Path

from ..commands import Commands, add_command
from ..errors import OrtxError


def add_commands(commands: Commands) -> None:
    new = add_command(
        commands,
        "new",
        _new,
        "start a plugin project in a new folder",
        "ortx new acme && pip install ./acme",
        "ortx new acme --python-only",
    )
    new.add_argument("name", help="the plugin's name, and the folder's")
    new.add_argument("--python-only", action="store_true", help="leave out the C++ kernel")

    generate = add_command(
        commands,
        "generate",
        _generate,
        "write a plugin's C++ header from its Python declarations",
        "ortx generate acme",
        "ortx generate --check   # in CI",
    )
    generate.add_argument("project", nargs="?", type=Path, default=Path(), help="its folder")
    generate.add_argument("--check", action="store_true", help="only fail if a file is out of date")


def _new(arguments: argparse.Namespace) -> None:
    from ..codegen.new_project import write_project

    name = arguments.name
    write_project(name, Path(name), python_only=arguments.python_only)
    print(f"Wrote ./{name}. Next:\n  pip install ./{name} pytest\n  pytest {name}\n  ortx ops")


def _generate(arguments: argparse.Namespace) -> None:
    from ..codegen.project import generated_files, read_plugin, stale_files, write_files

    files = generated_files(arguments.project, read_plugin(arguments.project))
    stale = {path: files[path] for path in stale_files(files)}
    if stale and arguments.check:
        names = ", ".join(map(str, stale))
        raise OrtxError(f"Out of date: {names}. Run `ortx generate {arguments.project}`.")
    write_files(stale)
    for path in stale:
        print(f"wrote {path}")
