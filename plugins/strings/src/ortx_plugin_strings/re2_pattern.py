"""RE2 for the fallbacks. It works on bytes, as the kernels do."""

from collections.abc import Iterator

from .string_tensors import from_bytes, to_bytes
from .work_limit import WorkLimit

# The (begin, end) of the whole match and of each group; (-1, -1) for a group that took no part.
Spans = list[tuple[int, int]]


class Re2Pattern:
    def __init__(self, pattern: str, name: str) -> None:
        import re2

        options = re2.Options()
        options.log_errors = False
        try:
            self._compiled = re2.compile(to_bytes(pattern), options)  # re2 keeps a bounded cache.
        except re2.error as error:
            raise ValueError(f"{name} is not valid in RE2's syntax: {error}") from None
        self.groups: int = self._compiled.groups

    def search(self, text: bytes | memoryview, start: int, work: WorkLimit) -> Spans | None:
        work.start_search()
        match = self._compiled.search(text, start)
        return [match.span(group) for group in range(self.groups + 1)] if match else None

    def matches_all_of(self, text: bytes) -> bool:
        return self._compiled.fullmatch(text) is not None

    def matches(self, text: bytes, work: WorkLimit) -> Iterator[Spans]:
        """The matches of RE2's GlobalReplace, where no empty one directly follows another match."""
        work.start_string(len(text))
        start, last_end = 0, -1
        while start <= len(text) and (spans := self.search(text, start, work)):
            if spans[0][1] == last_end:
                start += len(to_bytes(from_bytes(text[start : start + 4])[:1])) or 1
            else:
                yield spans
                start = last_end = spans[0][1]
