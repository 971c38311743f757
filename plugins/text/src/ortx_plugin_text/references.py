"""Opening a tokenizer in the library that defines it, for the fallbacks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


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
    if tokenizer.normalizer and 'Prepend(prepend="")' in repr(tokenizer.normalizer):
        raise ValueError("a Prepend of the empty string is not supported; remove that normalizer")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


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
