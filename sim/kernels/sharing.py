"""Sharing out the compiling among processes that start at the same time.

Workers meet the same kernels in the same order, so each would compile them all. In place of that, the first claims a
kernel. The others meanwhile compile kernels that the game is expected to need, and then load it from the cache.
"""

import csv
import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock
from numba import types
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

COMPILING = "boardlab:compile"  # an event among numba's own: this process compiles, or waits for one that does
_PATIENCE, _TICK = 120, 0.05  # seconds; the other process may have been suspended

Signature = tuple[Any, ...]
_lists: list[Path] = []
_claims: list[BaseFileLock] = []


def expect_kernels(file: Path) -> None:
    """Name a file of the kernels that a game's first start needs, as `rows_of` gives them."""
    _lists.append(file)


def shared(kernel: Any) -> Callable[[Signature], Any]:
    """Return the `compile` of a kernel with a `SharedCache`, such that only one process compiles each signature."""
    alone = kernel.compile

    def compile(signature: Signature) -> Any:
        if signature in kernel.overloads or kernel._cache.has(signature, kernel.targetctx):
            return alone(signature)
        event.start_event(COMPILING)
        lock, since = kernel._cache.lock_for(signature), time.monotonic()
        while not _try(lock) and time.monotonic() - since < _PATIENCE:
            if _claims or not _compile_another():  # nobody should have to wait for a process that helps elsewhere
                with global_compiler_lock:  # so that the wait counts as compiling, and not as a slow move
                    time.sleep(_TICK)
        with _holding(lock):
            return alone(signature)

    return compile


def _try(lock: BaseFileLock) -> bool:
    """Take the lock if it is free. Return whether to go ahead, which is also so where files cannot be locked."""
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        return False
    except (OSError, NotImplementedError):
        pass
    return True


@contextmanager
def _holding(lock: BaseFileLock) -> Iterator[None]:
    collects = gc.isenabled()
    gc.disable()  # numba makes millions of objects, and collecting would take a sixth of its time
    _claims.append(lock)
    try:
        yield
    finally:
        _claims.remove(lock)
        lock.release()
        if collects:
            gc.enable()


def _compile_another() -> bool:
    """Compile an expected kernel that nobody has claimed, and return whether there was one."""
    for file in _lists:
        for module, name, arguments in csv.reader(file.read_text().splitlines()):
            kernel, signature = getattr(sys.modules.get(module), name, None), tuple(map(_kind, arguments.split()))
            if not kernel or signature in kernel.overloads or kernel._cache.has(signature, kernel.targetctx):
                continue
            if _try(lock := kernel._cache.lock_for(signature)):
                with _holding(lock):
                    type(kernel).compile(kernel, signature)
                return True
    return False


def _kind(word: str) -> Any:
    name, _, shape = word.partition(":")
    kind = getattr(types, name.replace("bool", "boolean"))
    return types.Array(kind, int(shape[0]), shape[1], readonly=shape.endswith("r")) if shape else kind


def _word(kind: Any) -> str:
    if not isinstance(kind, types.Array):
        return str(kind)
    return f"{kind.dtype}:{kind.ndim}{kind.layout}{'' if kind.mutable else 'r'}"


def rows_of(packages: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Return the kernels of some packages that this process has used, those with the most arguments first."""
    rows = []
    for module in [one for name, one in sys.modules.items() if name.startswith(packages)]:
        for name, kernel in vars(module).items():
            with suppress(AttributeError):
                if kernel._cache.lock_for and kernel.__module__ == module.__name__:
                    rows += [(module.__name__, name, " ".join(map(_word, one))) for one in kernel.signatures]
    return sorted(rows, key=lambda row: (-row[2].count(" "), row))
