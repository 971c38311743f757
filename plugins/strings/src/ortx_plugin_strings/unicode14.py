"""Python's casing and normalisation, held to Unicode 14 on every supported Python.

A model must give the same result wherever it runs, but Python 3.10 has Unicode 13, 3.11 has 14,
and 3.12 and 3.13 have 15.
"""

import itertools
import re
import sys
from collections.abc import Callable
from typing import Literal
from unicodedata import category as _category_for_str

if sys.version_info >= (3, 11):
    import unicodedata
else:
    import unicodedata2 as unicodedata

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]

_SHORT_TEXT = 4096

# The characters of Unicode 15 that are cased, case-ignorable, marks, or decompose.
_NEWER = re.compile(
    "([\u0ece\U00010efd-\U00010eff\U00011241\U00011f00-\U00011f42\U00013439-\U00013455"
    "\U0001df25-\U0001df2a\U0001e030-\U0001e08f\U0001e4eb-\U0001e4ef]+)"
)
# The case pairs that Unicode 14 added, which `str` lacks in Python 3.10.
_ADDED_LOWER = {0x2C2F: 0x2C5F, 0xA7C0: 0xA7C1, 0xA7D0: 0xA7D1, 0xA7D6: 0xA7D7, 0xA7D8: 0xA7D9} | {
    capital: capital + 39
    for capital in range(0x10570, 0x10596)
    if capital not in (0x1057B, 0x1058B, 0x10593)
}
_ADDED_UPPER = {small: capital for capital, small in _ADDED_LOWER.items()}


def _around_newer(change: Callable[[str], str], text: str) -> str:
    """An unassigned character stays as it is, and nothing acts across it."""
    pieces = _NEWER.split(text)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def _stand_in(character: str) -> str:
    """An older character that is cased, case-ignorable or neither, as this one is in Unicode 14."""
    category = unicodedata.category(character)
    if category == _category_for_str(character):
        return character
    return "a" if category in ("Lu", "Ll") else "'" if category in ("Mn", "Lm", "Sk", "Cf") else " "


def lower(text: str) -> str:
    lowered = _around_newer(str.lower, text).translate(_ADDED_LOWER)
    if sys.version_info < (3, 11) and "Σ" in text:
        # Whether a sigma ends a word depends on its neighbours.
        sigmas = iter(re.findall("[σς]", "".join(map(_stand_in, text)).lower()))
        return re.sub("[σς]", lambda _: next(sigmas), lowered)
    return lowered


def upper(text: str) -> str:
    return _around_newer(str.upper, text).translate(_ADDED_UPPER)


def casefold(text: str) -> str:
    return _around_newer(str.casefold, text).translate(_ADDED_LOWER)


def _normalize(form: Form, text: str) -> str:
    if len(text) > _SHORT_TEXT and not text.isascii():
        # unicodedata would sort a run of marks in quadratic time.
        decomposing: Form = "NFKD" if "K" in form else "NFD"
        parts = "".join(unicodedata.normalize(decomposing, character) for character in text)
        runs = itertools.groupby(parts, lambda part: unicodedata.combining(part) > 0)
        text = "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
    return unicodedata.normalize(form, text)


def normalize(form: Form, text: str) -> str:
    return _around_newer(lambda piece: _normalize(form, piece), text)


def without_nonspacing_marks(text: str) -> str:
    return _around_newer(
        lambda piece: "".join(c for c in piece if unicodedata.category(c) != "Mn"), text
    )
