"""Replacing the matches of a regular expression."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import AnyStr

from ortx_core import Scalar, Tensor, like, within_output_limit

from .declaration import ECMA_DIFFERENCE, NUL_DIFFERENCE, plugin
from .re2_pattern import Re2Pattern, Spans
from .string_tensors import from_bytes, string_tensor, to_bytes
from .work_limit import WorkLimit

# A rewrite is a list of literal text and group numbers. Two more numbers stand for the text
# between the last match and this one, and for all that follows this one.
_BEFORE, _AFTER = -2, -1


def _replace(text: AnyStr, matches: Iterable[Spans], rewrite: Sequence[AnyStr | int]) -> AnyStr:
    def pieces() -> Iterator[AnyStr]:
        done = 0
        for spans in matches:
            begin, end = spans[0]
            spans += [(done, begin), (end, len(text))]
            yield text[done:begin]
            for part in rewrite:
                yield text[slice(*spans[part])] if isinstance(part, int) else part
            done = end
        yield text[done:]

    return text[:0].join(within_output_limit(pieces()))


def _read_re2_rewrite(rewrite: bytes, groups: int) -> Iterator[bytes | int]:
    for part in re.findall(rb"\\.?|[^\\]+", rewrite, re.DOTALL):
        if part == b"\\\\" or not part.startswith(b"\\"):
            yield part.removeprefix(b"\\")
        elif not part[1:].isdigit():
            raise ValueError(r"rewrite has a stray backslash; it knows \0 to \9 and \\")
        elif int(part[1:]) > groups:
            raise ValueError(f"rewrite uses group {int(part[1:])}, but pattern has {groups}")
        else:
            yield int(part[1:])


def _read_ecma_rewrite(rewrite: str, groups: int) -> Iterator[str | int]:
    special: dict[str, str | int] = {"$$": "$", "$&": 0, "$`": _BEFORE, "$'": _AFTER}
    for number, other in re.findall(r"\$([0-9]{1,2})|(\$[$&`']?|[^$]+)", rewrite):
        if other:
            yield special.get(other, other)
        elif int(number) <= groups:
            yield int(number)


def _check_not_empty(pattern: str) -> None:
    if not pattern:
        raise ValueError("pattern is empty; give it something to match")


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        "An invalid pattern or rewrite is an error; the text used to come back unchanged or cut.",
        NUL_DIFFERENCE,
    ],
)
class StringRegexReplace:
    r"""Replace the matches of an RE2 pattern, as `tf.strings.regex_replace` does.

    In `rewrite`, `\0` is the match, `\1` to `\9` are its groups, and `\\` is a backslash. With
    `global_replace=0` only the first match in each string is replaced. An empty pattern is an
    error.
    """

    def __init__(self, *, global_replace: bool = True) -> None:
        self.global_replace = global_replace

    def __call__(
        self, text: Tensor[str], pattern: Scalar[str], rewrite: Scalar[str]
    ) -> Tensor[str]:
        _check_not_empty(pattern)
        compiled, work = Re2Pattern(pattern, "pattern"), WorkLimit()
        parts = list(_read_re2_rewrite(to_bytes(rewrite), compiled.groups))
        count = None if self.global_replace else 1
        results = (
            _replace(item, islice(compiled.matches(item, work), count), parts)
            for item in map(to_bytes, text.flat)
        )
        return string_tensor(map(from_bytes, results), text.shape)


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[ECMA_DIFFERENCE, NUL_DIFFERENCE],
)
class StringECMARegexReplace:
    r"""Replace the matches of an ECMAScript pattern.

    The syntax is that of C++'s `std::regex`: it has lookahead, backreferences and classes such as
    `[[:digit:]]`, but no lookbehind, and `^` and `$` match only at the ends of a string. The
    pattern matches code points, so the text must be valid UTF-8; `\w`, `\d`, `\s`, `\b` and the
    named classes know only ASCII. An empty pattern is an error, and so is one that backtracks
    past the work limit.

    In `rewrite`, `$&` or `$0` is the match, `$1` to `$99` are its groups, `` $` `` is the text
    since the last match, `$'` the text after this one, and `$$` a dollar sign. With
    `global_replace=0` only the first match in each string is replaced.
    """

    def __init__(self, *, global_replace: bool = True, ignore_case: bool = False) -> None:
        self.global_replace = global_replace
        self.ignore_case = ignore_case

    def __call__(
        self, text: Tensor[str], pattern: Scalar[str], rewrite: Scalar[str]
    ) -> Tensor[str]:
        from .ecma_pattern import EcmaPattern

        _check_not_empty(pattern)
        compiled, work = EcmaPattern(pattern, "pattern", self.ignore_case), WorkLimit()
        parts = list(_read_ecma_rewrite(rewrite, compiled.groups))
        count = None if self.global_replace else 1
        results = (
            _replace(item, islice(compiled.matches(item, work), count), parts) for item in text.flat
        )
        return string_tensor(results, text.shape)
