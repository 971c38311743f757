"""How many tokens a model takes, and how it numbers them, from the files beside its tokenizer."""

import operator
from typing import Any

from ortx_core import OrtxError

from ..sources import Source, read_json
from ..tokenizer_operators import LONGEST_ROW

# These number their positions from the padding id + 1, and count the unused ones in their limit.
_LIKE_ROBERTA = (
    *("roberta", "roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "camembert", "xmod"),
    *("mpnet", "longformer", "luke", "ibert", "data2vec-text", "clap_text_model", "esm"),
)


def model_config(source: Source) -> dict[str, Any]:
    """Of a model with several towers, such as CLIP, the part about text."""
    config = read_json(source.beside("config.json"))
    text_config = config.get("text_config")
    return text_config if isinstance(text_config, dict) else config


def first_position(config: dict[str, Any]) -> int:
    if config.get("model_type") not in _LIKE_ROBERTA:
        return 0
    padding = config.get("pad_token_id")
    return (padding if isinstance(padding, int) else 1) + 1


def token_limit(
    source: Source, config: dict[str, Any], fixed_length: int | None, asked: int | None
) -> int:
    """The length to truncate at: `asked`, or else the least that any of the files states."""
    possible = _least(fixed_length, _position_count(config))
    if asked is not None:
        if possible and operator.index(asked) > possible:
            raise OrtxError(f"The model takes at most {possible} tokens; lower max_length {asked}.")
        return operator.index(asked)
    limit = _least(
        possible,
        source.settings.get("model_max_length"),
        read_json(source.beside("sentence_bert_config.json")).get("max_seq_length"),
    )
    if limit is None:
        raise OrtxError(
            "No config.json or tokenizer_config.json beside the tokenizer says how many tokens the "
            "model takes. Give max_length (--max-length); for BERT and its kin it is 512."
        )
    return limit


def _position_count(config: dict[str, Any]) -> int | None:
    # T5's positions are relative; its n_positions is only the length that it was trained on.
    is_relative = "t5" in str(config.get("model_type"))
    count = _least(
        config.get("max_position_embeddings"), None if is_relative else config.get("n_positions")
    )
    return count and _least(count - first_position(config))


def _least(*lengths: Any) -> int | None:
    """transformers writes 1e30 for an unknown length, and -1 for none."""
    numbers = (length for length in lengths if type(length) in (int, float))
    return min((int(length) for length in numbers if 1 <= length < LONGEST_ROW), default=None)
