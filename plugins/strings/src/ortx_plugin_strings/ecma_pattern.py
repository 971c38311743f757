"""ECMAScript patterns for the fallbacks, on the regex package, which can stop at a time limit."""

import functools
from collections.abc import Iterator
from itertools import islice

import regex

from .ecma_syntax import TURKISH_STAND_INS, translate
from .re2_pattern import Spans
from .string_tensors import require_utf8
from .work_limit import EXCEEDED, WorkLimit


@functools.lru_cache(maxsize=64)
def _compile(pattern: str, ignore_case: bool) -> "regex.Pattern[str]":
    flags = regex.V0 | (regex.IGNORECASE if ignore_case else 0)
    return regex.compile(translate(pattern), flags, cache_pattern=False)


class EcmaPattern:
    def __init__(self, pattern: str, name: str, ignore_case: bool) -> None:
        require_utf8(**{name: pattern})
        try:
            self._compiled = _compile(pattern, ignore_case)
        except (ValueError, regex.error) as error:
            raise ValueError(f"{name} is not valid in ECMAScript's syntax: {error}") from None
        self.groups = self._compiled.groups

    def matches_all_of(self, text: str, work: WorkLimit) -> bool:
        try:
            subject = text.translate(TURKISH_STAND_INS)
            return self._compiled.fullmatch(subject, timeout=work.start_search()) is not None
        except TimeoutError:
            raise ValueError(EXCEEDED) from None

    def matches(self, text: str, work: WorkLimit) -> Iterator[Spans]:
        require_utf8(text=text)
        work.start_string(len(text))
        subject, start, after_empty = text.translate(TURKISH_STAND_INS), 0, False
        try:
            while True:
                # A timeout covers a whole iteration, so each match gets an iteration of its own.
                found = self._compiled.finditer(subject, start, timeout=work.start_search())
                if not (match := next(islice(found, int(after_empty), None), None)):
                    return
                yield list(match.regs)
                start, after_empty = match.end(), match.start() == match.end()
        except TimeoutError:
            raise ValueError(EXCEEDED) from None
