"""The strings plugin's tables, from str and unicodedata."""

import functools
import unicodedata

from . import probing
from .cpp_source import CHARACTERS, accessor, mapping_runs, runs, source_file

UNICODE_VERSION = "14.0.0"


def sigma_context(character: str) -> int:
    """As in the enum SigmaContext: uncased, cased or ignorable."""
    if f"{character}Σ".lower().endswith("ς"):
        return 1
    return 2 if f"A{character}Σ".lower().endswith("ς") else 0


def source() -> str:
    if unicodedata.unidata_version != UNICODE_VERSION:
        raise SystemExit(f"The tables hold Unicode {UNICODE_VERSION}; run this with Python 3.11.")
    forms: dict[str, probing.Transform] = {
        name: functools.partial(unicodedata.normalize, name)  # type: ignore[arg-type]
        for name in probing.FORMS
    }
    arrays = [
        *probing.normalization_arrays(forms),
        mapping_runs("kUpper", probing.changes(str.upper)),
        mapping_runs("kLower", probing.changes(str.lower)),
        mapping_runs("kFold", probing.changes(str.casefold)),
        runs("kSigmaContexts", {c: sigma_context(c) for c in CHARACTERS}),
        probing.category_array({c: unicodedata.category(c) for c in CHARACTERS}),
    ]
    accessors = [
        probing.NORMALIZER,
        accessor("CaseMapper", "upper", "all(kUpper)"),
        accessor("CaseMapper", "lower", "all(kLower), all(kSigmaContexts)"),
        accessor("CaseMapper", "fold", "all(kFold)"),
        probing.CATEGORY_MAP,
    ]
    return source_file(f"Unicode {UNICODE_VERSION}", arrays, accessors)
