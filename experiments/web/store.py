"""What the workbench remembers between visits, as a small JSON file for each thing."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import TypeAdapter

from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.web.workspace import STATE, Workspace

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Kept = TypeVar("Kept", bound="DataclassInstance")


def digest(value: object) -> str:
    """Return a short hash of plain data."""
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


class Store(Generic[Kept]):
    """Dataclasses of one kind, by a key. A field that is added later needs a default, so that older files open."""

    def __init__(self, workspace: Workspace, name: str, kind: type[Kept]) -> None:
        self._workspace, self._folder, self._adapter = workspace, f"{STATE}/{name}", TypeAdapter(kind)

    def get(self, key: str) -> Kept | None:
        """Return what is kept under a key, or None if nothing readable is."""
        return self._read(self._file(key))

    def put(self, key: str, value: Kept) -> None:
        """Keep a value, in place of the one before."""
        replace_file(self._file(key), json.dumps(asdict(value), default=str).encode())

    def remove(self, key: str) -> None:
        """Forget a key."""
        self._file(key).unlink(missing_ok=True)

    def values(self) -> Iterator[Kept]:
        """Yield all that is kept."""
        yield from filter(None, map(self._read, self._workspace.path(self._folder).glob("*.json")))

    def _file(self, key: str) -> Path:
        return self._workspace.path(f"{self._folder}/{digest(key)}.json")

    def _read(self, file: Path) -> Kept | None:
        with suppress(OSError, ValueError):
            return self._adapter.validate_python(json.loads(file.read_bytes()))
        return None
