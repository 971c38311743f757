"""Rows that are one line each: plain text and JSON Lines."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from ..errors import OrtxError
from .fields import Field, find_column, only_field

# A line's number, and a value for each field.
Record = tuple[int, list[Any]]
T = TypeVar("T")


class LineError(OrtxError):
    """The reader puts the file's name in front."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(f"line {number}: {problem}")


def checked_lines(file: Iterable[str], encoding: str) -> Iterator[str]:
    """The lines of a file that is decoded with surrogate escapes, without byte-order marks."""
    for number, line in enumerate(file, 1):
        try:
            line.encode()
        except UnicodeEncodeError:
            remedy = "Save it as UTF-8, or give its --encoding, such as cp1252 or utf-16."
            raise LineError(number, f"this is not {encoding} text. {remedy}") from None
        yield line.removeprefix("\ufeff")


def plain_value(text: str, field: Field) -> str | list[str]:
    """Numbers may be separated by spaces, as numpy.savetxt writes them."""
    if field.port.is_text or "[" in text:
        return text
    words = text.split()
    return words if len(words) > 1 else text


def without_blanks(rows: Iterable[tuple[int, T, bool]], keep: bool) -> Iterator[tuple[int, T]]:
    """Each of `rows` is a line's number, its content, and whether it is blank."""
    first_blank, has_warned = 0, False
    for number, content, is_blank in rows:
        if is_blank and not keep:
            first_blank = first_blank or number
            continue
        if first_blank and not has_warned:
            # From here on a result's number is not its line's.
            remedy = "--keep-blank-lines gives them results too"
            warnings.warn(f"skipping blank lines, first line {first_blank}; {remedy}", stacklevel=1)
            has_warned = True
        yield number, content


def text_records(
    lines: Iterable[str], fields: Sequence[Field], keep_blank: bool
) -> Iterator[Record]:
    field = only_field(fields)
    rows = ((number, line, not line.strip()) for number, line in enumerate(lines, 1))
    for number, line in without_blanks(rows, keep_blank):
        yield number, [plain_value(line.removesuffix("\n"), field)]


def json_records(lines: Iterable[str], fields: Sequence[Field]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            problem = f"this is not JSON ({cause}); JSON Lines has one whole value on each line."
            raise LineError(number, problem) from None
        if isinstance(value, dict):
            yield number, [_look_up(field, value, number) for field in fields]
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            raise LineError(number, "this is an array of objects; put each on a line of its own.")
        else:
            only_field(fields)
            yield number, [value]


def _look_up(field: Field, record: dict[str, Any], number: int) -> Any:
    keys, values = list(record), []
    for column in field.columns:
        index = find_column(column, keys)
        if index is None:
            problem = f"there is no key '{column}', only {keys}; choose one with --column."
            raise LineError(number, problem)
        values.append(record[keys[index]])
    return values if len(values) > 1 else values[0]
