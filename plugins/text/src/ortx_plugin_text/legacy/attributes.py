"""Reads the files that these operators carry in their attributes."""

from typing import Any

ID_LIMIT = 1 << 24


def content_of(name: str, attribute: bytes) -> str:
    try:
        return attribute.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{name} is not valid UTF-8; save it as UTF-8") from None


def checked(name: str, attribute: str) -> str:
    """Returns the attribute if it was UTF-8."""
    content_of(name, attribute.encode("utf-8", "surrogateescape"))
    return attribute


def lines_of(name: str, attribute: bytes) -> list[str]:
    """A token may end in a carriage return, so CRLF ends a line only if it ends every line."""
    content = content_of(name, attribute)
    ending = "\r\n" if content.count("\r\n") == content.count("\n") else "\n"
    return content.removesuffix(ending).split(ending) if content else []


def filled_lines_of(name: str, attribute: bytes) -> list[str]:
    """The lines that aren't blank, for a format in which none ends in a carriage return."""
    lines = (line.rstrip("\r") for line in content_of(name, attribute).split("\n"))
    return [line for line in lines if line]


def parse_number(name: str, digits: str, limit: int = ID_LIMIT) -> int:
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits) < limit):
        raise ValueError(f"{name} has '{digits}' where a number below {limit} belongs")
    return int(digits)


def json_object(name: str, attribute: bytes) -> dict[str, Any]:
    import json

    try:
        value = json.loads(content_of(name, attribute))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{name} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a JSON object")
    return value


def json_vocabulary(attribute: bytes) -> dict[str, int]:
    vocabulary = json_object("vocab", attribute)
    for token, number in vocabulary.items():
        if type(number) is not int or number < 0:
            raise ValueError(f"in vocab, {token} must be a whole number, 0 or more")
        if number >= ID_LIMIT:
            raise ValueError(f"ids must be below {ID_LIMIT}, but one is {number}")
    return vocabulary


def bert_tokens(vocab_file: bytes, special_tokens: list[str]) -> list[str]:
    tokens = filled_lines_of("vocab_file", vocab_file)
    for token in special_tokens:
        if token not in tokens:
            raise ValueError(
                f"vocab_file lacks the special token '{token}'; it must hold the vocabulary "
                "itself, one token a line, and not a file's name"
            )
    return tokens
