"""Python values and names as C++ source. Whatever an author writes stays text."""

import math
import re
from typing import Any

_RESERVED = frozenset(
    """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t
    class compl const const_cast constexpr context continue decltype default delete do double
    dynamic_cast else enum errno explicit export extern false float for friend goto if inline int
    linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected
    public register reinterpret_cast return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename union unix
    unsigned using virtual void volatile wchar_t while xor xor_eq""".split()  # noqa: SIM905
)


def identifier(name: str) -> str:
    cleaned = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return f"{cleaned}_" if cleaned in _RESERVED else cleaned


def string_literal(text: str | bytes) -> str:
    data = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
    escaped = (chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in data)
    return f'"{"".join(escaped)}"'


def literal(value: Any) -> str:
    """A number, a string_view, or the items of a list in braces."""
    if isinstance(value, list):
        return f"{{{', '.join(map(literal, value))}}}"
    if isinstance(value, str | bytes):
        return f"{string_literal(value)}sv"
    if isinstance(value, float):
        if math.isfinite(value):
            return f"static_cast<float>({value!r})"
        return "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    return "INT64_MIN" if value == -(2**63) else str(int(value))
