"""The arrows point one way: plugin -> sdk <- host <- bridge <- Python core."""

import ast
import re

import pytest
from building_blocks import ROOT

import ortx_core

NATIVE = ROOT / "ortx_core/native"
PLUGINS = sorted(path.parent.name for path in ROOT.glob("plugins/*/pyproject.toml"))
HOST_HEADERS = {str(path.relative_to(NATIVE / "host")) for path in NATIVE.glob("host/**/*.h")}


def includes(folder):
    """(file, header) for each #include below a folder."""
    sources = [path for path in folder.rglob("*") if path.suffix in (".h", ".cc", ".c")]
    assert sources
    pattern = re.compile(r'^#include [<"](.+)[>"]', re.MULTILINE)
    return [(path, header) for path in sources for header in pattern.findall(path.read_text())]


def imports(folder):
    """Each absolute import below a folder, as `module` or `module:name`."""
    found = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found |= {f"{node.module}:{alias.name}" for alias in node.names}
    assert found
    return found


def test_only_the_bridge_knows_cpython():
    everything = includes(NATIVE) + includes(ROOT / "plugins")
    users = {path.parent for path, header in everything if re.match("pybind11|Python", header)}
    assert users == {NATIVE / "bridge"}


def test_only_the_adapter_knows_onnx_runtime():
    everything = includes(NATIVE) + includes(ROOT / "plugins")
    users = {path.parent for path, header in everything if re.match("ort/|onnxruntime", header)}
    assert users == {NATIVE / "host/ort"}


def test_only_one_file_calls_the_operating_system():
    system = re.compile(r"dlfcn|link\.h|pthread|unistd|sys/|windows")
    users = {path for path, header in includes(NATIVE) if system.match(header)}
    assert users == {NATIVE / "host/platform.cc"}


@pytest.mark.parametrize("folder", [NATIVE / "sdk", ROOT / "plugins"], ids=["sdk", "plugins"])
def test_the_sdk_and_plugins_see_nothing_of_the_host(folder):
    for path, header in includes(folder):
        assert "ortx_core" not in header
        assert header not in HOST_HEADERS or list(folder.rglob(header)), path


def test_the_core_imports_no_plugin():
    assert [name for name in imports(ROOT / "ortx_core") if name.startswith("ortx_plugin")] == []


@pytest.mark.parametrize("name", PLUGINS)
def test_a_plugin_uses_only_what_outsiders_have(name):
    public = {f"ortx_core:{public}" for public in ortx_core.__all__}
    for_authors = re.compile(r"ortx_core(\.(testing|commands|models|model_files)(:|$)|:testing$|$)")
    for used in imports(ROOT / "plugins" / name / "src"):
        if used.startswith("ortx_core"):
            assert used in public or for_authors.match(used)
        elif used.startswith("ortx_plugin"):
            assert used.startswith(f"ortx_plugin_{name}")
