"""MiniLM from texts to embeddings: one attached model, beside tokenizers 1.x and the bare model.

"floor" is the bare model alone, on ids that were made beforehand.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from harness import ROOT, Suite
from trials import Trial, open_session, stream

sys.path.append(str(ROOT / "tools"))
import corpus

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
BATCH_COUNTS = {1: 400, 32: 10}  # For each batch size.
LIMIT = 512
INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


def hub_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, name))


def embedding(contender: str, text: str, size: int) -> Trial:
    import numpy as np

    lines = corpus.lines(text, size * BATCH_COUNTS[size])
    batches: list[Any] = [lines[start : start + size] for start in range(0, len(lines), size)]
    total = sum(len(line.encode()) for line in lines)
    if contender == "ortx":
        from ortx_plugin_text import attach

        model = attach(hub_file("onnx/model.onnx"), REPOSITORY, pooling="mean", normalize=True)
        attached = open_session("ortx", model.SerializeToString())
        return stream(lambda b: attached.run(None, {"text": np.array(b, object)}), batches, total)

    tokenizers: Any = __import__("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(str(hub_file("tokenizer.json"))).compile()
    options = {"padding": tokenizers.Padding(), "truncation": tokenizers.Truncation(LIMIT)}
    bare = open_session("", hub_file("onnx/model.onnx").read_bytes())

    def encode(texts: list[str]) -> dict[str, Any]:
        rows = tokenizer.encode_batch(texts, **options)
        return {
            name: np.array([getattr(row, field) for row in rows], np.int64)
            for name, field in INPUTS.items()
        }

    def embed(texts: list[str]) -> Any:
        feeds = encode(texts)
        [states] = bare.run(None, feeds)
        sums = (feeds["attention_mask"][:, None].astype(np.float32) @ states)[:, 0]
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    if contender == "floor":
        return stream(partial(bare.run, None), list(map(encode, batches)), total)
    return stream(embed, batches, total)


suite = Suite("attached")
for text in ("english", "multilingual"):
    for size in BATCH_COUNTS:
        names = ("ortx", "tokenizers", "floor")
        contenders = {name: partial(embedding, name, text, size) for name in names}
        suite.case(f"MiniLM/{text}/batch {size}", contenders)
for size in BATCH_COUNTS:
    summary = f"An attached model is no slower than tokenizers and the bare one, batch {size}"
    suite.target(summary, f"batch {size}$", at_least=1, geomean=True)

if __name__ == "__main__":
    suite.main()
