"""Decides which of a model's inputs come from the rows, and under which names."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import OrtxError
from .ports import Array, Port


class Field(NamedTuple):
    """An input that each row has a value for."""

    port: Port
    chosen: tuple[str, ...]  # The columns or keys that the user named; several make a vector.

    @property
    def columns(self) -> tuple[str, ...]:
        return self.chosen or (self.port.name,)


def assign_fields(
    session: Any, columns: Sequence[str], settings: Sequence[str]
) -> tuple[list[Field], dict[str, Array]]:
    """The fields, and the inputs that are the same in every row, from --column and --set."""
    ports = {port.name: port for port in map(Port.of, session.get_inputs())}
    for port in ports.values():
        if port.dtype is None:
            raise OrtxError(f"The input '{port.name}' is no plain tensor; run the model in Python.")
    names = ", ".join(ports)

    constants = {}
    for setting in settings:
        name, has_value, value = setting.partition("=")
        if not has_value or name not in ports:
            raise OrtxError(f"--set {setting}: write INPUT=VALUE. The inputs are: {names}.")
        try:
            constants[name] = ports[name].tensor(value)
        except ValueError as error:
            raise OrtxError(f"--set {name}: {error}.") from None

    chosen: dict[str, list[str]] = {name: [] for name in ports if name not in constants}
    for choice in columns:
        name, has_input, column = choice.partition("=")
        if has_input and name in chosen:
            chosen[name].append(column)
        elif len(chosen) == 1:
            next(iter(chosen.values())).append(choice)
        else:
            raise OrtxError(f"--column {choice}: write INPUT=NAME. The inputs are: {names}.")
    return [Field(ports[name], tuple(picked)) for name, picked in chosen.items()], constants


def only_field(fields: Sequence[Field]) -> Field:
    """For rows that have one value, with no name."""
    if len(fields) > 1:
        names = ", ".join(field.port.name for field in fields)
        raise OrtxError(
            f"The model has several inputs ({names}). Give CSV or JSON Lines with those names "
            "(--format for standard input), or fix all but one with --set INPUT=VALUE."
        )
    if fields[0].chosen:
        raise OrtxError("--column needs CSV, or objects in JSON Lines; say which with --format.")
    return fields[0]


def find_column(name: str, names: Sequence[str]) -> int | None:
    """The place of a name, in any letter case and with any spaces around it."""
    exact = [index for index, other in enumerate(names) if other == name]
    folded = name.strip().casefold()
    found = exact or [i for i, other in enumerate(names) if other.strip().casefold() == folded]
    if len(found) > 1:
        raise OrtxError(f"Several columns are named '{name}'; rename all but one.")
    return found[0] if found else None
