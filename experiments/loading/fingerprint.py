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
from boardlab.sim.source_hash import source_hash
from boardlab.sim.turn import openspiel
from boardlab.sim.turn.turn_based import TurnBased


class Fingerprints:
    """A maker of the keys under which a checkpoint files games. `common` is what all of them rest on.

    A dataclass counts with its name and the fields that it is compared by, unless its `essence` says otherwise.
    So renaming `Match`, `Player`, `Installed`, `InFile` or a game's set-up changes the keys of stored runs.
    """

    def __init__(self, *common: object) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # holding an object keeps its id its own
        self._common = self._text(common)

    def __call__(self, value: object) -> str:
        return _digest((self._common + self._text(value)).encode())

    def key(self, match: object, seed: int) -> str:
        """Return the key of a match's games under one seed."""
        return f"{self(match)}-{seed}"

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


def engine_hash(game: type) -> str:
    """Return the hash of the built-in code that can change this game's course: its rules and its agents.

    For one of OpenSpiel's games, that library's version counts too.
    """
    rules = [base.__module__ for base in game.__mro__]
    agents = [module.replace("boardlab.sim.", "boardlab.agents.") for module in rules]
    own = source_hash([*rules, *agents, *(["boardlab.agents.learned"] if issubclass(game, TurnBased) else [])])
    if openspiel.__name__ in rules:
        return _digest((own + package_digest("pyspiel")).encode())[: len(own)]
    return own


@cache
def package_digest(name: str) -> str:
    """Return the digest of the source of an importable package or module."""
    module = import_module(name)
    if name == "pyspiel":  # a compiled file, which differs between platforms
        return str(module.__version__)
    folders = [Path(folder) for folder in getattr(module, "__path__", ()) if Path(folder).is_dir()]
    endings = (".py", ".csv", ".toml") if name.startswith("boardlab.") else (".py",)
    files = [
        file for folder in folders for file in sorted(folder.rglob("*"), key=Path.as_posix) if file.suffix in endings
    ]
    files = files or [Path(file) for file in [module.__file__] if file and Path(file).is_file()]
    return _digest(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files))


def version_stamp() -> str:
    """Return the text that names this build. A worker must have the same one as its caller."""
    build = _digest("".join(package_digest(f"boardlab.{name}") for name in ("sim", "agents", "experiments")).encode())
    return f"boardlab {boardlab.__version__} (build {build[:8]}) on Python {sys.version_info[0]}.{sys.version_info[1]}"


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()
