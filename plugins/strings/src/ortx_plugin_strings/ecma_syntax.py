"""Translates an ECMAScript pattern, as C++ reads it, into the regex package's syntax."""

import re

# The regex package takes İ and ı for other cases of i and I, which Unicode's case folding does
# not. So in pattern and text alike two surrogates, which no text holds, stand in for them.
TURKISH_STAND_INS = {0x130: 0xD800, 0x131: 0xD801}

_MAX_DEPTH = 100
_MAX_COUNT = 65535
# The regex package writes counted repeats out when it compiles.
_MAX_ITEMS = 1 << 18

_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\0-\x1f\x7f",
    "d": "0-9",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "s": r" \t-\r",
    "space": r" \t-\r",
    "upper": "A-Z",
    "w": "0-9A-Z_a-z",
    "xdigit": "0-9A-Fa-f",
}
_WORD = "(?-i:[0-9A-Z_a-z])"
_ASSERTIONS = {
    "^": r"\A",
    "$": r"\Z",
    r"\b": f"(?(?<={_WORD})(?!{_WORD})|(?={_WORD}))",
    r"\B": f"(?(?<={_WORD})(?={_WORD})|(?!{_WORD}))",
}
_CONTROLS = {"b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "0": 0}


def _range(first: int, last: int) -> str:
    pieces = [(first, min(last, 0x12F)), (max(first, 0x132), min(last, 0xD7FF))]
    pieces += [(max(first, 0xE000), last)]
    pieces += [(other, other) for real, other in TURKISH_STAND_INS.items() if first <= real <= last]
    return "".join(rf"\U{low:08x}-\U{high:08x}" for low, high in pieces if low <= high)


class _Translator:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.position = 0
        self.opened_groups = 0
        self.closed_groups: set[int] = set()
        self.items = 0

    def take(self, expected: str) -> re.Match[str] | None:
        found = re.compile(expected, re.DOTALL).match(self.pattern, self.position)
        if found:
            self.position = found.end()
        return found

    def need(self, expected: str, problem: str) -> str:
        if not (found := self.take(expected)):
            raise ValueError(problem)
        return found[0]

    def alternatives(self, depth: int) -> str:
        terms = []
        while not self.take(r"(?=\))|\Z"):
            terms.append("|" if self.take(r"\|") else self.term(depth))
        return "".join(terms)

    def term(self, depth: int) -> str:
        if depth > _MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        if found := self.take(r"[$^]|\\[bB]"):
            return _ASSERTIONS[found[0]]
        if found := self.take(r"\(\?[=!]"):
            return found[0] + self.rest_of_group(depth)
        items_before = self.items
        term = self.atom(depth)
        self.items += 1
        while found := self.take(r"(?:[*+?]|\{([0-9]{1,9})(?:,([0-9]{0,9}))?\})\??"):
            least, most = int(found[1] or 1), int(found[2] or found[1] or 1)
            if not least <= most <= _MAX_COUNT:
                raise ValueError("a count in {} is out of order or too large")
            self.items += (self.items - items_before) * max(0, least - 1)
            depth += 1
            if self.items > _MAX_ITEMS or depth > _MAX_DEPTH + 1:
                raise ValueError("it is too large")
            term = f"(?:{term}){found[0]}"
        return term

    def rest_of_group(self, depth: int) -> str:
        return self.alternatives(depth + 1) + self.need(r"\)", "a ( is not closed")

    def atom(self, depth: int) -> str:
        if self.take(r"\(\?"):
            self.need(":", "only (?:, (?= and (?! are known; there is no lookbehind")
            return "(?:" + self.rest_of_group(depth)
        if self.take(r"\("):
            self.opened_groups = number = self.opened_groups + 1
            group = "(" + self.rest_of_group(depth)
            self.closed_groups.add(number)
            return group
        if found := self.take(r"\\([1-9][0-9]{0,8})"):
            if int(found[1]) not in self.closed_groups:
                raise ValueError("a backreference comes before the end of its group")
            return rf"\g<{found[1]}>"
        if self.take(r"[*+?{]"):
            raise ValueError("a repeat is malformed or has nothing to repeat")
        if self.take(r"\."):
            return r"[^\n\r]"
        if self.take(r"\["):
            return self.rest_of_class()
        return self.class_escape() or "[" + _range(point := self.character(), point) + "]"

    def class_escape(self) -> str | None:
        if not (found := self.take(r"\\([dDsSwW])")):
            return None
        members = f"(?-i:[{_NAMED_CLASSES[found[1].lower()]}])"
        # Under IGNORECASE the package's search would skip ſ for [^a-z], even inside (?-i:).
        return members if found[1].islower() else f"(?:(?!{members})(?s:.))"

    def named_class(self) -> str | None:
        if not self.take(r"\[:"):
            return self.class_escape()
        name = self.need("[A-Za-z]*:]", "a class name is unknown")[:-2].lower()
        if name not in _NAMED_CLASSES:
            raise ValueError("a class name is unknown")
        if name in ("lower", "upper"):
            return f"(?=(?-i:[A-Za-z]))[{_NAMED_CLASSES[name]}]"
        return f"(?-i:[{_NAMED_CLASSES[name]}])"

    def rest_of_class(self) -> str:
        negated = self.take(r"\^")
        ranges, choices = "", []
        while not self.take("]"):
            if named := self.named_class():
                self.need("(?!-[^]])", "a range starts or ends with a class")
                choices.append(named)
                continue
            first = last = self.class_character()
            if self.take("-(?!])"):
                if self.named_class():
                    raise ValueError("a range starts or ends with a class")
                if (last := self.class_character()) < first:
                    raise ValueError("a range is out of order")
            ranges += _range(first, last)
        if ranges and not choices:
            return f"[{'^' if negated else ''}{ranges}]"
        choices += [f"[{ranges}]"] if ranges else []
        return f"(?:(?{'!' if negated else '='}{'|'.join(choices) or '(?!)'})(?s:.))"

    def class_character(self) -> int:
        if found := self.take(r"\[([.=])(.)\1]"):
            return ord(found[2])
        self.need(r"(?!\[[.=]|\\[1-9B])", "a class holds something that is not a character")
        self.need(r"(?!\Z)", "a [ is not closed")
        return self.character()

    def character(self) -> int:
        if not self.take(r"\\"):
            return ord(self.need(".", "it ends early"))
        letter = self.need(".", "it ends with a backslash")
        if letter == "c":
            return ord(self.need("[A-Za-z]", r"\c needs a letter")) % 32
        if letter == "x":
            return int(self.need("[0-9A-Fa-f]{2}", "an escape lacks hexadecimal digits"), 16)
        if letter != "u":
            return _CONTROLS.get(letter, ord(letter))
        if pair := self.take(r"([Dd][89ABab][0-9A-Fa-f]{2})\\u([Dd][C-Fc-f][0-9A-Fa-f]{2})"):
            return ord(bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be"))
        point = int(self.need("[0-9A-Fa-f]{4}", "an escape lacks hexadecimal digits"), 16)
        if 0xD800 <= point <= 0xDFFF:
            raise ValueError("a surrogate has no partner")
        return point


def translate(pattern: str) -> str:
    translator = _Translator(pattern)
    translated = translator.alternatives(depth=0)
    translator.need(r"\Z", "a ) has no partner")
    return translated
