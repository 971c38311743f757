"""MiniLM from texts to embeddings: one attached model, beside tokenizers 1.x and the bare model.

MiniLM's layers take nearly all the time, so "lookup" keeps only its table of embeddings, to show
the work around them. Its "floor" is the bare model alone, on ids that were made beforehand.
"""

import itertools
import sys
from functools import partial
from pathlib import Path
from typing import Any

from harness import ROOT, Suite
from trials import Trial, open_session, stream

sys.path.append(str(ROOT / "tools"))
import corpus

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
SIZES = (1, 32)
LINES = {"MiniLM": 160, "lookup": 9600}
LIMIT = 512
INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


def hub_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, name))


def bare_model(name: str) -> bytes:
    import onnx

    model = onnx.load(hub_file("onnx/model.onnx"))
    if name == "lookup":
        table = "embeddings.word_embeddings.weight"
        del model.graph.node[:]
        model.graph.node.add(
            op_type="Gather", input=[table, "input_ids"], output=["last_hidden_state"]
        )
    return bytes(model.SerializeToString())


def timed(call: Any, batches: list[Any]) -> Trial:
    """As `stream`, but shown as the time of one batch."""
    trial = stream(call, batches, 0)
    return trial._replace(figures=lambda: {"call": trial.figures()["call"]})


def embedding(contender: str, name: str, text: str, size: int) -> Trial:
    import numpy as np

    lines = corpus.lines(text, LINES[name])
    batches: list[Any] = [lines[start : start + size] for start in range(0, len(lines), size)]
    if contender == "ortx":
        from ortx_plugin_text import attach

        model = attach(bare_model(name), REPOSITORY, pooling="mean", normalize=True)
        attached = open_session("ortx", model.SerializeToString())
        return timed(lambda b: attached.run(None, {"text": np.array(b, object)}), batches)

    tokenizers: Any = __import__("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(str(hub_file("tokenizer.json"))).compile()
    options = {"padding": tokenizers.Padding(), "truncation": tokenizers.Truncation(LIMIT)}
    bare = open_session("", bare_model(name))

    def encode(texts: list[str]) -> dict[str, Any]:
        rows = tokenizer.encode_batch(texts, **options)
        return {
            key: np.array([getattr(row, field) for row in rows], np.int64)
            for key, field in INPUTS.items()
        }

    def embed(texts: list[str]) -> Any:
        feeds = encode(texts)
        [states] = bare.run(None, feeds)
        sums = (feeds["attention_mask"][:, None].astype(np.float32) @ states)[:, 0]
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    if contender == "floor":
        return timed(partial(bare.run, None), list(map(encode, batches)))
    return timed(embed, batches)


suite = Suite("attached")
for name, text, size in itertools.product(LINES, ("english", "multilingual"), SIZES):
    names = ["ortx", "tokenizers"] + (["floor"] if name == "lookup" else [])
    contenders = {each: partial(embedding, each, name, text, size) for each in names}
    suite.case(f"{name}/{text}/batch {size}", contenders)
for size in SIZES:
    summary = f"An attached model is no slower than tokenizers and the bare one, batch {size}"
    suite.target(summary, f"MiniLM.*batch {size}$", at_least=1, geomean=True)

if __name__ == "__main__":
    suite.main()
