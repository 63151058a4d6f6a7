"""What a user's code reads for itself: data files, the folders that it lists, and modules that it finds on `sys.path`.

An audit hook sees whatever goes through Python. It cannot be removed, so it is added only once a user's file is loaded.
Native code reads unseen, which is why `running.saved_games` also plays saved games again.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from boardlab.experiments.loading.user_modules import IMPORTER, Program
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import cache_home, digest_of, files_in, shown

_EVENTS = frozenset(["open", "os.listdir", "os.scandir", "sqlite3.connect"])
_NAMES = "names:"  # begins the digest of a folder that was only listed


@dataclass
class Reads:
    """The user's files that some code has read, each with its digest at the first look, and those that it wrote."""

    files: dict[Path, str] = field(default_factory=dict)
    written: set[Path] = field(default_factory=set)

    def drop_written(self) -> None:
        """Forget the code's own logs and caches, and the names in the folders that hold them."""
        for path in self.written:
            self.files.pop(path, None)
            self.files.pop(path.parent, None)


@dataclass
class _Watch:
    """One thread's watch over the code in some folders."""

    homes: list[Path]
    reads: Reads
    seen: set[tuple[str, object]] = field(default_factory=set)
    updated: set[Path] = field(default_factory=set)  # read, and open to writing too


_watches: dict[int, _Watch] = {}  # by thread
# A module reads once in a process, and a loader may be cached, so what was seen is kept until they are forgotten.
_reads: dict[Program, Reads] = {}
_modules: set[Path] = set()


def read_by(program: Program) -> Reads:
    """Return what the program has read in this process, since it was last loaded."""
    return _reads.setdefault(program, Reads())


def forget_users_modules() -> None:
    """Drop the user's modules, so that their next use runs them anew, on the files as they are then."""
    with IMPORTER.lock:
        IMPORTER.forget()
        for name, module in list(sys.modules.items()) if _modules else ():
            if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str) and Path(file) in _modules:
                del sys.modules[name]
        _modules.clear()
        _reads.clear()


def is_listing(digest: str) -> bool:
    """Return whether a digest is of the names in a folder, and not of any content."""
    return str(digest).startswith(_NAMES)


def unchanged(path: Path, digest: str) -> bool:
    """Return whether a file or a listed folder still has this digest. One that cannot be read counts as changed."""
    try:
        return (_listing_digest(path) if is_listing(digest) else digest_of(path)) == digest
    except BadInput:
        return False


@contextmanager
def noting_reads(*programs: Program) -> Iterator[None]:
    """Add what this thread reads inside the `with` block to what the first of the programs has read."""
    thread = threading.get_ident()
    if not programs or IMPORTER.mirror or thread in _watches:  # a cluster's worker reads copies, which cannot change
        yield
        return
    _add_hook()
    folders = [Path(program.folder) for program in programs]
    watch = _watches[thread] = _Watch([*folders, Path.cwd().resolve()], read_by(programs[0]))
    try:
        yield
    finally:
        del _watches[thread]
        reads = watch.reads
        reads.written |= {path for path in watch.updated if not unchanged(path, reads.files.get(path, ""))}
        reads.drop_written()


@cache
def _add_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        # The watch is put aside meanwhile, since hashing opens files too.
        if event in _EVENTS and (watch := _watches.pop(thread := threading.get_ident(), None)):
            try:
                with suppress(BadInput, OSError, TypeError, ValueError):  # a descriptor, or a file that is not there
                    _note(watch, os.fsdecode(arguments[0] or "."), _flags(event, arguments))
            finally:
                _watches[thread] = watch

    sys.addaudithook(hook)


def _flags(event: str, arguments: tuple[Any, ...]) -> int | None:
    if event == "sqlite3.connect":
        return os.O_RDWR
    return int(arguments[2]) if event == "open" else None


def _note(watch: _Watch, name: str, flags: int | None) -> None:
    """Note one look at a path: an opening with these flags, or a listing if there are none."""
    if flags is None and _is_importing(sys._getframe()):
        return
    if (name, flags) in watch.seen:
        return
    watch.seen.add((name, flags))
    if ".pyc." in name:  # Python is writing its cache
        return
    as_named = Path(source_from_cache(name) if name.endswith(".pyc") else name).absolute()
    path, files = as_named.resolve(), watch.reads.files
    if _is_a_librarys(path):
        return
    if flags is None:
        # Runs, reports and notes come and go beside the code, so the names there say nothing.
        if path not in watch.homes and _is_near(path, watch.homes) and path not in files:
            files[path] = _listing_digest(path)
    elif path.suffix == ".py" and _is_importing(sys._getframe()):
        _modules.add(as_named)
        files.setdefault(path, digest_of(path))
    elif not _is_near(path, watch.homes):
        return
    elif flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        # What was read first stays data for as long as it is saved back the same.
        (watch.updated if path in files else watch.reads.written).add(path)
    elif path.is_file() and path not in watch.reads.written:
        if flags & os.O_RDWR:
            watch.updated.add(path)
        if path not in files:
            files[path] = digest_of(path)


def _is_importing(frame: FrameType | None) -> bool:
    """Return whether Python's import system, and not a module that it runs, is the one that looks."""
    while frame and not frame.f_globals.get("__name__", "").startswith("importlib"):
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return frame is not None and not frame.f_globals["__name__"].startswith("importlib.resources")


def _is_a_librarys(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & {*path.parts}) or any(map(path.is_relative_to, _libraries()))


def _libraries() -> list[Path]:
    own = Path(__file__).resolve().parents[2]
    return [
        Path(os.__file__).resolve().parent,
        cache_home().resolve(),
        own / "sim",
        own / "agents",
        own / "experiments",
    ]


def _is_near(path: Path, homes: list[Path]) -> bool:
    """Return whether a path lies below a home or the folder above the code, and in no hidden folder there."""
    places = [home for home in (*homes, homes[0].parent) if home.parent != home and path.is_relative_to(home)]
    return any(not any(part.startswith(".") for part in path.relative_to(home).parts) for home in places)


def _listing_digest(folder: Path) -> str:
    names = "\n".join(file.name for file in files_in(folder))
    return _NAMES + hashlib.sha256(names.encode(errors="replace")).hexdigest()


class FileWatch:
    """Ends a run when a file that the user's code reads has changed.

    Workers read these files for themselves, so games that come in after a change may rest on either content.
    """

    def __init__(self) -> None:
        #: With the digests that the run's games rest on.
        self.reads = Reads()
        self._loaded: set[Path] = set()
        self._states: dict[Path, tuple[int, int]] = {}

    def add_loaded(self, reads: Reads) -> None:
        """Take in what the code read as it was loaded. Play may not write to those files either."""
        self.add(reads)
        self._loaded |= reads.files.keys() - self.reads.written

    def add(self, reads: Reads) -> None:
        """Take in what some process has read. Raise RunFailed if it found other content than was known."""
        known = self.reads
        known.files, known.written = reads.files | known.files, known.written | (reads.written - self._loaded)
        known.drop_written()
        for path, digest in reads.files.items():
            if known.files.get(path, digest) != digest:
                raise _changed(path)

    def check(self) -> None:
        """Raise RunFailed if a file's content has changed. A file is hashed again only if its time or size has."""
        for path, digest in self.reads.files.items():
            state = (-1, -1)
            with suppress(OSError):
                state = (status := path.stat()).st_mtime_ns, status.st_size
            if self._states.get(path) != state and not unchanged(path, digest):
                raise _changed(path)
            self._states[path] = state


def _changed(path: Path) -> RunFailed:
    fix = "Restore it, and leave it alone until the run has ended."
    return RunFailed.at(shown(path), "has changed during the run, and your code reads it.", fix)
