"""The text plugin's tables, from how tokenizers treats every character."""

import collections
from typing import Any

import regex
from tokenizers import Regex, normalizers, pre_tokenizers

from . import probing
from .cpp_source import CHARACTERS, accessor, mapping_runs, runs, source_file

# In the order of the enum GraphemeClass, after kOther. Later entries win.
GRAPHEME_CLASSES = (
    r"[\r\n\p{GCB=Control}]",
    r"\p{GCB=Prepend}",
    r"\p{GCB=Regional_Indicator}",
    r"\p{Extended_Pictographic}",
    r"\p{InCB=Consonant}",
    *(rf"\p{{GCB={name}}}" for name in ("L", "V", "T", "LV", "LVT", "SpacingMark", "ZWJ")),
    r"\u200C",
    r"(?![\u200C\u200D])\p{GCB=Extend}",
    r"\p{InCB=Linker}",
)


def dropped_by(normalizer: Any) -> set[str]:
    return set(CHARACTERS) - set(normalizer.normalize_str(CHARACTERS))


def matched_by(pattern: str) -> set[str]:
    others = pre_tokenizers.Split(Regex(f"[^{pattern}]+"), "removed")
    return {c for piece, _ in others.pre_tokenize_str(CHARACTERS) for c in piece}


def cut_out_by(pre_tokenizer: Any) -> set[str]:
    """The characters that don't stay in one piece with a letter on each side."""
    pieces = pre_tokenizer.pre_tokenize_str("a" + "a".join(CHARACTERS) + "a")
    return set(CHARACTERS) - {c for piece, _ in pieces if len(piece) > 1 for c in piece}


def bert_normalizer(step: str) -> Any:
    steps = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    return normalizers.BertNormalizer(**{name: name == step for name in steps})


def properties() -> dict[str, int]:
    whitespace = cut_out_by(pre_tokenizers.WhitespaceSplit())
    assert whitespace == matched_by(r"\s")
    cleaned = bert_normalizer("clean_text").normalize_str
    accents = probing.changes(bert_normalizer("strip_accents").normalize_str)
    members = (  # In the order of the enum Property.
        whitespace,
        cut_out_by(pre_tokenizers.Punctuation()),
        cut_out_by(pre_tokenizers.Digits()),
        set(CHARACTERS) - cut_out_by(pre_tokenizers.Whitespace()),
        {c for c in dropped_by(bert_normalizer("clean_text")) if not cleaned(c)},
        set(probing.changes(bert_normalizer("handle_chinese_chars").normalize_str)),
        {c for c, result in accents.items() if not result},
        dropped_by(normalizers.StripAccents()),
    )
    flags: dict[str, int] = collections.defaultdict(int)
    for bit, characters in enumerate(members):
        for c in characters:
            flags[c] |= 1 << bit
    return flags


def scripts() -> dict[str, int]:
    split = pre_tokenizers.UnicodeScripts().pre_tokenize_str
    samples: list[str] = []
    numbers = {}
    # By itself, a character of no script gives no piece.
    for piece, _ in split("".join(c for c in CHARACTERS if split(c))):
        sample = next((s for s in samples if len(split(s + piece[0])) == 1), piece[0])
        if sample not in samples:
            samples.append(sample)
        numbers.update(dict.fromkeys(piece, samples.index(sample) + 1))
    return numbers


def grapheme_classes() -> dict[str, int]:
    """From the regex package, since tokenizers shows its clusters only through Precompiled."""
    return {
        c: number
        for number, pattern in enumerate(GRAPHEME_CLASSES, 1)
        for c in regex.findall(pattern, CHARACTERS)
    }


def source() -> str:
    forms = {name: getattr(normalizers, name)().normalize_str for name in probing.FORMS}
    categories = {c: name for name in probing.CATEGORIES for c in matched_by(rf"\p{{{name}}}")}
    arrays = [
        *probing.normalization_arrays(forms),
        mapping_runs("kLower", probing.changes(normalizers.Lowercase().normalize_str)),
        runs("kProperties", properties()),
        probing.category_array(categories),
        runs("kScripts", scripts()),
        runs("kGraphemeClasses", grapheme_classes()),
    ]
    accessors = [
        probing.NORMALIZER,
        accessor("CaseMapper", "lower", "all(kLower)"),
        accessor("CodePointMap<uint16_t>", "properties", "all(kProperties)"),
        probing.CATEGORY_MAP,
        accessor("CodePointMap<uint8_t>", "scripts", "all(kScripts)"),
        accessor("CodePointMap<GraphemeClass>", "grapheme_classes", "all(kGraphemeClasses)"),
    ]
    return source_file("tokenizers 0.23", arrays, accessors)
