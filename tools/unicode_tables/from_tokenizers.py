"""The text plugin's tables, from how tokenizers treats every character."""

import collections
import struct
from typing import Any

from tokenizers import Regex, normalizers, pre_tokenizers

from . import probing
from .cpp_source import CHARACTERS, accessor, mapping_runs, runs, source_file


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


def cluster_marker() -> probing.Transform:
    """A Precompiled normaliser that maps every first byte to "x", but that of U+0301 to "y".

    It gives one letter for a grapheme cluster of under six bytes, else one for each character.
    """
    units = [256 << 10] + [0] * 1023  # A double-array trie: the root's children start at 256.
    for byte in range(1, 256):
        units[256 + byte] = byte | 1 << 8 | 768 << 10  # Its leaf is at 512 + byte.
        units[512 + byte] = 1 << 31 | (2 if byte == 0xCC else 0)
    normalizer = normalizers.Precompiled(struct.pack("<1025I", 4096, *units) + b"x\0y\0")
    return lambda text: str(normalizer.normalize_str(text))


def grapheme_classes() -> dict[str, int]:
    mark = cluster_marker()

    def where(template: str, *endings: str, size: int = 0) -> set[str]:
        marked = probing.changes(mark, (template % c for c in CHARACTERS[1:]))
        results = zip(CHARACTERS[1:], marked.values(), strict=True)
        return {c for c, marks in results if len(marks) == size or marks.endswith(endings)}

    prepended = where("%sa", size=1)

    def joining(template: str) -> set[str]:
        """Those with which the template's last character stays in the cluster before it."""
        return where(template + "\u0301", "y") - prepended

    attached = where("a%s", size=1)
    before_vowel, before_trail = joining("%s\u1161"), joining("%s\u11a8")
    syllables = set(map(chr, probing.HANGUL_SYLLABLES))
    members = (  # In the order of the enum GraphemeClass, after kOther. Later entries win.
        where("%s\u0301\u0301", size=2) | {"\0"},
        prepended,
        matched_by(r"\p{Regional_Indicator}"),
        joining("%s\u200d©"),
        joining("%s\u094dक"),
        before_vowel,
        before_vowel & before_trail,
        before_trail - before_vowel,
        syllables,
        syllables - before_vowel,
        attached,
        "\u200d",
        attached & joining("©%s\u200d©"),
        attached & joining("क\u094d%sक") - {"\u200d"},
        joining("क%sक"),
    )
    return {c: number for number, characters in enumerate(members, 1) for c in characters}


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
