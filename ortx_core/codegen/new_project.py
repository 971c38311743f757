"""Writes a new plugin project from ortx_core/template.

A template line that starts with `native|` or `python|` is only for that kind of project.
"""

import re
import runpy
from pathlib import Path

from ..catalogue import FIRST_PARTY
from ..errors import OrtxError
from ..files import staged
from .project import SDK_COPY, generated_files, write_files

_TEMPLATE = Path(__file__).parents[1] / "template"


def write_project(name: str, folder: Path, *, python_only: bool) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*", name):
        raise OrtxError(
            f"{name!r} can't name a plugin; start with a letter, and use letters, digits, - and _."
        )
    if folder.exists():
        raise OrtxError(f"{folder} exists already; remove it, or choose another name.")
    distribution = f"ortx-plugin-{name.lower().replace('_', '-')}"
    if distribution.removeprefix("ortx-plugin-") in FIRST_PARTY:
        raise OrtxError(f"Installing that would replace {distribution}; choose another name.")
    package = distribution.replace("-", "_")
    values = {"NAME": name, "DISTRIBUTION": distribution, "PACKAGE": package}

    with staged(folder) as project:
        files = {}
        for source in _TEMPLATE.rglob("*.in"):
            relative = str(source.relative_to(_TEMPLATE).with_suffix("")).replace(
                "PACKAGE", package
            )
            if text := _fill(source.read_text("utf-8"), values, python_only):
                files[project / relative] = text
        write_files(files)
        if not python_only:
            (project / SDK_COPY).mkdir()
            plugin = runpy.run_path(str(project / "src" / package / "__init__.py"))["plugin"]
            write_files(generated_files(project, plugin))


def _fill(template: str, values: dict[str, str], python_only: bool) -> str:
    kept, dropped = ("python", "native") if python_only else ("native", "python")
    text = re.sub(rf"^{dropped}\|.*\n|^{kept}\| ?", "", template, flags=re.MULTILINE)
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], text)
