"""Runs a model on rows. A row's result is what the model gives for that row alone.

Batches are only a faster way to get it, used where they give the same: not where an output is
padded without a mask, has no axis for the rows, or mixes them (as dynamic quantisation does).
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..commands import plain_message
from ..errors import OrtxError
from .ports import Array, Port
from .reading import Row
from .splitting import MASK, SPLITS, ragged_rows, stacked_rows

_TRIAL_ROWS = 32
_WINDOW = 16  # The batches that are read ahead.


class Result(NamedTuple):
    place: str
    values: dict[str, Array]


class Run(NamedTuple):
    outputs: dict[str, Array]
    size: int  # The rows that were fed, with those that fill up a fixed batch.


class RowRunner:
    def __init__(self, session: Any, constants: Mapping[str, Array], only: Sequence[str]) -> None:
        self._session, self._constants = session, constants
        self._inputs = [Port.of(declared) for declared in session.get_inputs()]
        self._ports = {port.name: port for port in map(Port.of, session.get_outputs())}
        for name in only:
            if name not in self._ports:
                raise OrtxError(f"The model has no output '{name}', only {list(self._ports)}.")
        # A row's own row_splits say nothing.
        names = only or [name for name in self._ports if name != SPLITS] or [SPLITS]
        self.outputs = [self._ports[name] for name in dict.fromkeys(names)]
        self._fetched = [name for name in self._ports if name in (*names, MASK, SPLITS)]
        self._stacked: set[str] = set()  # The outputs whose first axis counts rows.
        self._batches_agree = True

    def results(self, rows: Iterable[Row], batch_size: int) -> Iterator[Result]:
        rows = iter(rows)
        # One row's outputs can't show whether an axis of size 1 counts rows or, say, words.
        trial = list(itertools.islice(rows, min(batch_size, _TRIAL_ROWS)))
        runs = [self._run_alone(row) for row in trial]
        self._stacked = {port.name for port in self.outputs if self._is_stacked(port, runs)}
        yield from map(self._only_result, trial, runs)
        # Texts of like length need less padding, which can halve a transformer's time.
        is_sorted = batch_size > 1 and any(port.is_text for port in self._inputs)
        while window := list(itertools.islice(rows, batch_size * (_WINDOW if is_sorted else 1))):
            order = sorted(range(len(window)), key=lambda index: _likeness(window[index]))
            results = self._batched([window[index] for index in order], batch_size)
            yield from (result for _, result in sorted(zip(order, results, strict=True)))

    def _is_stacked(self, port: Port, runs: Sequence[Run]) -> bool:
        name = port.name
        if any(run.outputs[name].shape[:1] != (run.size,) for run in runs):
            return False
        # Rows of one token each must not lose their brackets; only the declared axis can tell.
        fits_splits = all(
            run.outputs[name].ndim == 1 and ragged_rows(name, run.outputs, run.size) is not None
            for run in runs
        )
        row_axes = {each.shape[0] for each in self._inputs if each.shape} - {None}
        return not fits_splits or not row_axes.isdisjoint(port.shape[:1])

    def _batched(self, rows: Sequence[Row], batch_size: int) -> Iterator[Result]:
        for _, alike in itertools.groupby(rows, _shapes):
            group = list(alike)
            step = self._fixed_size(group[0]) or batch_size
            for start in range(0, len(group), step):
                batch = group[start : start + step]
                yield from self._checked(batch) or map(self._alone, batch)

    def _checked(self, rows: Sequence[Row]) -> list[Result] | None:
        """The results of one run, if the first row, the most padded, gives the same alone."""
        if len(rows) == 1 or not self._batches_agree:
            return None
        results = self._together(rows)
        self._batches_agree = bool(results and _agree(results[0], self._alone(rows[0])))
        return results if self._batches_agree else None

    def _together(self, rows: Sequence[Row]) -> list[Result] | None:
        """None if the model fails, or the rows can't be told apart in its outputs."""
        try:
            run = self._run(rows)
        except Exception:
            return None  # Run alone, the row at fault is named.
        columns = {}
        for name in (port.name for port in self.outputs):
            if name in self._stacked:
                column = stacked_rows(name, run.outputs, self._ports, run.size)
            else:
                column = ragged_rows(name, run.outputs, run.size)
            if column is None:
                return None
            columns[name] = column
        return [
            Result(row.place, {name: column[index] for name, column in columns.items()})
            for index, row in enumerate(rows)
        ]

    def _alone(self, row: Row) -> Result:
        return self._only_result(row, self._run_alone(row))

    def _run_alone(self, row: Row) -> Run:
        try:
            return self._run([row])
        except Exception as error:
            raise OrtxError(f"{row.place}: {plain_message(error)}") from error

    def _only_result(self, row: Row, run: Run) -> Result:
        values = {}
        for name in (port.name for port in self.outputs):
            whole = run.outputs[name]
            if name in self._stacked and whole.shape[:1] == (run.size,):
                values[name] = whole[0, ...]
            else:
                values[name] = (ragged_rows(name, run.outputs, run.size) or [whole])[0]
        return Result(row.place, values)

    def _fixed_size(self, row: Row) -> int | None:
        """The only number of such rows that the model takes in a run, if there is one."""
        values = {**self._constants, **row.values}
        if any(_is_whole(port, values[port.name]) for port in self._inputs):
            return 1
        return min(filter(None, (port.size(0) for port in self._inputs)), default=None)

    def _run(self, rows: Sequence[Row]) -> Run:
        size = self._fixed_size(rows[0]) or len(rows)
        filled = [*rows, *[rows[-1]] * (size - len(rows))]
        feeds = {}
        for port in self._inputs:
            constant = self._constants.get(port.name)
            values = [row.values[port.name] if constant is None else constant for row in filled]
            feeds[port.name] = values[0] if _is_whole(port, values[0]) else _stack(values)
        outputs = self._session.run(self._fetched, feeds)
        return Run(dict(zip(self._fetched, map(_as_array, outputs), strict=True)), size)


def _is_whole(port: Port, value: Array) -> bool:
    """Whether a row fills the whole input, which then has no axis for rows."""
    return 0 < value.ndim == len(port.shape)


def _stack(values: Sequence[Array]) -> Array:
    # Several times faster than np.stack on small rows.
    return np.concatenate([value[None] for value in values])


def _shapes(row: Row) -> list[tuple[int, ...]]:
    return [value.shape for value in row.values.values()]


def _likeness(row: Row) -> tuple[list[tuple[int, ...]], int]:
    texts = (value for value in row.values.values() if value.dtype == object)
    return _shapes(row), sum(len(text) for value in texts for text in value.flat)


def _as_array(output: Any) -> Array:
    """A sequence, such as a classifier's map for each row, becomes an array of objects."""
    return np.fromiter(output, object) if isinstance(output, list) else np.asarray(output)


def _agree(first: Result, second: Result) -> bool:
    for a, b in zip(first.values.values(), second.values.values(), strict=True):
        if a.shape != b.shape:
            return False
        if a.dtype.kind == "f":
            # Sums are rounded differently in a batch.
            scale = np.abs(a[np.isfinite(a)]).max(initial=0)
            if not np.allclose(a, b, rtol=0, atol=1e-4 * scale, equal_nan=True):
                return False
        elif repr(a.tolist()) != repr(b.tolist()):
            return False
    return True
