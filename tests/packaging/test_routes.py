"""Each way to install ortx, with pip, in a new environment outside the clone."""

import json
import os
import re
import sys
import zipfile

import pytest
from building_blocks import ROOT, run_command

DIST = ROOT / "dist"
PLUGINS = ["math", "strings", "text"]
PLUGIN_NAMES = [f"ortx-plugin-{name}" for name in PLUGINS]
CORE_TESTS = [
    f"tests/test_{name}.py"
    for name in ("sdk", "python_operators", "declarations", "sessions", "shape_inference")
]


def statuses(env, **keywords):
    listed = env.run("python", "-m", "ortx_core", "plugins", "--json", **keywords).stdout
    return {plugin["name"]: plugin["status"] for plugin in json.loads(listed)}


def assert_all_compiled(env):
    assert statuses(env) == dict.fromkeys(PLUGINS, "compiled")
    assert "SegmentSum              math plugin, compiled" in env.run("ortx", "demo").stdout


@pytest.mark.parametrize("name", PLUGINS)
def test_a_plugin_wheel_serves_every_python_and_exports_one_symbol(name, tmp_path):
    (wheel,) = DIST.glob(f"ortx_plugin_{name}-*-py3-none-manylinux*.whl")
    run_command(sys.executable, "-m", "auditwheel", "show", wheel)
    with zipfile.ZipFile(wheel) as archive:
        assert any("licenses/" in member for member in archive.namelist())
        library = archive.extract(f"ortx_plugin_{name}/libortx_{name}.so", tmp_path)
    exported = run_command("nm", "--dynamic", "--defined-only", "--just-symbols", library).stdout
    assert exported.split() == ["ortxp_get_plugin"]


def test_wheels_one_by_one(environment):
    env = environment()
    env.install("ortx-plugin-text")
    assert statuses(env) == statuses(env, cwd=ROOT) == {"text": "compiled"}
    assert (
        "Install ortx-plugin-strings." in env.run("ortx", "ops", "StringUpper", check=False).stderr
    )
    env.install("ortx-plugin-strings", "ortx-plugin-math")
    assert_all_compiled(env)
    env.run("pip", "uninstall", "--yes", "ortx-plugin-text")
    assert statuses(env) == {"math": "compiled", "strings": "compiled"}


def test_sdists(environment):
    env = environment()
    env.run("pip", "install", "--no-cache-dir", *DIST.glob("*.tar.gz"))
    assert_all_compiled(env)


def test_git_urls(environment):
    env = environment()
    url = f"git+{ROOT.as_uri()}"
    env.run("pip", "install", url, *(f"{url}#subdirectory=plugins/{name}" for name in PLUGINS))
    assert_all_compiled(env)


def test_plugins_built_with_no_compiler(environment):
    env = environment()
    env.install("ortx-core")
    projects = [ROOT / "plugins" / name for name in PLUGINS]
    env.run("pip", "install", "-Cwheel.cmake=false", *projects, CC="false", CXX="false")
    assert statuses(env) == dict.fromkeys(PLUGINS, "fallback")
    demo = env.run("ortx", "demo")
    assert "math plugin, fallback" in demo.stdout
    assert demo.stderr.count("installed without its compiled library") == len(PLUGINS)


@pytest.mark.parametrize("version", ["3.10", "3.12", "3.13"])
def test_other_pythons_with_the_same_plugin_wheels(environment, version):
    env = environment(version)
    env.install(*DIST.glob("ortx_core-*.tar.gz"), *PLUGIN_NAMES)
    assert_all_compiled(env)
    env.run_tests(*CORE_TESTS, "tests/test_every_operator.py", "plugins/strings")


@pytest.mark.parametrize("version", ["1.20", "1.24"])
def test_older_onnx_runtimes_with_the_same_build(environment, version):
    env = environment()
    env.install(*PLUGIN_NAMES, f"onnxruntime=={version}.*", "scikit-build-core")
    assert_all_compiled(env)
    more = "opaque_types", "every_operator", "stored_models"
    env.run_tests(*CORE_TESTS, *(f"tests/test_{name}.py" for name in more), "plugins/math")


def test_the_tutorials_commands(environment):
    env = environment()
    env.install("ortx-core")
    tutorial = (ROOT / "docs/plugins.md").read_text()
    commands = re.search(r"```sh\n(.*?)```", tutorial, re.DOTALL)[1]
    path = f"{env.bin}{os.pathsep}{os.defpath}"
    printed = run_command("bash", "-ec", commands, cwd=env.folder, PATH=path).stdout
    assert "1 passed" in printed
    assert "plugin: acme\n  status: compiled" in printed
    env.run("ortx", "generate", "--check", "acme")

    env.run("ortx", "new", "pure-ops", "--python-only")
    env.run("pip", "install", "./pure-ops")
    env.run("pytest", "pure-ops")
    assert statuses(env) == {"acme": "compiled", "pure-ops": "python"}
