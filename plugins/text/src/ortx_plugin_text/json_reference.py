"""A tokenizer.json in the library that defines it, refusing what the kernels refuse."""

from typing import Any

from .references import check_token_sizes, explained, require_utf8
from .truncation import TruncatingEncoder, Truncation

_STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
_NO_MODEL = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
_INVALID = "the tokenizer.json is not valid"


class JsonReference:
    """`tokenizer` is the file's tokenizers.Tokenizer."""

    def __init__(self, content: bytes) -> None:
        import json

        import tokenizers

        # Loading normalises the added tokens, so the components are checked before, on their own.
        with explained(_INVALID):
            text = content.decode("utf-8-sig")
            file = json.loads(text)
            parts = {name: file.get(name) for name in _STAGES} | {"model": _NO_MODEL}
            self.tokenizer: Any = tokenizers.Tokenizer.from_str(json.dumps(parts))
        self._watch(json.loads(self.tokenizer.to_str()))
        with explained(_INVALID):
            for token in file.get("added_tokens") or ():
                if token.get("normalized"):
                    self._normalize(token.get("content", ""))
            self.tokenizer = tokenizers.Tokenizer.from_str(text)
        if getattr(self.tokenizer.model, "dropout", None):
            raise ValueError(
                "BPE dropout is not supported, since it makes ids random; set model.dropout to null"
            )

    def _watch(self, stages: dict[str, Any]) -> None:
        from tokenizers import decoders, normalizers, pre_tokenizers

        from .component_limits import MOST_COMPONENTS, GrowthWatch, components

        steps = [list(components(stages[name])) for name in _STAGES]
        if sum(len(stage[1:]) for stage in steps) > MOST_COMPONENTS:
            raise ValueError(
                f"the tokenizer.json has over {MOST_COMPONENTS} components in Sequences"
            )
        for step in steps[2]:
            ids = [token["ids"] for token in step.get("special_tokens", {}).values()]
            if (
                max(map(len, [step.get("single", ()), step.get("pair", ()), *ids]))
                > MOST_COMPONENTS
            ):
                raise ValueError(f"a template's lists must be at most {MOST_COMPONENTS} long")
        if any(step.get("prepend") == "" for step in steps[0]):
            raise ValueError(
                "a Prepend of the empty string is not supported; remove that normalizer"
            )
        self._normalizing = GrowthWatch(stages["normalizer"], normalizers.Sequence, "normalizers")
        self._splitting = GrowthWatch(
            stages["pre_tokenizer"], pre_tokenizers.Sequence, "pretokenizers"
        )
        self._decoding = GrowthWatch(stages["decoder"], decoders.Sequence, "decoders")

    def _normalize(self, text: str) -> str:
        self._normalizing.check(len(text.encode()), lambda stage: stage.normalize_str(text))
        normalizer = self.tokenizer.normalizer
        return text if normalizer is None else str(normalizer.normalize_str(text))

    def decode(self, ids: list[int], skip_special_tokens: bool) -> str:
        with explained("the ids can't be decoded"):
            tokens = [token for token in map(self.tokenizer.id_to_token, ids) if token is not None]
            size = len("".join(tokens).encode()) + len(tokens)
            self._decoding.check(size, lambda stage: stage.decode(tokens))
            return str(self.tokenizer.decode(ids, skip_special_tokens))


class JsonEncoder(JsonReference):
    """Encodes without the padding and truncation that are stored in the file."""

    def __init__(self, content: bytes, truncation: Truncation) -> None:
        from tokenizers import models

        super().__init__(content)
        for number, token in self.tokenizer.get_added_tokens_decoder().items():
            sought = self._normalize(token.content) if token.normalized else token.content
            check_token_sizes([sought])
            # tokenizers would find it everywhere, and panic or never return.
            if not sought:
                raise ValueError(
                    f"the normalizer leaves nothing of the added token {number}; "
                    'set its "normalized" to false'
                )
        if isinstance(self.tokenizer.model, models.Unigram | models.WordPiece):
            check_token_sizes(self.tokenizer.get_vocab(with_added_tokens=False))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self._encoder = TruncatingEncoder(self.tokenizer, truncation)
        self.special_count = self._encoder.special_count

    def _check_growth(self, text: str) -> None:
        text = self._normalize(text)
        self._splitting.check(
            len(text.encode()),
            lambda stage: "".join(word for word, _ in stage.pre_tokenize_str(text)),
        )

    def encode(self, *texts: str, add_special_tokens: bool) -> Any:
        require_utf8(texts)
        with explained("a text can't be encoded"):
            for text in texts:
                self._check_growth(text)
            return self._encoder.encode(*texts, add_special_tokens=add_special_tokens)
