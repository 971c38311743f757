"""How the fallbacks cut a text, or a pair, to a length."""

from typing import Any, NamedTuple


class Truncation(NamedTuple):
    max_length: int | None = None
    strategy: str = "longest_first"
    side: str = "right"

    def kept_sizes(self, sizes: list[int], special_count: int) -> list[int]:
        room = (self.max_length or 0) - special_count
        excess = sum(sizes) - room
        if not self.max_length or excess <= 0:
            return sizes
        if self.strategy != "longest_first" and room > 0:
            target = int(self.strategy == "only_second")
            if [*sizes, 0][target] <= excess:
                raise ValueError(
                    f"a row is {excess} tokens too long, more than the text that may be cut can "
                    'give; raise max_length or use the truncation "longest_first"'
                )
            return [size - excess * (i == target) for i, size in enumerate(sizes)]
        if len(sizes) == 1:
            return [room]
        shorter = min(*sizes, room // 2)
        return [room - shorter, shorter] if sizes[0] > sizes[1] else [shorter, room - shorter]


class TruncatingEncoder:
    """Takes over a tokenizers.Tokenizer, whose own truncation would keep what it cuts off, and
    pair each piece of the first text's rest with each of the second's."""

    def __init__(self, tokenizer: Any, truncation: Truncation) -> None:
        from tokenizers import processors

        self._processor, tokenizer.post_processor = tokenizer.post_processor, None
        if self._processor is None:
            self._processor = processors.Sequence([])
        self._tokenizer, self._truncation = tokenizer, truncation

    def special_count(self, texts: int) -> int:
        return int(self._processor.num_special_tokens_to_add(texts == 2))

    def encode(self, *texts: str, add_special_tokens: bool = True) -> Any:
        parts = [self._tokenizer.encode(text) for text in texts]
        specials = add_special_tokens * self.special_count(len(texts))
        sizes = self._truncation.kept_sizes([len(part) for part in parts], specials)
        for part, size in zip(parts, sizes, strict=True):
            # The second cut replaces the pieces that the first one kept.
            for length in (size + 1, size):
                part.truncate(length, direction=self._truncation.side)
        return self._processor.process(*parts, add_special_tokens=add_special_tokens)
