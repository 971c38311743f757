"""Makes one ONNX file that scores (query, passage) pairs, and ranks four passages."""

import sys

import numpy as np
import onnx
from cross_encoder import cross_encoder

import ortx_core as core
from ortx_plugin_text import attach

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUERY = "How many people live in Zürich?"
PASSAGES = [
    "Knead the dough for ten minutes.",
    "Zürich lies on a lake and is known for its banks.",
    "About 440,000 people live in the city of Zürich.",
    "Lisbon has a population of half a million.",
]


def main(path: str = "reranker.onnx") -> None:
    onnx.save(attach(cross_encoder(REPOSITORY), REPOSITORY, pairs=True), path)

    session = core.session(path)
    queries = np.array([QUERY] * len(PASSAGES), object)
    [scores] = session.run(None, {"text": queries, "text_pair": np.array(PASSAGES, object)})
    for score, passage in sorted(zip(scores[:, 0], PASSAGES, strict=True), reverse=True):
        print(f"{score:6.2f}  {passage}")


if __name__ == "__main__":
    main(*sys.argv[1:])
