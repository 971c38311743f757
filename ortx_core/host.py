"""The compiled host, reached through the bridge."""

import os
from collections.abc import Sequence

from .schema import Operator
from .system import library_file_name

try:
    import ortx_core._bridge as bridge
except ModuleNotFoundError as error:
    raise ImportError(
        f"ortx_core was imported from the source folder {os.path.dirname(__file__)}, and no "
        "compiled copy is installed for this Python. Run `pip install .` in the clone."
    ) from error

__all__ = ["HOST_PATH", "STUB_PATH", "bridge", "publish"]

HOST_PATH = os.path.join(os.path.dirname(os.path.abspath(bridge.__file__)), bridge.HOST_FILE_NAME)
STUB_PATH = os.path.join(os.path.dirname(HOST_PATH), library_file_name("ortx"))

# The host never frees operators, so each set is given to it once. Holding the operators keeps
# their ids from being used again.
_published: dict[str, dict[tuple[int, ...], Sequence[Operator]]] = {}


def publish(label: str, operators: Sequence[Operator]) -> str:
    """Hand Python operators to the host, and return the key for a manifest to name them by."""
    sets = _published.setdefault(label, {})
    identity = tuple(map(id, operators))
    sets.setdefault(identity, operators)
    key = f"{label}#{list(sets).index(identity)}"
    bridge.publish_operators(key, operators)
    return key
