"""A task on its way to a worker process. Decks and files are named by their hash, and sent only when asked for."""

import hashlib
import io
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import numpy as np

from boardlab.experiments.loading.fingerprint import version_stamp
from boardlab.experiments.workers.orders import Task

DEFAULT_TIMEOUT = 300.0
_HEAVY = 4_096  # bytes


@dataclass(frozen=True)
class Surroundings:
    """What a worker must take over from its caller before it loads the user's code."""

    run: str  # a worker that meets a new one forgets the user's modules
    folder: str  # the working one
    packages: Mapping[str, str]  # those of installed games and agents, each with the digest of its source
    # On one machine:
    path: list[str] = field(default_factory=list)
    environment: Mapping[str, str] = field(default_factory=dict)
    # On a cluster:
    files: Mapping[str, bytes] | None = None


@dataclass(frozen=True)
class Missing:
    """The answer of a worker that lacks these parts."""

    keys: list[str]


@dataclass(frozen=True)
class Refusal:
    """The answer of a worker with other code."""

    has: str
    wanted: str


def loading_patience(task: Task) -> float:
    """Return the seconds that a worker gets to start and import, for which a short timeout does not hold."""
    return max(task.timeout, DEFAULT_TIMEOUT) if task.timeout else float("inf")


class Packer:
    """Pickles the tasks of one run."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._keys: dict[int, str] = {}
        self._parts: dict[str, object] = {}
        self._held: list[object] = []  # so that their ids stay their own
        self._stamp, self._surroundings = version_stamp(), self._pickled(surroundings)

    def pack(self, task: Task, parts: Iterable[str] = ()) -> bytes:
        """Return the task as bytes, with the heavy `parts` that a worker has asked for."""
        (surroundings, for_them), (body, for_it) = self._surroundings, self._pickled(task)
        sent = {key: pickle.dumps(self._parts[key]) for key in parts}
        # Plain values outside, so that any version can read the stamp.
        return pickle.dumps((self._stamp, surroundings, body, for_them | for_it, sent))

    def _pickled(self, value: object) -> tuple[bytes, set[str]]:
        file, needed = io.BytesIO(), set[str]()

        def key_of(part: Any) -> str | None:
            kind = type(part)
            if not ((kind is bytes and len(part) >= _HEAVY) or (kind is np.ndarray and _is_heavy(part))):
                return None
            if id(part) not in self._keys:
                self._held.append(part)
                key = hashlib.sha256(pickle.dumps(part)).hexdigest()
                self._parts[key] = part
                self._keys[id(part)] = key
            needed.add(self._keys[id(part)])
            return self._keys[id(part)]

        type("Pickler", (cloudpickle.Pickler,), {"persistent_id": staticmethod(key_of)})(file).dump(value)
        return file.getvalue(), needed


def _is_heavy(array: np.ndarray) -> bool:
    return array.nbytes >= _HEAVY and not array.dtype.hasobject


def unpack(body: bytes, parts: Mapping[str, object]) -> Any:
    """Unpickle what a `Packer` made, with its heavy parts put back."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> object:
            return parts[key]

    return Unpickler(io.BytesIO(body)).load()
