"""Decides how each plugin's operators will run. Pure: it loads nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .errors import OrtxError
from .schema import Operator

BACKENDS = ("auto", "native", "python")


class Offer(NamedTuple):
    """What a plugin has."""

    name: str
    operators: tuple[Operator, ...]
    library: str | None = None  # Only if it loads.
    fingerprint: str = ""
    problem: str = ""  # Why it has kernels, but no library.


class Choice(NamedTuple):
    """What will be used of it."""

    offer: Offer
    compiled: tuple[Operator, ...]
    python: tuple[Operator, ...]


def choose(offer: Offer, backend: str) -> Choice:
    if backend == "native" and offer.problem:
        raise OrtxError(f"Plugin '{offer.name}' can't run compiled: {offer.problem}.")
    use_library = backend != "python" and offer.library is not None
    compiled = tuple(op for op in offer.operators if op.native and use_library)
    others = tuple(op for op in offer.operators if not (op.native and use_library))
    return Choice(offer, compiled, () if backend == "native" else others)


def resolve(offers: Iterable[Offer], backend: str) -> list[Choice]:
    """The same result for any order of `offers`."""
    if backend not in BACKENDS:
        raise ValueError(f"backend must be one of {BACKENDS}, not {backend!r}")
    choices = [choose(offer, backend) for offer in sorted(offers, key=lambda offer: offer.name)]
    _refuse_conflicts(choices)
    return choices


def _refuse_conflicts(choices: Sequence[Choice]) -> None:
    providers: dict[tuple[str, str], Choice] = {}
    for choice in choices:
        for operator in choice.compiled + choice.python:
            first = providers.setdefault(operator.key, choice)
            if first is not choice:
                others = [other.offer.name for other in choices if other is not choice]
                raise OrtxError(
                    f"Plugins '{first.offer.name}' and '{choice.offer.name}' both provide "
                    f"{operator.domain}::{operator.name}. Uninstall one, or leave one out, as in "
                    f"build(plugins={others})."
                )
