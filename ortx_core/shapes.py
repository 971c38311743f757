"""Shape rules. They are data, so that a host without Python can apply them."""

from collections.abc import Sequence
from typing import NamedTuple

# The kinds of term, as in ortx/abi.h.
UNKNOWN, CONSTANT, AXIS, SLICE, BROADCAST = range(5)
_END = 2**31 - 1


class Term(NamedTuple):
    """An ortxp_shape_term."""

    kind: int
    input: int
    a: int
    b: int


class _NamedTerm(NamedTuple):
    kind: int
    inputs: tuple[str, ...] = ()
    a: int = 0
    b: int = 0


class ShapeRule:
    """Some or all of an output's dimensions; made by `like`, `broadcast` and `dims`."""

    def __init__(self, *terms: _NamedTerm) -> None:
        self._terms = terms

    def __getitem__(self, axes: int | slice) -> "ShapeRule":
        term = self._terms[0]
        if self._terms != (_NamedTerm(SLICE, term.inputs, 0, _END),):
            raise TypeError("only like(...) itself can be indexed")
        if isinstance(axes, int):
            return ShapeRule(_NamedTerm(AXIS, term.inputs, axes))
        if axes.step is not None:
            raise TypeError("a shape can't be sliced with a step")
        stop = _END if axes.stop is None else axes.stop
        return ShapeRule(_NamedTerm(SLICE, term.inputs, axes.start or 0, stop))

    def __add__(self, offset: int) -> "ShapeRule":
        term, *others = self._terms
        if others or term.kind != AXIS or not isinstance(offset, int):
            raise TypeError(
                "only an int can be added, and to one dimension; join rules with dims()"
            )
        return ShapeRule(term._replace(b=term.b + offset))

    def __sub__(self, offset: int) -> "ShapeRule":
        return self + -offset

    def terms(self, input_names: Sequence[str]) -> tuple[Term, ...]:
        """The rule with inputs by position. Raises TypeError for an unknown name."""
        terms = []
        for kind, names, a, b in self._terms:
            for name in names:
                if name not in input_names:
                    raise TypeError(f"its shape rule names '{name}', which is not an input")
            first, *second = [input_names.index(name) for name in names] or [0]
            terms.append(Term(kind, first, second[0] if second else a, b))
        return tuple(terms)


def like(name: str) -> ShapeRule:
    """An input's shape. `like("x")[1:]` is a part of it, and `like("x")[0] + 1` one dimension."""
    return ShapeRule(_NamedTerm(SLICE, (name,), 0, _END))


def broadcast(first: str, second: str) -> ShapeRule:
    """Two inputs' shapes, broadcast as in numpy."""
    return ShapeRule(_NamedTerm(BROADCAST, (first, second)))


def dims(*parts: ShapeRule | int | None) -> ShapeRule:
    """Fixed sizes, unknown sizes (None) and other rules, one after another."""
    terms: list[_NamedTerm] = []
    for part in parts:
        if isinstance(part, ShapeRule):
            terms += part._terms
        elif part is None:
            terms.append(_NamedTerm(UNKNOWN))
        elif isinstance(part, int) and part >= 0:
            terms.append(_NamedTerm(CONSTANT, a=part))
        else:
            raise TypeError(f"dims() takes sizes, None and other rules, not {part!r}")
    return ShapeRule(*terms)


def describe_rule(terms: Sequence[Term], input_names: Sequence[str]) -> str:
    """The rule for readers, as in `[?, *data.shape[1:]]`."""

    def describe(term: Term) -> str:
        if term.kind in (UNKNOWN, CONSTANT):
            return "?" if term.kind == UNKNOWN else str(term.a)
        name = input_names[term.input]
        if term.kind == AXIS:
            return f"{name}.shape[{term.a}]" + (f"{term.b:+}" if term.b else "")
        if term.kind == BROADCAST:
            return f"*broadcast({name}, {input_names[term.a]})"
        axes = f"[{term.a or ''}:{'' if term.b == _END else term.b}]"
        return f"*{name}.shape{axes.removeprefix('[:]')}"

    return f"[{', '.join(map(describe, terms))}]"
