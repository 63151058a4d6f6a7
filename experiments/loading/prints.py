"""Sending what users' code prints to standard error, since standard output holds only results."""

import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

_diverted: Counter[int] = Counter()  # by thread
_lock = threading.Lock()


class _SwitchedOutput:
    """A stand-in for standard output, which is standard error in a diverted thread and the original in any other."""

    def __init__(self, original: TextIO) -> None:
        self.original = original

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if threading.get_ident() in _diverted else self.original, name)


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Divert this thread's prints. Unlike with `redirect_stdout`, threads may enter and leave in any order."""
    thread = threading.get_ident()
    with _lock:
        _diverted[thread] += 1
        if not isinstance(sys.stdout, _SwitchedOutput):
            sys.stdout = _SwitchedOutput(sys.stdout)
    try:
        yield
    finally:
        with _lock:
            _diverted[thread] -= 1
            if not _diverted[thread]:
                del _diverted[thread]
            if not _diverted and isinstance(sys.stdout, _SwitchedOutput):
                sys.stdout = sys.stdout.original
