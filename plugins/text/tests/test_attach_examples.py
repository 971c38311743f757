"""examples/embeddings and examples/reranker, on the real models."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from attach_samples import by_hand, pooled
from tokenizers import Tokenizer

import ortx_core as core
from ortx_core.cli import main

EXAMPLES = Path(__file__).parents[3] / "examples"
MINILM = "Xenova/all-MiniLM-L6-v2"
TEXTS = [
    "Zürich is lovely",
    "",
    "東京は日本の首都です。",
    "Съешь же ещё этих мягких французских булок",
    "مرحبا بالعالم 🧐 Tiếng Việt, 한국어, हिन्दी",
    "Far over the limit, and then some more. " * 2000,
]


def run_example(script, output):
    """The texts that it prints, each with the number in front of it."""
    printed = subprocess.check_output([sys.executable, EXAMPLES / script, output], encoding="utf-8")
    lines = (line.split(maxsplit=1) for line in printed.splitlines())
    return [(float(number), text) for number, text in lines]


@pytest.fixture(scope="module")
def expected(hub_file):
    bare = onnx.load(hub_file(MINILM, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(str(hub_file(MINILM, "tokenizer.json")))
    return pooled(*by_hand(bare, TEXTS, limit=512, tokenizer=tokenizer), normalize=True)


@pytest.fixture(scope="module")
def minilm(expected, tmp_path_factory):
    path = tmp_path_factory.mktemp("embeddings") / "minilm.onnx"
    same, near, far = (number for number, _ in run_example("embeddings/embed.py", path))
    assert same == 1 > near > far + 0.3
    return path


def test_embeddings(minilm, expected, backend):
    session = core.session(minilm, backend=backend)
    for rows in (slice(None), slice(5), slice(1, 2)):
        [embeddings] = session.run(None, {"text": np.array(TEXTS[rows], object)})
        np.testing.assert_allclose(embeddings, expected[rows], atol=1e-4)


def test_embeddings_from_the_command_line(minilm, expected, tmp_path):
    output = tmp_path / "embeddings.npy"
    assert main(["run", str(minilm), "-o", str(output), "--batch-size", "3", *TEXTS]) == 0
    np.testing.assert_allclose(np.load(output), expected, atol=1e-4)


def test_embeddings_without_python(minilm, expected, cpp_host):
    command = [cpp_host / "run_text", cpp_host / "bundle/libortx.so", minilm]
    printed = subprocess.check_output(command, input="\n".join(TEXTS), encoding="utf-8", env={})
    name, *numbers = printed.split()
    assert name == "embedding"
    np.testing.assert_allclose(np.array(numbers, float), expected.ravel(), atol=1e-4)


def test_reranker(hub_file, tmp_path):
    hub_file(MINILM, "onnx/model.onnx")
    hub_file("cross-encoder/ms-marco-MiniLM-L6-v2", "model.safetensors")
    ranked = [text for _, text in run_example("reranker/rerank.py", tmp_path / "reranker.onnx")]
    assert "440,000" in ranked[0] and "dough" in ranked[-1]

    # The pairs and the scores on the model's card.
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
        "kilometers.",
        "Berlin is well known for its museums.",
    ]
    queries = ["How many people live in Berlin?"] * 2
    feeds = {"text": np.array(queries, object), "text_pair": np.array(passages, object)}
    [scores] = core.session(tmp_path / "reranker.onnx").run(None, feeds)
    np.testing.assert_allclose(scores[:, 0], [8.607138, -4.320078], atol=1e-3)
