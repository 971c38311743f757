"""Rows of a CSV file, with whichever separator its header has."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import OrtxError
from .fields import Field, find_column
from .lines import LineError, Record, without_blanks

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # In a file of one column, commas are text.
_MOST_TITLE_LINES = 20
_LONGEST_CELL = 1 << 26  # Also bounds what a quote that is never closed swallows.


class Layout(NamedTuple):
    separator: str
    has_spaces: bool  # After each separator.
    lines_above: int  # Titles and the header.
    width: int
    places: list[list[int]]  # Each field's columns.


def csv_records(
    lines: Iterator[str], fields: Sequence[Field], keep_blank: bool
) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    top = list(itertools.islice(lines, _MOST_TITLE_LINES))
    if not any(map(str.strip, top)) and len(top) < _MOST_TITLE_LINES:
        return
    layout = _named_layout(top, fields) or _vector_layout(top, fields)
    rows = _rows(itertools.chain(top[layout.lines_above :], lines), layout)
    for number, cells in without_blanks(rows, keep_blank):
        if len(cells) < layout.width or any(map(str.strip, cells[layout.width :])):
            problem = f"{len(cells)} fields, but the table has {layout.width} columns"
            raise LineError(number, f"{problem}; quote values that contain {layout.separator!r}.")
        values = [[cells[index] for index in place] for place in layout.places]
        yield number, [value if len(value) > 1 else value[0] for value in values]


def _rows(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str], bool]]:
    """Each row with the number of its first line, and whether it is blank."""
    lines, originals = itertools.tee(lines)
    reader = csv.reader(
        lines, delimiter=layout.separator, skipinitialspace=layout.has_spaces, strict=True
    )
    done = 0
    try:
        for cells in reader:
            original = "".join(itertools.islice(originals, reader.line_num - done))
            # A lone "" is how an empty text is written in a file of one column.
            is_blank = not (any(map(str.strip, cells)) or (layout.width == 1 and '"' in original))
            missing = [""] * (layout.width - len(cells)) * is_blank
            yield layout.lines_above + done + 1, cells + missing, is_blank
            done = reader.line_num
    except csv.Error as error:
        problem = f'a quote is misplaced or not closed ({error}); write "" for one in a value.'
        raise LineError(layout.lines_above + done + 1, problem) from None


def _split(line: str) -> tuple[str, list[str]]:
    """The separator that gives the most cells, and those cells."""
    splits = {
        separator: next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        for separator in _NO_SEPARATOR + _SEPARATORS
    }
    return max(splits.items(), key=lambda split: len(split[1]))


def _layout(line: str, lines_above: int, places: list[list[int]]) -> Layout:
    separator, cells = _split(line)
    return Layout(separator, f"{separator} " in line, lines_above, _width(cells), places)


def _width(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def _named_layout(top: Sequence[str], fields: Sequence[Field]) -> Layout | None:
    """The header is the first line that names every field."""
    for index, line in enumerate(top):
        names = _split(line)[1]
        found = [[find_column(column, names) for column in field.columns] for field in fields]
        places = [[place for place in row if place is not None] for row in found]
        # Right below a line as wide as this one, a name may well be a value that is spelt like it.
        above = [_width(_split(title)[1]) for title in top[:index]]
        if places == found and (max(above, default=0) < len(names) or above[-1:] == [0]):
            return _layout(line, index + 1, places)
    return None


def _vector_layout(top: Sequence[str], fields: Sequence[Field]) -> Layout:
    """All the columns make up the one numeric input. A header is optional."""
    index, line = next(((i, line) for i, line in enumerate(top) if line.strip()), (0, ""))
    cells = _split(line)[1]
    cells = cells[: _width(cells)]
    port = fields[0].port
    is_vector = len(fields) == 1 and not fields[0].chosen and not port.is_text
    fits = (port.size(1) or len(cells)) == len(cells) and (len(port.shape) != 1 or len(cells) == 1)
    seen = f"the first line has {cells[:20]}. Choose with --column"
    titles = "If that line is a title, delete it."
    if not is_vector:
        wanted = [column for field in fields for column in field.columns]
        raise OrtxError(
            f"no header has {wanted}; {seen}, or read whole lines with --format text. {titles}"
        )
    if not (fits and cells and all(map(str.strip, cells))):
        raise OrtxError(f"'{port.name}' has the shape {list(port.shape)}, but {seen}. {titles}")
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        raise LineError(index + 1, "this may be a header or a row; give the columns names.")
    is_header = not any(
        re.match(r"\s*([-+.\d\[]|(nan|inf|true|false)\s*$)", c.lower()) for c in cells
    )
    return _layout(line, index + is_header, [list(range(len(cells)))])
