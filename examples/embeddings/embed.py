"""Makes one ONNX file that turns sentences into embeddings, and compares three of them."""

import sys

import numpy as np
import onnx
from huggingface_hub import hf_hub_download

import ortx_core as core
from ortx_plugin_text import attach

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
SENTENCES = ["Zürich is lovely", "What a beautiful Swiss city", "The compiler ran out of memory"]


def main(path: str = "minilm.onnx") -> None:
    bare = hf_hub_download(REPOSITORY, "onnx/model.onnx")
    onnx.save(attach(bare, REPOSITORY, pooling="mean", normalize=True), path)

    # This is all that a server needs.
    session = core.session(path)
    [embeddings] = session.run(None, {"text": np.array(SENTENCES, object)})
    for sentence, similarity in zip(SENTENCES, embeddings @ embeddings[0], strict=True):
        print(f"{similarity:5.2f}  {sentence}")


if __name__ == "__main__":
    main(*sys.argv[1:])
