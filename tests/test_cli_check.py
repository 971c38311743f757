import json

import onnx
import pytest
from building_blocks import install_fake, one_node, ortx, parse

PLUGIN = """
    plugin = Plugin("acme", domain="com.acme")

    @plugin.op(differences=["Zero stays zero."])
    def twice(x: Tensor[np.float32]) -> Tensor[np.float32]:
        return 2 * x

    @plugin.op
    def thrice(x: Tensor[np.float32]) -> Tensor[np.float32]:
        return 3 * x
"""
NESTED = """
    g (bool c, float[N] x) => (float[N] y) {
        y = If (c) <
            then_branch = a () => (float[N] r) { r = com.acme.Twice(x) },
            else_branch = b () => (float[N] s) { s = local.Wrapped(x) }
        >
    }
    <domain: "local", opset_import: ["com.acme": 1]>
    Wrapped (p) => (q) { q = com.acme.Thrice(p) }
"""


@pytest.fixture
def check(tmp_path):
    install_fake(tmp_path, "acme", PLUGIN)

    def check(model, *arguments):
        data = model if isinstance(model, bytes) else model.SerializeToString()
        (tmp_path / "model.onnx").write_bytes(data)
        command = "check", "model.onnx", *arguments
        return ortx(*command, check=False, cwd=tmp_path, PYTHONPATH=tmp_path)

    return check


def failure(result):
    assert result.returncode == 1
    [line] = [line for line in result.stderr.splitlines() if "warning" not in line]
    assert "ONNXRuntimeError" not in line and ".cc:" not in line and ".h:" not in line
    return line


def test_subgraphs_functions_and_differences(check):
    result = check(parse(NESTED, com_acme=1, local=1))
    assert result.returncode == 0
    assert [line.split()[:4] for line in result.stdout.splitlines()[1:3]] == [
        ["Thrice", "com.acme", "acme", "python"],
        ["Twice", "com.acme", "acme", "python"],
    ]
    assert "Twice: Zero stays zero." in result.stdout
    assert "model.onnx can run." in result.stdout


def test_every_missing_operator_gets_a_remedy(check):
    graph = NESTED.replace("Twice", "Twise").replace("Thrice", "Unheard")
    result = check(parse(graph, com_acme=1, local=1), "--json")
    assert "can't run" in failure(result)
    report = json.loads(result.stdout)
    twise, unheard = report["operators"]
    assert not report["can_run"]
    assert twise["status"] == unheard["status"] == "missing"
    assert "Did you mean Twice?" in twise["reason"]
    assert "--libraries" in unheard["reason"]


def test_a_library_that_does_not_load_leaves_its_operators_unknown(check):
    result = check(one_node("Theirs", domain="com.acme"), "--libraries", "model.onnx")
    assert failure(result).count("ortx: ") == 1
    assert result.stdout.splitlines()[1].split()[:4] == ["Theirs", "com.acme", "-", "unknown"]


def test_a_model_with_no_custom_operator(check):
    result = check(one_node("Relu", domain=""))
    assert result.returncode == 0
    assert "no custom operator" in result.stdout


def test_a_model_that_has_its_operators_but_does_not_load(check):
    model = one_node("Twice", inputs=[onnx.TensorProto.INT64], domain="com.acme")
    assert "tensor(int64)" in failure(check(model))
    model = one_node("Relu", domain="")
    model.opset_import[0].version = 999
    assert "999" in failure(check(model))


@pytest.mark.parametrize("data", [b"", b"version https://git-lfs.github.com/spec/v1\n"])
def test_a_file_that_is_no_model(check, data):
    assert "not an ONNX model" in failure(check(data))
