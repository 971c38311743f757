"""The processor time that one call may spend on matching."""

import time

_BASE_SECONDS = 1.0
_SECONDS_PER_STRING = 1e-3
_SECONDS_PER_CHARACTER = 4e-6
# Python's own cost of starting a search and using its result is not the pattern's fault.
_SECONDS_PER_SEARCH = 100e-6

EXCEEDED = (
    "the pattern reached the work limit on this text; remove nested repeats such as (a+)+, and "
    "alternatives that match the same text"
)


class WorkLimit:
    def __init__(self) -> None:
        self._deadline = time.thread_time() + _BASE_SECONDS

    def start_string(self, size: int) -> None:
        """Easy strings restore the base allowance, but save up no more than that."""
        restored = min(self._deadline + _SECONDS_PER_STRING, time.thread_time() + _BASE_SECONDS)
        self._deadline = restored + _SECONDS_PER_CHARACTER * size

    def start_search(self) -> float:
        """The seconds that are left, or an error."""
        self._deadline += _SECONDS_PER_SEARCH
        left = self._deadline - time.thread_time()
        if left <= 0:
            raise ValueError(EXCEEDED)
        return left
