"""Recovers tables from any implementation's behaviour."""

import unicodedata
from collections.abc import Callable, Iterable

from .cpp_source import CHARACTERS, accessor, array, mapping_runs, runs

Transform = Callable[[str], str]

# In the order of the enums Form and Category.
FORMS = ("NFC", "NFD", "NFKC", "NFKD")
CATEGORIES = (
    *("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "No"),
    *("Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po", "Sm", "Sc", "Sk", "So"),
    *("Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co", "Cn"),
)
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)
HANGUL_VOWELS_AND_TRAILS = (*range(0x1161, 0x1176), *range(0x11A8, 0x11C3))

NORMALIZER = accessor(
    "Normalizer",
    "normalizer",
    "{all(kNormalProperties), all(kCanonical), all(kCompatibility), all(kCompositions)}",
)
CATEGORY_MAP = accessor("CodePointMap<Category>", "categories", "all(kCategories)")


def changes(transform: Transform, texts: Iterable[str] = CHARACTERS[1:]) -> dict[str, str]:
    """Each text that `transform` changes, with its result. NUL keeps them apart in one call."""
    texts = list(texts)
    results = transform("\0".join(texts)).split("\0")
    return {text: result for text, result in zip(texts, results, strict=True) if text != result}


def category_array(categories: dict[str, str]) -> str:
    numbers = {c: CATEGORIES.index(name) for c, name in categories.items()}
    return runs("kCategories", numbers, default=CATEGORIES.index("Cs"))


def normalization_arrays(forms: dict[str, Transform]) -> list[str]:
    """For an implementation no newer than unicodedata, whose old entries never change."""
    changed = {name: changes(forms[name]) for name in FORMS}

    # A mark that the implementation knows is reordered against the highest class or the lowest.
    marks = [c for c in CHARACTERS if unicodedata.combining(c)]
    reordered = changes(forms["NFD"], (f"\u0345{mark}\u0334" for mark in marks))
    properties = {text[1]: unicodedata.combining(text[1]) for text in reordered}

    pairs = (
        "".join(chr(int(part, 16)) for part in parts)
        for parts in (unicodedata.decomposition(c).split() for c in changed["NFD"])
        if len(parts) == 2
    )
    compositions = {
        pair: result for pair, result in changes(forms["NFC"], pairs).items() if len(result) == 1
    }
    combines_backwards = {pair[1] for pair in compositions} | {*map(chr, HANGUL_VOWELS_AND_TRAILS)}
    for bit, name in enumerate(FORMS):
        for c in changed[name].keys() | (combines_backwards if name.endswith("C") else ()):
            properties[c] = properties.get(c, 0) | 0x100 << bit

    canonical = {c: to for c, to in changed["NFD"].items() if ord(c) not in HANGUL_SYLLABLES}
    compatibility = {c: to for c, to in changed["NFKD"].items() if to != changed["NFD"].get(c)}
    rows = (map(ord, pair + result) for pair, result in sorted(compositions.items()))
    return [
        runs("kNormalProperties", properties),
        mapping_runs("kCanonical", canonical),
        mapping_runs("kCompatibility", compatibility),
        array("Composition", "kCompositions", rows),
    ]
