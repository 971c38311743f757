"""One graph that mixes compiled kernels from three plugins with a Python operator."""

import io

import numpy as np
import onnx
import onnx.parser

from . import Tensor, like, onnx_op, session

PLUGINS = ("strings", "text", "math")
SENTENCES = (
    "Plugins   share one  domain.",
    "Every operator comes in a wheel.",
    "Zürich is lovely, and so is 東京.",
)

_GRAPH = """
<ir_version: 8, opset_import: ["": 17, "ai.onnx.contrib": 1]>
demo (string[N] text) => (string[N] clean, int64[N, ?] ids, float[N] surprise)
<string spaces = {" +"}, string space = {" "}, int64 zero = {0}, float alpha = {0}, bool no = {0}>
{
    single_spaced = ai.onnx.contrib.StringRegexReplace(text, spaces, space)
    clean = ai.onnx.contrib.StringUpper<encoding = "utf-8">(single_spaced)
    tokens, splits = ai.onnx.contrib.SentencepieceTokenizer(clean, zero, alpha, no, no, no)
    positions, shape = ai.onnx.contrib.RaggedTensorToSparse(splits)
    rows = Gather<axis = 1>(positions, zero)
    bits = ai.onnx.contrib.Surprise(tokens)
    surprise = ai.onnx.contrib.SegmentSum(bits, rows)
    wide_tokens = Cast<to = 7>(tokens)
    ids = ai.onnx.contrib.RaggedTensorToDense(shape, wide_tokens, zero, splits)
}
"""


def surprise(tokens: Tensor[np.int32]) -> Tensor[np.float32]:
    """The bits that each token takes if later ids are rarer, as Zipf's law has it."""
    return np.log2(tokens + 1.0)


def train_tokenizer() -> bytes:
    """A tiny SentencePiece model, so that the demo downloads nothing."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(sentence.upper() for sentence in SENTENCES),
        model_writer=model,
        model_type="bpe",
        vocab_size=100,
        minloglevel=2,
    )
    return model.getvalue()


def make_model() -> onnx.ModelProto:
    model = onnx.parser.parse_model(_GRAPH)
    (tokenizer,) = (node for node in model.graph.node if node.op_type == "SentencepieceTokenizer")
    tokenizer.attribute.append(onnx.helper.make_attribute("model", train_tokenizer()))
    return model


def run(model: onnx.ModelProto) -> list[Tensor[np.generic]]:
    """The cleaned text, the padded ids and the surprise of each of SENTENCES."""
    onnx_op(shape=like("tokens"))(surprise)
    return list(session(model, plugins=PLUGINS).run(None, {"text": np.array(SENTENCES, object)}))
