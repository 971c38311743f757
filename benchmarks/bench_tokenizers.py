"""The Tokenizer, Detokenizer and SentencePiece operators beside the stand-alone libraries.

Every contender starts with a cold cache, sees each line once, and is called in the fastest way
that it offers. "floor" feeds the same texts to a model that does nothing.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import ROOT, Suite
from trials import THREADS, Trial, best_of, one_node_model, open_session, peak_memory, stream

sys.path.append(str(ROOT / "tools"))
import corpus

BATCH = 256
LINES = {"english": 160 * BATCH, "multilingual": 240 * BATCH, "code": 240 * BATCH}
SINGLE_LINES = 5000

# For each tokenizer: its repository, its SentencePiece model, and the peers that can load it.
TOKENIZERS = {
    "gpt2": ("openai-community/gpt2", "", "tokenizers tokie gigatoken"),
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", "", "tokenizers tokie"),
    "bert": ("google-bert/bert-base-uncased", "", "tokenizers tokie nanotoken"),
    "mbert": ("google-bert/bert-base-multilingual-cased", "", "tokenizers tokie nanotoken"),
    "t5": ("google-t5/t5-small", "spiece.model", "tokenizers tokie sentencepiece"),
    "xlmr": (
        "FacebookAI/xlm-roberta-base",
        "sentencepiece.bpe.model",
        "tokenizers tokie sentencepiece",
    ),
}
# Used if the folder $ORTX_TEST_TOKENIZERS has them.
EXTRA_FILES = {"phi3": "phi-3.tokenizer.json", "bpemb": "bpemb-en.model"}

Call = Callable[[Any], Any]


def path_of(name: str, sentencepiece: bool = False) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if name in EXTRA_FILES:
        return str(Path(os.environ.get("ORTX_TEST_TOKENIZERS", ""), EXTRA_FILES[name]))
    repository, model, _ = TOKENIZERS[name]
    file = model if sentencepiece else "tokenizer.json"
    return str(try_to_load_from_cache(repository, file) or hf_hub_download(repository, file))


def open_peer(peer: str, name: str) -> Any:
    library: Any = __import__(peer)
    if peer == "sentencepiece":
        return library.SentencePieceProcessor(model_file=path_of(name, sentencepiece=True))
    if peer == "tokenizers":
        return library.Tokenizer.from_file(path_of(name)).compile()
    return (library.Tokenizer.from_json if peer == "tokie" else library.Tokenizer)(path_of(name))


def peer_encoder(peer: str, name: str, form: str) -> Call:
    tokenizer = open_peer(peer, name)
    if form == "single":
        return partial(tokenizer.encode)
    if peer == "sentencepiece":
        import sentencepiece

        return partial(
            tokenizer.encode, return_type="numpy", thread_pool=sentencepiece.ThreadPool(THREADS)
        )
    if form == "padded" and peer == "tokenizers":
        import numpy as np
        import tokenizers

        encode = partial(tokenizer.encode_batch, padding=tokenizers.Padding())
        fields = ("ids", "attention_mask", "type_ids")

        def as_arrays(texts: list[str]) -> Any:
            rows = encode(texts)
            return [np.array([getattr(row, field) for row in rows]) for field in fields]

        return as_arrays
    if form == "padded":
        options = {"pad_id": 0} if peer == "gigatoken" else {}
        return partial(tokenizer.encode_batch_padded, **options)
    return partial(tokenizer.encode_batch_flat if peer == "tokie" else tokenizer.encode_batch)


def sentencepiece_model(name: str) -> tuple[bytes, dict[str, Any]]:
    import numpy as np

    feeds = {"text": np.array([""], object), "nbest_size": np.zeros(1, np.int64)}
    feeds |= {"alpha": np.zeros(1, np.float32)}
    feeds |= dict.fromkeys(("add_bos", "add_eos", "reverse"), np.zeros(1, bool))
    content = Path(path_of(name, sentencepiece=True)).read_bytes()
    return one_node_model("SentencepieceTokenizer", feeds, ["i4", "i8"], model=content), feeds


def graph(
    contender: str, name: str, form: str, sentencepiece: bool
) -> tuple[bytes, dict[str, Any]]:
    import numpy as np

    if contender == "floor":
        return one_node_model("Size", {"text": np.array([""], object)}, ["i8"], domain=""), {}
    if sentencepiece:
        return sentencepiece_model(name)
    from ortx_plugin_text import tokenizer_model

    model = tokenizer_model(path_of(name), ragged=form != "padded", offsets=form == "offsets")
    return model.SerializeToString(), {}


def encoding(contender: str, name: str, text: str, form: str, sentencepiece: bool) -> Trial:
    import numpy as np

    is_single = form == "single"
    count = SINGLE_LINES if is_single else LINES[text] // (4 if contender == "extensions" else 1)
    lines, size = corpus.lines(text, count), 1 if is_single else BATCH
    total = sum(len(line.encode()) for line in lines)
    batches = [lines[start : start + size] for start in range(0, count, size)]
    if contender in ("ortx", "extensions", "floor"):
        model, feeds = graph(contender, name, form, sentencepiece)
        run = partial(open_session(contender, model).run, None)
        trial = stream(run, [feeds | {"text": np.array(each, object)} for each in batches], total)
    else:
        trial = stream(peer_encoder(contender, name, form), lines if is_single else batches, total)
    # Without its size, a row of the table shows the time of a call.
    return Trial(trial.round, lambda: {"call": trial.figures()["call"]}) if is_single else trial


def decoding(contender: str, name: str) -> Trial:
    import numpy as np
    import tokenizers

    lines = corpus.lines("multilingual", 40 * BATCH)
    reference = tokenizers.Tokenizer.from_file(path_of(name))
    reference = reference.compile() if hasattr(reference, "compile") else reference
    rows = [[int(each) for each in row.ids] for row in reference.encode_batch(lines)]
    batches: list[Any] = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    total = sum(len(line.encode()) for line in lines)
    if contender != "ortx":
        peer = open_peer(contender, name)
        call = getattr(peer, "decode_batch", lambda batch: list(map(peer.decode, batch)))
        return stream(call, batches, total)
    from ortx_plugin_text import detokenizer_model

    model = detokenizer_model(path_of(name), ragged=True).SerializeToString()
    feeds = [
        {"input_ids": np.concatenate(each), "row_splits": np.cumsum([0, *map(len, each)])}
        for each in batches
    ]
    return stream(partial(open_session("ortx", model).run, None), feeds, total)


def opener(contender: str, name: str, sentencepiece: bool) -> Callable[[], Call]:
    """A function that loads the tokenizer, and gives one that encodes a list of texts."""
    import numpy as np

    if contender != "ortx":
        return partial(peer_encoder, contender, name, "ragged")
    model, feeds = graph(contender, name, "ragged", sentencepiece)

    def load() -> Call:
        session = open_session("ortx", model)
        return lambda texts: session.run(None, feeds | {"text": np.array(texts, object)})

    return load


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    kept = call()  # Freeing it is not timed.
    elapsed = time.perf_counter() - start
    del kept
    return elapsed


def loading(contender: str, name: str, sentencepiece: bool) -> Trial:
    return best_of(call=partial(seconds, opener(contender, name, sentencepiece)))


def memory(contender: str, name: str) -> Trial:
    load, lines = opener(contender, name, False), corpus.lines("multilingual", 100 * BATCH)

    def load_and_encode() -> None:
        encode = load()
        for start in range(0, len(lines), BATCH):
            encode(lines[start : start + BATCH])

    peak = peak_memory(load_and_encode)
    return best_of(memory=lambda: peak)


def long_word(contender: str, name: str, sentencepiece: bool) -> Trial:
    """One megabyte of letters."""
    encode = opener(contender, name, sentencepiece)()
    word = "".join(filter(str.isalpha, "".join(corpus.lines("english", 8000))))[:1_000_000]
    words = (word[shift:] + word[:shift] for shift in range(len(word)))
    return best_of(call=lambda: seconds(partial(encode, [next(words)])))


def main() -> None:
    suite = Suite("tokenizers")

    def add(case: str, peers: str, setup: Callable[..., Trial], *arguments: Any) -> None:
        names = ["ortx", *peers.split()]
        suite.case(case, {name: partial(setup, name, *arguments) for name in names})

    json_peers = {name: peers for name, (_, _, peers) in TOKENIZERS.items()}
    model_peers = {name: json_peers[name] for name in ("t5", "xlmr")}
    if Path(path_of("phi3")).exists():
        json_peers["phi3"] = "tokenizers tokie gigatoken"
    if Path(path_of("bpemb")).exists():
        model_peers["bpemb"] = "sentencepiece"

    for text in LINES:
        for name, peers in json_peers.items():
            add(f"Tokenizer/{name}/{text}", f"{peers} floor", encoding, name, text, "ragged", False)
        for name, peers in model_peers.items():
            case = f"Sentencepiece/{name}/{text}"
            add(case, f"{peers} extensions", encoding, name, text, "ragged", True)
    for name in ("gpt2", "bert", "t5"):
        peers = json_peers[name]
        add(
            f"single/Tokenizer/{name}", f"{peers} floor", encoding, name, "english", "single", False
        )
        add(f"offsets/{name}", "", encoding, name, "english", "offsets", False)
        add(f"decode/{name}", "tokenizers tokie", decoding, name)
        add(f"load/Tokenizer/{name}", "tokenizers", loading, name, False)
        add(f"memory/{name}", peers, memory, name)
        add(f"word/Tokenizer/{name}", "", long_word, name, False)
    add("padded/gpt2", "tokenizers gigatoken", encoding, "gpt2", "english", "padded", False)
    add("padded/bert", "tokenizers nanotoken", encoding, "bert", "english", "padded", False)
    for name in model_peers:
        peers = "sentencepiece extensions"
        add(f"single/Sentencepiece/{name}", peers, encoding, name, "multilingual", "single", True)
        add(f"load/Sentencepiece/{name}", "sentencepiece", loading, name, True)
        add(f"word/Sentencepiece/{name}", "", long_word, name, True)

    libraries = ["sentencepiece", "tokenizers", "tokie"]
    suite.target("BPE", "^Tokenizer/(gpt2|smollm2|phi3)", at_least=2)
    suite.target("WordPiece", "^Tokenizer/m?bert", at_least=2)
    suite.target("Unigram", "^Tokenizer/(t5|xlmr)", at_least=2)
    suite.target("SentencepieceTokenizer", "^Sentencepiece", at_least=2, peers=libraries)
    suite.target(
        "SentencepieceTokenizer beside onnxruntime-extensions, over batches and single lines",
        "^(single/)?Sentencepiece",
        at_least=5,
        peers=["extensions"],
        geomean=True,
    )
    suite.target("loading", "^load/", at_least=1)
    suite.limit(
        "seconds for a word of 1 MB",
        lambda figures: max(
            figures[case]["ortx"]["call"] for case in suite.cases if case.startswith("word/")
        ),
        at_most=0.5,
    )
    suite.main()


if __name__ == "__main__":
    main()
