"""The tables of the RE2 that the strings plugin links, by probing the newer one in google-re2."""

import itertools
import re
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import re2

from . import probing
from .cpp_source import array, banner

# With the surrogates, which RE2 reads as characters.
EVERYTHING = "".join(map(chr, range(0x110000))).encode("utf-8", "surrogatepass")


def members_of(name: str) -> list[tuple[int, int]]:
    """The ranges of \\p{name}; none if RE2 lacks it."""
    options = re2.Options()
    options.log_errors = False
    try:
        pattern = re2.compile(rf"\p{{{name}}}+".encode(), options)
    except re2.error:
        return []
    stretches = (run.decode("utf-8", "surrogatepass") for run in pattern.findall(EVERYTHING))
    return [(ord(stretch[0]), ord(stretch[-1])) for stretch in stretches]


def possible_names() -> list[str]:
    """RE2 can't list its classes, but their names are among the C strings of its library."""
    library = Path(str(sys.modules["re2._re2"].__file__)).read_bytes()
    names = {name.decode() for name in re.findall(rb"(?=([A-Z][A-Za-z_]{0,30})\0)", library)}
    return sorted(names - {"Any"})  # RE2's parser has that one built in.


def case_fold_rows() -> Iterator[tuple[int, int, int]]:
    """Ranges of characters, each with the step to the next one that (?i) takes for the same."""
    changed = probing.changes(str.upper) | probing.changes(str.casefold)
    cased = "".join(sorted({*changed, *"".join(changed.values())}))
    steps = {}
    for character in cased:
        alike = re2.findall(f"(?i){character}", cased)
        if len(alike) == 1:
            continue
        here, following = ord(character), ord(alike[(alike.index(character) + 1) % len(alike)])
        # To RE2, 1 means pairs that start at an even code point, and -1 at an odd one.
        is_pair = abs(following - here) == 1
        steps[here] = (-1) ** min(here, following) if is_pair else following - here
    for step, members in itertools.groupby(range(0x110000), steps.get):
        run = list(members)
        if step:
            yield run[0], run[-1], step


def source() -> str:
    ranges: list[tuple[int, int]] = []
    groups = []
    for name in possible_names():
        if members := members_of(name):
            groups.append(f'{{"{name}", 1, nullptr, 0, kRanges + {len(ranges)}, {len(members)}}},')
            ranges += members
    return "\n".join(
        [
            banner(f"google-re2 {version('google-re2')}"),
            "#include <re2/unicode_casefold.h>\n#include <re2/unicode_groups.h>\n",
            "#include <iterator>\n\nnamespace re2 {\n",
            array("URange32", "kRanges", ranges),
            "constexpr UGroup unicode_groups[] = {",
            *groups,
            "};\nconstexpr int num_unicode_groups = std::size(unicode_groups);\n",
            array("CaseFold", "unicode_casefold", case_fold_rows()),
            "constexpr int num_unicode_casefold = std::size(unicode_casefold);\n",
            "}  // namespace re2\n",
        ]
    )
