"""What the fallbacks need to call sentencepiece and tokenizers."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import Any

LONGEST_TOKEN = 8000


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


def encode_pieces(processor: Any, data: bytes, **sampling: Any) -> Any:
    """The ids and byte offsets of a text, unless the model's character map makes it too long."""
    from .component_limits import check_growth

    size = 0
    for start in range(0, len(data), 256):
        size += len(processor.normalize(data[start : start + 256]))
        check_growth(len(data), size)
    return processor.encode(data, return_type="offset_mapping", **sampling)


def check_token_sizes(tokens: Iterable[Sized]) -> None:
    """For the tokens that are looked for at each place in a text."""
    if max(map(len, tokens), default=0) > LONGEST_TOKEN:
        raise ValueError(f"a token has over {LONGEST_TOKEN} characters; remove it")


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
