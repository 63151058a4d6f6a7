"""The readers' warnings: giving our own once, and silencing those of libraries."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from boardlab.sim.errors import StudyWarning

_LOCK = threading.RLock()  # all threads share the warning filters
_MOST_LISTED = 200
_given: set[str] = set()
_given_under: object = None


@contextmanager
def silenced() -> Iterator[None]:
    """Ignore a library's warnings, in one thread at a time, so that the filters are always put back."""
    with _LOCK, warnings.catch_warnings(action="ignore"):
        yield


def note(place: str, remark: str) -> None:
    """Give a `StudyWarning` about a file, once, however often a command reads that file.

    Each command, like any `catch_warnings` block, has its own list of filters, and so hears the note anew.
    """
    global _given_under
    message = f"{place}: {remark}"
    with _LOCK:
        if _given_under is not warnings.filters:
            _given_under = warnings.filters
            _given.clear()
        if message not in _given:
            warnings.warn(message, StudyWarning, stacklevel=2)
            _given.add(message)


def listed(names: Sequence[str]) -> str:
    """Return the names with commas between them. Of a list that nobody would read, the rest is counted."""
    text = ", ".join(name[:60] for name in names[:_MOST_LISTED])
    return f"{text} and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else text
