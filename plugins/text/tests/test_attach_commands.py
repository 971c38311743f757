import json
import os
from pathlib import Path

import numpy as np
import onnx
import pytest
from attach_samples import (
    TEXTS,
    by_hand,
    encoder,
    pooled,
    save_with_data,
    tiny_tokenizer,
    tokenizer_folder,
)

from ortx_core.cli import main
from ortx_plugin_text.attaching import weights

ATTACH = ("text", "attach", "in/model.onnx", "--tokenizer", "in", "--pooling", "mean")


@pytest.fixture
def ortx(tmp_path, monkeypatch, capfd):
    """Returns what is printed, or the one line of an error."""
    monkeypatch.chdir(tmp_path)
    save_with_data(encoder(), tokenizer_folder(tmp_path / "in") / "model.onnx")

    def ortx(*arguments, fails=False):
        status = main(arguments)
        out, err = capfd.readouterr()
        assert (status, err.count("\n")) == (fails, fails), err
        return err or out

    return ortx


def results(printed, name):
    return [json.loads(line)[name] for line in printed.splitlines()]


def assert_embeds(ortx, path):
    texts = TEXTS * 20
    embeddings = results(ortx("run", path, *texts), "embedding")
    np.testing.assert_allclose(embeddings, pooled(*by_hand(encoder(), texts)), atol=1e-5)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_result_is_one_file(ortx):
    assert "text (cut at 16 tokens) -> embedding" in ortx(*ATTACH, "-o", "out/model.onnx")
    assert os.listdir("out") == ["model.onnx"]
    assert_embeds(ortx, "out/model.onnx")


@pytest.mark.parametrize("is_external", [True, False])
def test_a_model_too_large_for_one_file(ortx, monkeypatch, is_external):
    if not is_external:
        onnx.save(encoder(), "in/model.onnx")
    monkeypatch.setattr(weights, "LARGEST_FILE", 1000)
    for _ in range(2):  # The second replaces the first.
        assert "weights are in big.onnx.data" in ortx(*ATTACH, "-o", "out/big.onnx")
    os.rename("out", "moved")
    assert sorted(os.listdir("moved")) == ["big.onnx", "big.onnx.data"]
    assert_embeds(ortx, "moved/big.onnx")


def test_files_that_are_links_as_in_the_hub_cache(ortx):
    os.mkdir("blobs")
    for number, name in enumerate(["model.onnx", "weights.bin"]):
        os.rename(f"in/{name}", f"blobs/{number}")
        os.symlink(f"../blobs/{number}", f"in/{name}")
    ortx(*ATTACH, "-o", "out.onnx")
    assert_embeds(ortx, "out.onnx")


@pytest.mark.parametrize("name", ["model.onnx", "weights.bin", "tokenizer.json", "config.json"])
def test_no_input_is_overwritten(ortx, name):
    before = files()
    assert "would destroy an input" in ortx(*ATTACH, "-o", f"in/../in/{name}", fails=True)
    assert files() == before


@pytest.mark.parametrize("largest_file", [1000, weights.LARGEST_FILE])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: os.remove("in/weights.bin"), "in/weights.bin, which is missing"),
        (lambda: os.truncate("in/weights.bin", 5000), "in/weights.bin is cut short"),
        (lambda: os.truncate("in/model.onnx", 100), "not an ONNX model"),
        (lambda: os.truncate("in/tokenizer.json", 100), "not JSON"),
        (lambda: os.remove("in/config.json"), "--max-length"),
    ],
)
def test_a_failure_changes_no_file(ortx, monkeypatch, largest_file, damage, message):
    monkeypatch.setattr(weights, "LARGEST_FILE", largest_file)
    Path("out.onnx").write_text("old")
    damage()
    before = files()
    assert message in ortx(*ATTACH, "-o", "out.onnx", fails=True)
    assert files() == before


def test_weights_outside_the_models_folder_are_refused(ortx):
    os.rename("in/weights.bin", "weights.bin")
    model = onnx.load("in/model.onnx", load_external_data=False)
    for tensor in model.graph.initializer:
        tensor.external_data[0].value = "../weights.bin"
    Path("in/model.onnx").write_bytes(model.SerializeToString())
    assert "outside its folder" in ortx(*ATTACH, "-o", "out.onnx", fails=True)


def test_export_and_back(ortx):
    texts = TEXTS * 20
    ortx("text", "export", "in", "-o", "encode.onnx")
    ortx("text", "export", "in/tokenizer.json", "--decoder", "-o", "decode.onnx")
    ortx("run", "encode.onnx", "-o", "ids.jsonl", *texts)
    expected = [row.ids for row in tiny_tokenizer().encode_batch(texts)]
    assert results(Path("ids.jsonl").read_text(), "input_ids") == expected
    decoded = results(ortx("run", "decode.onnx", "-i", "ids.jsonl"), "text")
    assert decoded == tiny_tokenizer().decode_batch(expected)


def test_a_tokenizer_that_would_not_load_is_not_exported(ortx):
    path = Path("in/tokenizer.json")
    path.write_text(path.read_text().replace("Whitespace", "Unheard"))
    assert "Unheard" in ortx("text", "export", "in", "-o", "out.onnx", fails=True)
    assert os.listdir() == ["in"]
