"""The cache of compiled kernels: in the user's cache folder, under a hash of each kernel's sources.

numba's own `cache=True` looks only at the kernel's file, so it serves stale code after a callee elsewhere
changes, and it fails on a read-only install.
"""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import BaseFileLock, FileLock
from numba.core.caching import FunctionCache

from boardlab.sim.readers.files import cache_home
from boardlab.sim.source_hash import source_hash

# These hold no compiled code, and what they make reaches a kernel through its arguments.
_NEVER_COMPILED = ("sim.readers", "sim.turn", "agents.turn")


@cache
def cache_folder(module: str) -> Path | None:
    """Return the folder for a module's compiled kernels, or None where nothing can be written."""
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    folder = cache_home() / "kernels" / f"{source_hash([module], _NEVER_COMPILED)}-numba{numba.__version__}{checked}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class SharedCache(FunctionCache):  # type: ignore[misc]
    """A cache that many workers can fill at once, and whose failure costs only a compilation."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = before
        self.lock_file, self._function_name = folder / "lock", f"{function.__module__}.{function.__qualname__}"

    def has(self, signature: Any, context: Any) -> bool:
        """Return whether some process has saved code for a signature."""
        try:
            return self._index_key(signature, context.codegen()) in self._cache_file._load_index()
        except Exception:  # as in `load_overload`
            return False

    def lock_for(self, signature: Any) -> BaseFileLock:
        """Return the lock that a process holds while it compiles a signature."""
        digest = hashlib.sha256(f"{self._function_name}{signature}".encode()).hexdigest()
        return FileLock(self.lock_file.with_name(f"{digest[:24]}.lock"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for a signature, or None. A damaged cache is emptied."""
        try:
            # numba's own method first imports all that its compiler needs, which takes a quarter of a second.
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Save compiled code under the folder's lock, or do nothing if it cannot be written."""
        # Unlocked, two workers could file different signatures under one number.
        with suppress(OSError), FileLock(self.lock_file, timeout=30):
            super().save_overload(signature, compiled)
