"""Bundles, from programs that have no Python."""

import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from building_blocks import ROOT, install_fake, one_node, ortx, run_command
from onnx import TensorProto

from ortx_core.bundling import write_bundle


@pytest.fixture
def upper_model(tmp_path):
    onnx.save(one_node("StringUpper", [TensorProto.STRING], [TensorProto.STRING]), tmp_path / "m")
    return tmp_path / "m"


def run_text(cpp_host, library, model):
    command = [cpp_host / "run_text", library, model]
    return subprocess.run(command, input="\ufeffa\r\nb é", capture_output=True, text=True, env={})


def test_a_programs_own_operators_beside_a_plugins(cpp_host, tmp_path):
    run_command(sys.executable, ROOT / "examples/cpp_host/make_model.py", tmp_path / "m")
    printed = run_command(
        cpp_host / "own_operators", cpp_host / "bundle/libortx.so", tmp_path / "m"
    )
    outputs = {name: rest for name, *rest in (s.split("\t") for s in printed.stdout.splitlines())}
    text = ["test", "测试", "Test de", "🧐"]
    assert list(map(int, outputs["rounded"])) == np.round(np.arange(15) * 1.12).tolist()
    assert list(map(int, outputs["code_points"])) == [c for s in text for c in (*map(ord, s), -1)]
    assert outputs["back"] == text
    assert outputs["upper"] == [item.upper() for item in text]


def test_a_bundle_can_be_moved_and_links_no_python(cpp_host, upper_model, tmp_path):
    ortx("bundle", tmp_path / "made", "--model", upper_model)
    moved = shutil.move(tmp_path / "made", tmp_path / "moved here é")
    assert run_text(cpp_host, moved / "libortx.so", upper_model).stdout == "y0\tA\tB é\n"
    assert [path.name for path in moved.glob("libortx_[!h]*")] == ["libortx_strings.so"]
    assert (moved / "ortx.h").exists()
    for library in moved.glob("*.so"):
        assert "python" not in run_command("ldd", "-r", library).stdout.lower()


def test_the_library_from_build_works_in_another_program(cpp_host, upper_model):
    import ortx_core as core

    assert run_text(cpp_host, core.build(["strings"]), upper_model).stdout == "y0\tA\tB é\n"
    refused = run_text(cpp_host, core.build(["strings"], backend="python"), upper_model)
    assert "exist only in the process that built it" in refused.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), ""),
        (lambda text: text[:-8], "it is cut short"),
        (lambda text: "", "does not start with 'ortx-manifest'"),
        (lambda text: text.replace("manifest 1", "manifest 2"), "it has format 2"),
        (lambda text: text.replace("plugin ", "plugin 0"), "has changed since"),
        (lambda text: text.replace("libortx_", "gone_"), "gone_strings.so: cannot open"),
    ],
)
def test_a_changed_manifest(cpp_host, upper_model, tmp_path, change, message):
    write_bundle(tmp_path / "bundle", ["strings"])
    manifest = tmp_path / "bundle" / "ortx.manifest"
    manifest.write_bytes(change(manifest.read_text()).encode())
    result = run_text(cpp_host, tmp_path / "bundle/libortx.so", upper_model)
    assert result.returncode == bool(message)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("op_type", "message"),
    [("Twice", "Twice, which plugin 'slow' has only in Python"), ("Mine", "The model needs Mine")],
)
def test_bundling_refuses_a_python_operator(tmp_path, op_type, message):
    source = """
        plugin = Plugin("slow")
        @plugin.op
        def twice(x: Tensor[np.float32]) -> Tensor[np.float32]: return x * 2
    """
    install_fake(tmp_path, "slow", source)
    onnx.save(one_node(op_type), tmp_path / "m")
    arguments = "bundle", tmp_path / "out", "--model", tmp_path / "m"
    result = ortx(*arguments, check=False, PYTHONPATH=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_bundling_overwrites_nothing(tmp_path):
    (tmp_path / "precious").write_text("kept")
    assert "is not empty" in ortx("bundle", tmp_path, check=False).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["precious"]
