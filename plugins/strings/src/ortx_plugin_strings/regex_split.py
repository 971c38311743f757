"""Splitting at the matches of a regular expression."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ortx_core import Scalar, Tensor, dims

from .declaration import ECMA_DIFFERENCE, NUL_DIFFERENCE, plugin
from .re2_pattern import Re2Pattern, Spans
from .string_tensors import from_bytes, int64_tensor, row_splits_of, string_tensor, to_bytes
from .work_limit import WorkLimit


class RaggedTokens(NamedTuple):
    tokens: Tensor[str]
    begin: Tensor[np.int64]
    end: Tensor[np.int64]
    row_splits: Tensor[np.int64]


class _Delimiter(NamedTuple):
    """Byte positions. The text from `end` to `resume` is dropped."""

    begin: int
    end: int
    resume: int
    kept: bool


_SHAPES = (dims(None), dims(None), dims(None), dims(None))
_MATRIX_DIFFERENCE = "A matrix is flattened; it used to be read only up to its number of rows."
_EMPTY_MATCH = "delimiter can match the empty string; make it match at least one character"


def _read_keep(keep: Tensor[str]) -> str:
    if keep.size > 1 or keep.ndim > 1:
        raise ValueError(f"keep has shape {list(keep.shape)}; pass one pattern or none")
    return "".join(keep.flat)


def _token_spans(size: int, delimiters: Iterable[_Delimiter]) -> Spans:
    spans, done = [], 0
    for begin, end, resume, kept in delimiters:
        if begin > done:
            spans.append((done, begin))
        if kept:
            spans.append((begin, end))
        done = resume
    return [*spans, (done, size)] if done < size else spans


def _split(text: Tensor[str], delimiters: Iterable[Iterable[_Delimiter]]) -> RaggedTokens:
    items = [to_bytes(item) for item in text.flat]
    rows = list(map(_token_spans, map(len, items), delimiters))
    tokens = string_tensor(
        from_bytes(item[begin:end])
        for item, row in zip(items, rows, strict=True)
        for begin, end in row
    )
    begins, ends = int64_tensor((span for row in rows for span in row), (tokens.size, 2)).T
    return RaggedTokens(tokens, begins, ends, row_splits_of(rows))


@plugin.op(
    native=True,
    shape=_SHAPES,
    differences=[
        "A delimiter with no group splits at its whole match; it used to split nothing.",
        "An invalid delimiter or keep pattern is an error; it used to be ignored.",
        _MATRIX_DIFFERENCE,
        NUL_DIFFERENCE,
    ],
)
class StringRegexSplitWithOffsets:
    """Split at the matches of an RE2 pattern, as TF-Text's `regex_split_with_offsets` does.

    The tokens are the non-empty stretches between delimiters. The delimiter is the pattern's first
    group if that took part, else the whole match; matched text after the group is dropped. The
    search then goes on in the rest as in a new string. A pattern that can match "" is an error.

    A delimiter is a token too if `keep`, one pattern or none, is not empty and matches all of it.
    `begin` and `end` (exclusive) are byte offsets in each string. `text` is flattened, and string
    i has `tokens[row_splits[i]:row_splits[i + 1]]`.
    """

    def __call__(
        self, text: Tensor[str], delimiter: Scalar[str], keep: Tensor[str]
    ) -> RaggedTokens:
        keep_pattern, work = _read_keep(keep), WorkLimit()
        splitter, keeper = Re2Pattern(delimiter, "delimiter"), Re2Pattern(keep_pattern, "keep")
        if splitter.matches_all_of(b""):
            raise ValueError(_EMPTY_MATCH)

        def delimiters(item: bytes) -> Iterator[_Delimiter]:
            work.start_string(len(item))
            done = 0
            while spans := splitter.search(memoryview(item)[done:], 0, work):
                if spans[0][0] == spans[0][1]:
                    raise ValueError(_EMPTY_MATCH)
                group = spans[1] if splitter.groups and spans[1][0] >= 0 else spans[0]
                begin, end, done = done + group[0], done + group[1], done + spans[0][1]
                kept = bool(keep_pattern) and keeper.matches_all_of(item[begin:end])
                yield _Delimiter(begin, end, done, kept)

        return _split(text, (delimiters(to_bytes(item)) for item in text.flat))


@plugin.op(
    native=True,
    shape=_SHAPES,
    differences=[ECMA_DIFFERENCE, _MATRIX_DIFFERENCE, NUL_DIFFERENCE],
)
class StringECMARegexSplitWithOffsets:
    """Split at the matches of an ECMAScript pattern.

    The inputs and outputs are those of StringRegexSplitWithOffsets, and the syntax is that of
    StringECMARegexReplace. The delimiter is always the whole match. Empty matches split too, so
    the empty pattern splits into characters.
    """

    def __init__(self, *, ignore_case: bool = False) -> None:
        self.ignore_case = ignore_case

    def __call__(
        self, text: Tensor[str], delimiter: Scalar[str], keep: Tensor[str]
    ) -> RaggedTokens:
        from .ecma_pattern import EcmaPattern

        keep_pattern, work = _read_keep(keep), WorkLimit()
        splitter = EcmaPattern(delimiter, "delimiter", self.ignore_case)
        keeper = EcmaPattern(keep_pattern, "keep", self.ignore_case)

        def delimiters(item: str) -> Iterator[_Delimiter]:
            done = end_byte = 0
            for (begin, end), *_ in splitter.matches(item, work):
                begin_byte = end_byte + len(to_bytes(item[done:begin]))
                done, end_byte = end, begin_byte + len(to_bytes(item[begin:end]))
                kept = bool(keep_pattern) and keeper.matches_all_of(item[begin:end], work)
                yield _Delimiter(begin_byte, end_byte, end_byte, kept)

        return _split(text, map(delimiters, text.flat))
