"""Opening a tokenizer in the library that defines it, for the fallbacks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

_MOST_GROWTH = 2**16


def open_sentencepiece(model: bytes) -> Any:
    """A SentencePieceProcessor of a serialized ModelProto, as it is or in base64."""
    import base64
    import re

    import sentencepiece

    processor = sentencepiece.SentencePieceProcessor()
    try:
        if re.fullmatch(rb"[A-Za-z0-9+/=\s]*", model):
            model = base64.b64decode(model.replace(b"=", b"") + b"==")
        processor.LoadFromSerializedProto(model)
    except (RuntimeError, ValueError, OSError) as error:
        raise ValueError(
            f"the SentencePiece model is not valid: {error}; "
            "pass the whole contents of a .model file"
        ) from None
    return processor


def open_tokenizer_json(content: bytes) -> Any:
    """A tokenizers.Tokenizer without the padding and truncation stored in its file."""
    import tokenizers

    with explained("the tokenizer.json is not valid"):
        tokenizer = tokenizers.Tokenizer.from_str(content.decode("utf-8-sig"))
    if getattr(tokenizer.model, "dropout", None):
        raise ValueError(
            "BPE dropout is not supported, since it makes ids random; set model.dropout to null"
        )
    for stage in (tokenizer.normalizer, tokenizer.pre_tokenizer, tokenizer.decoder):
        if stage is not None:
            _check_steps(stage.__getstate__())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _check_steps(stage: bytes) -> None:
    """Refuse what the kernels refuse, and tokenizers would get wrong or fill the memory with."""
    import json

    steps: list[dict[str, Any]] = []

    def collect(step: dict[str, Any]) -> dict[str, Any]:
        steps.append(step)
        return step

    json.loads(stage, object_hook=collect)
    growth = 1.0
    for step in steps:
        if step.get("type") == "Prepend" and not step["prepend"]:
            raise ValueError(
                "a Prepend of the empty string is not supported; remove that normalizer"
            )
        if step.get("type") == "Replace":
            replaced = len(step["pattern"].get("String", "").encode())
            added = len(step["content"].encode())
            # A regex may match the empty string before each character.
            growth *= max(1, added / replaced) if replaced else 1 + added
        elif step.get("type") == "ByteLevel":
            growth *= 2
    # tokenizers can't be watched as it runs, so this is the worst case, and the bound is looser.
    if growth > _MOST_GROWTH:
        raise ValueError(
            f"the tokenizer could make a text over {_MOST_GROWTH} times as long; "
            "remove the components that repeat or lengthen it"
        )


@contextmanager
def explained(context: str) -> Iterator[None]:
    """Turn tokenizers' errors into ValueErrors, also its panics, which are not Exceptions."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise ValueError(f"{context}: {error}") from None


def as_bytes(texts: Iterable[str]) -> list[bytes]:
    return [text.encode("utf-8", "surrogateescape") for text in texts]


def require_utf8(texts: Iterable[str]) -> None:
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise ValueError(
            "a text is not valid UTF-8; decode it from its real encoding first"
        ) from None
