"""Hashes of the source, folder by folder, so that a change to one game leaves the others' kernels and runs valid."""

import hashlib
import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("sim", "agents")
_IMPORT = re.compile(rb"(?:from|import) boardlab\.((?:sim|agents)\.\w+)")


def source_hash(modules: Iterable[str], without: Collection[str] = ()) -> str:
    """Return a hash of the folders that hold these modules, of all that those import, and of the loose modules.

    A folder is one directly below `sim` or `agents`, and is named as in "sim.turn". Those in `without` are left out.
    """
    folders = [*_PACKAGES, *(".".join(module.split(".")[1:3]) for module in modules if module.startswith("boardlab."))]
    digests: dict[str, bytes] = {}
    for folder in folders:
        if folder not in digests and folder not in without and folder.startswith(_PACKAGES):
            digests[folder], imported = _read(folder)
            folders += imported
    return hashlib.sha256(b"".join(digests[folder] for folder in sorted(digests))).hexdigest()[:16]


@cache
def _read(folder: str) -> tuple[bytes, list[str]]:
    """Return the folder's digest and the folders that it imports. What is no folder has neither."""
    path = _ROOT.joinpath(*folder.split("."))
    files = path.glob("*") if folder in _PACKAGES else path.rglob("*")
    digest, imported = b"", set[bytes]()
    for file in sorted((file for file in files if file.suffix in (".py", ".csv", ".toml")), key=Path.as_posix):
        content = file.read_bytes().replace(b"\r\n", b"\n")
        digest = hashlib.sha256(digest + content).digest()
        if file != _ROOT / "sim/__init__.py":  # which only hands names on
            imported.update(_IMPORT.findall(content))
    return digest, [name.decode() for name in imported]
