"""Choosing the id that a tokenizer's rows are padded with."""

import json
from typing import Any

from ortx_core import OrtxError

from .references import open_sentencepiece
from .sources import Source

USUAL_PADDING = ("[PAD]", "<pad>", "<|pad|>", "<|padding|>")
USUAL_ENDINGS = ("<|endoftext|>", "<|end_of_text|>", "</s>")


def padding_id(source: Source) -> int:
    """The padding token, or failing that the end-of-text token, which decoding skips too."""
    if source.format == "sentencepiece":
        processor = open_sentencepiece(source.content)
        return next(each for each in (processor.pad_id(), processor.eos_id(), 0) if each >= 0)

    tokenizer = _parse(source.content)
    added = {token["content"]: token["id"] for token in tokenizer.get("added_tokens") or ()}
    vocabulary = tokenizer.get("model", {}).get("vocab", {})
    if isinstance(vocabulary, list):
        vocabulary = {entry[0]: index for index, entry in enumerate(vocabulary)}
    ids: dict[Any, int] = added | vocabulary

    def configured(name: str) -> int | None:
        token = source.settings.get(name)
        return ids.get(token.get("content") if isinstance(token, dict) else token and str(token))

    candidates = (
        configured("pad_token"),
        (tokenizer.get("padding") or {}).get("pad_id"),
        *(ids[name] for name in USUAL_PADDING if name in ids),
        configured("eos_token"),
        *(ids[name] for name in USUAL_ENDINGS if name in added),
    )
    return next((each for each in candidates if each is not None), 0)


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise OrtxError(f"The tokenizer.json is damaged: {error}. Get the file again.") from None
