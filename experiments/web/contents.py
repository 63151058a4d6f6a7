"""What the served folder holds: games, agents, studies, tables and runs. It is found without running any code."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from boardlab.experiments.storage.manifest import MANIFEST, UNFINISHED
from boardlab.experiments.web.uploads import TABLES
from boardlab.experiments.web.workspace import Workspace
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes
from boardlab.sim.readers.pictures import ENDINGS

DEEPEST, MOST_FOLDERS = 3, 2_000
_MOST_BYTES = 2**20
_LEFT_OUT = ("__pycache__", "node_modules", "site-packages")
# Not by Python's parser: a file with a slip in it must still be offered, so that its error can be shown.
_CLASS = re.compile(r"^class (\w+)\(([^)]*)\)", re.MULTILINE)
_GAME_LINE = re.compile(r"^\W*game\W*=", re.MULTILINE)


class Contents:
    """One look at the folder. Hidden folders, environments and links that lead outside are passed over."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._files = workspace, list[Path]()
        self.runs: list[str] = []
        for folder, inner, names in islice(os.walk(workspace.root), MOST_FOLDERS):
            here = Path(folder)
            if here != workspace.root and {MANIFEST, UNFINISHED} & {*names}:
                self.runs.append(workspace.name_of(here))
                inner.clear()
                continue
            if "pyvenv.cfg" in names or len(here.relative_to(workspace.root).parts) >= DEEPEST:
                inner.clear()
            inner[:] = sorted(name for name in inner if not name.startswith(".") and name not in _LEFT_OUT)
            files = (here / name for name in sorted(names) if not name.startswith((".", "~$")))
            self._files += [file for file in files if file.is_file() and file.resolve().is_relative_to(workspace.root)]

    def _named(self, *endings: str) -> dict[str, Path]:
        return {self._workspace.name_of(file): file for file in self._files if file.suffix.lower() in endings}

    @cached_property
    def studies(self) -> list[str]:
        """The TOML files that name a game."""
        return [name for name, file in self._named(".toml").items() if _GAME_LINE.search(_text(file))]

    @cached_property
    def tables(self) -> list[str]:
        """The CSV files and workbooks."""
        return list(self._named(*TABLES))

    @cached_property
    def picture_folders(self) -> list[str]:
        """The folders that hold pictures."""
        return list(dict.fromkeys(name.rpartition("/")[0] for name in self._named(*ENDINGS) if "/" in name))

    @cached_property
    def card_files(self) -> list[str]:
        """What a setting may read its cards from."""
        return [*self.tables, *self.picture_folders]

    def classes(self, bases: Collection[str]) -> list[str]:
        """Return as `file.py:Name` the classes that derive from one of these, directly or through each other."""
        known = {*bases}
        while more := {name for _, name, parents in self._classes if parents & known} - known:
            known |= more
        return [f"{file}:{name}" for file, name, parents in self._classes if parents & known and name[0] != "_"]

    @cached_property
    def _classes(self) -> list[tuple[str, str, set[str]]]:
        return [
            (name, found[1], {*re.findall(r"\w+", found[2])})
            for name, file in self._named(".py").items()
            for found in _CLASS.finditer(_text(file))
        ]


def _text(file: Path) -> str:
    """Return enough of a file's text to recognise it. The NULs are those of UTF-16."""
    with suppress(BadInput):
        return read_bytes(file, _MOST_BYTES).decode("utf-8-sig", "replace").replace("\0", "")
    return ""
