"""The files that a user's code reads while it is imported or constructed: weights, card lists, tables.

They are seen by standing in for `open` during those moments. An audit hook would see more, but it cannot be removed,
and it would slow every later `id` and `deepcopy` of the process.
"""

import builtins
import io
import os
import site
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from boardlab.experiments.loading.user_modules import IMPORTER, Program
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import cache_home, digest_of, shown

# A module reads once in a process, and a loader may be cached, so what was seen is kept beside the modules.
_READ: dict[Program, dict[Path, str]] = {}
_ONE_AT_A_TIME = threading.RLock()


def read_by(program: Program) -> dict[Path, str]:
    """Return the data files that the program has been seen to read, each with its SHA-256."""
    return _READ.get(program, {})


def reload_if_changed(program: Program) -> None:
    """Forget all users' modules if a file that this program read has changed, so that they are imported anew."""
    if not all(unchanged(path, digest) for path, digest in read_by(program).items()):
        _READ.clear()
        IMPORTER.forget()


def unchanged(path: Path, digest: str) -> bool:
    """Return whether the file can still be read and has this digest."""
    try:
        return digest_of(path) == digest
    except BadInput:
        return False


class Vigil:
    """A watch on the data files that a user's code reads, which must not change during a run.

    Workers read these files for themselves, so games that come in after a change may rest on either content.
    """

    def __init__(self, files: Mapping[Path, str]) -> None:
        self._files = files
        self._seen: dict[Path, tuple[int, int]] = {}

    def check(self) -> None:
        """Raise RunFailed if a file has changed. It is hashed again only if its time or its size differs."""
        for path, digest in self._files.items():
            state = (-1, -1)
            with suppress(OSError):
                state = (status := path.stat()).st_mtime_ns, status.st_size
            if self._seen.get(path) != state and not unchanged(path, digest):
                fix = "Restore it, and leave it alone until the run has ended."
                raise RunFailed.at(shown(path), "has changed during the run, and your code reads it.", fix)
            self._seen[path] = state


@contextmanager
def noting_reads(program: Program) -> Iterator[None]:
    """Note as the program's data the user's files that are read, and not written, inside the `with` block."""
    read: set[str] = set()
    written: set[str] = set()
    # numpy's text readers hold on to the `open` that they found when numpy was imported.
    owners: list[Any] = [builtins, io, *filter(None, [sys.modules.get("numpy.lib._datasource")])]
    with _ONE_AT_A_TIME:
        stand_ins = [_Open(owner.open, read, written) for owner in owners]
        try:
            for owner, stand_in in zip(owners, stand_ins, strict=True):
                owner.open = stand_in
            yield
        finally:
            for owner, stand_in in zip(owners, stand_ins, strict=True):
                owner.open, stand_in.noting = stand_in.real, False
    for path in (Path(name).resolve() for name in sorted(read - written)):
        if path not in read_by(program) and _is_users(path, Path(program.folder)):
            _READ.setdefault(program, {})[path] = digest_of(path)


class _Open:
    """A stand-in for `open` that notes which files are read and which are written.

    It is an object, since a function would become a method where a library keeps it in a class.
    """

    def __init__(self, real: Callable[..., Any], read: set[str], written: set[str]) -> None:
        self.real, self.noting, self._read, self._written = real, True, read, written

    def __call__(self, file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        opened = self.real(file, mode, *more, **options)
        if self.noting:
            with suppress(TypeError):  # a descriptor
                (self._read if set(mode) <= set("rbt") else self._written).add(str(Path(os.fsdecode(file)).absolute()))
        return opened


def _is_users(path: Path, folder: Path) -> bool:
    """Return whether a file is the user's data, and not code or a library's own settings or cache."""
    places = [*map(Path, site.getsitepackages()), Path(os.__file__).parent, cache_home()]
    libraries = [place.resolve() for place in places]
    if path.suffix in (".py", ".pyc") or not path.is_file() or any(map(path.is_relative_to, libraries)):
        return False
    homes = [home for home in (folder, Path.cwd()) if home.parent != home and path.is_relative_to(home)]
    return any(not any(part.startswith(".") for part in path.relative_to(home).parts) for home in homes)
