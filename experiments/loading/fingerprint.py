"""Keys that stay the same from one process and machine to the next, for as long as the games do."""

import dataclasses
import hashlib
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

import boardlab
from boardlab.sim.kernels.jit import source_hash


class Fingerprints:
    """A dataclass counts with the fields that it is compared by, unless its `essence` says otherwise."""

    def __init__(self, *common: object) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # holding an object keeps its id its own
        self._common = self._text((boardlab.__version__, source_hash(), *common))

    def __call__(self, value: object) -> str:
        return _digest((self._common + self._text(value)).encode())

    def _text(self, value: Any) -> str:
        if type(value) in (str, int, float, bool, type(None)):
            return ascii(value)
        if type(value) in (list, tuple):
            return f"[{','.join(map(self._text, value))}]"
        if type(value) is dict:
            return f"{{{self._text(list(value.items()))}}}"
        if type(value) in (set, frozenset):
            return f"({','.join(sorted(map(self._text, value)))})"
        if id(value) not in self._known:
            self._known[id(value)] = value, f"<{_digest(self._content(value))}>"
        return self._known[id(value)][1]

    def _content(self, value: Any) -> bytes:
        if isinstance(value, bytes):
            return value
        if dataclasses.is_dataclass(value) and type(value).__module__.startswith("boardlab."):
            compared = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
            return self._text([type(value).__name__, getattr(value, "essence", compared)]).encode()
        try:
            return bytes(cloudpickle.dumps(value))
        except Exception:  # what cannot be told by its content is like nothing else
            return uuid4().bytes


@cache
def package_digest(name: str) -> str:
    """Of the source of an importable package or module."""
    module = import_module(name)
    folders = [Path(folder) for folder in getattr(module, "__path__", ()) if Path(folder).is_dir()]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"), key=Path.as_posix)]
    files = files or [Path(file) for file in [module.__file__] if file and Path(file).is_file()]
    return _digest(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files))


def version_stamp() -> str:
    """What a worker must share with its caller."""
    build = _digest((source_hash() + package_digest("boardlab.experiments")).encode())[:8]
    return f"boardlab {boardlab.__version__} (build {build}) on Python {sys.version_info[0]}.{sys.version_info[1]}"


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()
