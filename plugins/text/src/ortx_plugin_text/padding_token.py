"""Choosing the id that a tokenizer's rows are padded with."""

import json
from typing import Any

from ortx_core import OrtxError

from .references import explained, open_sentencepiece
from .sources import Source

USUAL_PADDING = ("[PAD]", "<pad>", "<|pad|>", "<|padding|>")
USUAL_ENDINGS = ("<|endoftext|>", "<|end_of_text|>", "</s>")


def padding_id(source: Source) -> int:
    """The padding token, or failing that the end-of-text token, which decoding skips too."""
    if source.format == "sentencepiece":
        processor = open_sentencepiece(source.content)
        return next(each for each in (processor.pad_id(), processor.eos_id(), 0) if each >= 0)

    tokenizer = _vocabulary_of(source.content)
    added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]

    def configured(name: str) -> int | None:
        token = source.settings.get(name)
        token = token.get("content") if isinstance(token, dict) else token
        return tokenizer.token_to_id(str(token)) if token else None

    candidates = (
        configured("pad_token"),
        (tokenizer.padding or {}).get("pad_id"),
        *map(tokenizer.token_to_id, USUAL_PADDING),
        configured("eos_token"),
        *(tokenizer.token_to_id(name) for name in USUAL_ENDINGS if name in added),
    )
    return next((each for each in candidates if each is not None), 0)


def _vocabulary_of(content: bytes) -> Any:
    """A tokenizers.Tokenizer, since added tokens don't keep the ids that the file gives them."""
    import tokenizers

    try:
        with explained("The tokenizer.json is damaged"):
            file = json.loads(content.decode("utf-8-sig"))
            parts = {key: file[key] for key in ("model", "added_tokens", "padding") if key in file}
            return tokenizers.Tokenizer.from_str(json.dumps(parts))
    except ValueError as error:
        raise OrtxError(f"{error}. Get the file again.") from None
