"""The generated files of a plugin project: its header, and its copy of the SDK."""

import sys
from pathlib import Path

from importlib_metadata import EntryPoint

from ..discovery import GROUP
from ..errors import OrtxError
from ..files import staged
from ..plugin import Plugin
from .header import generate_header

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SDK = Path(__file__).parents[1] / "native" / "sdk"
SDK_COPY = "ortx_sdk"


def read_plugin(project: Path) -> Plugin:
    """Imports the project's own source, whatever version of it is installed."""
    settings = project / "pyproject.toml"
    if not settings.is_file():
        raise OrtxError(f"{project} has no pyproject.toml; name a plugin project's folder.")
    try:
        table = tomllib.loads(settings.read_text("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise OrtxError(f"{settings}: {error}.") from None
    entries = table.get("project", {}).get("entry-points", {}).get(GROUP, {})
    if len(entries) != 1:
        raise OrtxError(
            f"{settings} must have one entry in [project.entry-points.{GROUP}]. "
            "If it is not the plugin's, name that folder: ortx generate FOLDER."
        )
    ((name, value),) = entries.items()
    sys.path[:0] = [str((project / "src").resolve()), str(project.resolve())]
    plugin = EntryPoint(name, value, GROUP).load()
    if not isinstance(plugin, Plugin):
        raise OrtxError(f"{value} is no ortx_core.Plugin; mend the entry point in {settings}.")
    return plugin


def generated_files(project: Path, plugin: Plugin) -> dict[Path, str]:
    if not (project / "CMakeLists.txt").exists():
        if plugin.native_operators:
            raise OrtxError(
                f"{project} has native operators but no CMakeLists.txt; copy the build files "
                "from a project that `ortx new` writes without --python-only."
            )
        return {}
    files = {project / "native" / "operators.h": generate_header(plugin)}
    if (project / SDK_COPY).is_dir():
        for source in sorted(path for path in SDK.rglob("*") if path.is_file()):
            files[project / SDK_COPY / source.relative_to(SDK)] = source.read_text("utf-8")
    return files


def stale_files(files: dict[Path, str]) -> list[Path]:
    return [p for p, text in files.items() if not p.exists() or p.read_text("utf-8-sig") != text]


def write_files(files: dict[Path, str]) -> None:
    for path, text in files.items():
        with staged(path) as temporary:
            temporary.write_text(text, "utf-8")
