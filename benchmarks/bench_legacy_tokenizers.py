"""The tokenizer operators of onnxruntime-extensions, beside it, on text that neither has seen."""

import functools
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from harness import ROOT, Suite
from trials import Trial, one_node_model, open_session, repeat, stream

sys.path.append(str(ROOT / "tools"))
import corpus

Attributes = dict[str, Any]
# The lines in one call, and the number of calls.
SIZES = {"line": (1, 5000), "batch": (256, 50), "document": (20, 500)}
LIBRARIES = ("ortx", "extensions")
GPT2 = "openai-community/gpt2"


def hub_text(repository: str, filename: str) -> str:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(repository, filename)).read_text("utf-8")


def bpe(repository: str) -> Attributes:
    return {
        "vocab": hub_text(repository, "vocab.json"),
        "merges": hub_text(repository, "merges.txt"),
    }


def bert() -> Attributes:
    return {
        "vocab_file": hub_text("google-bert/bert-base-uncased", "vocab.txt"),
        "strip_accents": 1,
    }


def wordpiece() -> Attributes:
    ids = {token: number for number, token in enumerate(bert()["vocab_file"].split("\n")[:-1])}
    return {"vocab": json.dumps(ids), "suffix_indicator": "##", "unknown_token": "[UNK]"}


def hf_json() -> Attributes:
    config = json.dumps({"tokenizer_class": "GPT2Tokenizer"})
    return {"tokenizer_vocab": hub_text(GPT2, "tokenizer.json"), "tokenizer_config": config}


def gpt2_tokens() -> tuple[list[str], dict[str, int]]:
    """The tokens in order of id, and the byte that each of their characters stands for."""
    tokens = list(json.loads(hub_text(GPT2, "vocab.json")))
    printable = [ord(token) for token in tokens[:256] if ord(token) < 256]
    return tokens, dict(zip(tokens, printable + sorted({*range(256)} - {*printable}), strict=False))


def bpe_decoder() -> Attributes:
    tokens, bytes_of = gpt2_tokens()
    table = "\n".join(f"{ord(character)}\t{byte}" for character, byte in bytes_of.items())
    return {"id_vocab": "\n".join(tokens), "byte_decoder": table}


def trie() -> Attributes:
    tokens, bytes_of = gpt2_tokens()
    literals = ("".join(f"\\x{bytes_of[c]:02x}" for c in token) for token in tokens)
    lines = (f"{i} b'{each}' {len(each) // 4}" for i, each in enumerate(literals, 1))
    return {"vocab": "\n".join(lines)}


# Each operator's attributes and outputs.
ENCODERS: dict[str, tuple[Callable[[], Attributes], list[Any]]] = {
    "GPT2Tokenizer": (functools.partial(bpe, GPT2), [np.int64] * 2),
    "RobertaTokenizer": (functools.partial(bpe, "FacebookAI/roberta-base"), [np.int64] * 3),
    "HfJsonTokenizer": (hf_json, [np.int64]),
    "BertTokenizer": (bert, [np.int64] * 3),
    "WordpieceTokenizer": (wordpiece, [object] + [np.int64] * 3),
    "BasicTokenizer": (dict, [object]),
    "TrieTokenizer": (trie, [np.int64]),
}
OTHER_FEEDS: dict[str, dict[str, Any]] = {
    "WordpieceTokenizer": {"row_splits": np.zeros(0, np.int64)},
    "BertTokenizerDecoder": {"spans": np.zeros((0, 2), np.int64)},
}
DECODERS = {
    "BpeDecoder": ("GPT2Tokenizer", bpe_decoder),
    "TrieDetokenizer": ("TrieTokenizer", trie),
    "BertTokenizerDecoder": ("BertTokenizer", bert),
}


def encoder_model(op_type: str) -> bytes:
    attributes, outputs = ENCODERS[op_type]
    feeds = {"text": np.array([""], object), **OTHER_FEEDS.get(op_type, {})}
    return one_node_model(op_type, feeds, outputs, **attributes())


def texts(language: str, size: str) -> tuple[list[dict[str, Any]], int]:
    """The feeds of each call, and their bytes in all. A document is its lines as one text."""
    step, calls = SIZES[size]
    lines = corpus.lines(language, step * calls)
    groups = [lines[start : start + step] for start in range(0, len(lines), step)]
    if size == "document":
        groups = [["\n".join(group)] for group in groups]
    total = sum(len(text.encode()) for group in groups for text in group)
    return [{"text": np.array(group, object)} for group in groups], total


def encode(op_type: str, language: str, size: str, library: str) -> Trial:
    session = open_session(library, encoder_model(op_type))
    calls, total = texts(language, size)
    feeds = [{**each, **OTHER_FEEDS.get(op_type, {})} for each in calls]
    return stream(functools.partial(session.run, None), feeds, total)


def identity(language: str) -> Trial:
    """What `session.run` costs for one line, whatever the operator."""
    feeds, total = texts(language, "line")
    session = open_session("", one_node_model("Identity", feeds[0], [object], domain=""))
    return stream(functools.partial(session.run, None), feeds, total)


def decode(op_type: str, library: str) -> Trial:
    encoder_type, attributes = DECODERS[op_type]
    encoder = open_session(library, encoder_model(encoder_type))
    documents, total = texts("english", "document")
    others = OTHER_FEEDS.get(op_type, {})
    feeds = [{"ids": encoder.run(None, each)[0], **others} for each in documents]
    session = open_session(library, one_node_model(op_type, feeds[0], [object], **attributes()))
    return stream(functools.partial(session.run, None), feeds, total)


def load(op_type: str, library: str) -> Trial:
    model = encoder_model(op_type)
    return repeat(lambda: open_session(library, model))


suite = Suite("legacy_tokenizers")


def add_case(name: str, setup: Callable[..., Trial], *arguments: str) -> None:
    contenders = {each: functools.partial(setup, *arguments, each) for each in LIBRARIES}
    if "line" in arguments:
        contenders["floor"] = functools.partial(identity, arguments[1])
    suite.case(name, contenders)


for op, sizes in {
    "GPT2Tokenizer": ("line", "batch", "document"),
    "BertTokenizer": ("line", "document"),  # It takes no batches.
    "RobertaTokenizer": ("document",),
    "HfJsonTokenizer": ("batch",),
    "WordpieceTokenizer": ("batch",),
    "BasicTokenizer": ("document",),
    "TrieTokenizer": ("batch",),
}.items():
    for size_name in sizes:
        for set_name in ("english", "multilingual"):
            add_case(f"{op}/{size_name}/{set_name}", encode, op, set_name, size_name)
for op in DECODERS:
    add_case(f"{op}/document/english", decode, op)
for op in ("GPT2Tokenizer", "BertTokenizer"):
    add_case(f"{op}/load", load, op)

for what, sizes_pattern in {
    "batches and documents": "batch|document",
    "single lines": "line",
}.items():
    suite.target(
        f"GPT2Tokenizer and BertTokenizer on {what}, 6x onnxruntime-extensions",
        f"^(GPT2|Bert)Tokenizer/({sizes_pattern})",
        at_least=6,
    )
suite.target("every tokenizer operator, 2x onnxruntime-extensions", "english|multi", at_least=2)

if __name__ == "__main__":
    suite.main()
