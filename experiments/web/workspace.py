"""The served folder. Every path that comes from a page or a study goes through here, and must lie below it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from boardlab.sim.errors import BadInput

#: The workbench's own folder: drafts, games in progress, and the runs behind the chart.
STATE = ".workbench"
RUNS = "runs"
_MOST_NAME = 60


class Outside(BadInput):
    """The error for a path that leaves the served folder."""


class Workspace:
    """A folder of games, sheets and runs. Names are paths from it, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, name: str, place: str = "") -> Path:
        """Return a name's full path, or raise `Outside`. Links are followed first."""
        with suppress(OSError, ValueError, RuntimeError):
            if (path := (self.root / name.replace("\\", "/")).resolve()).is_relative_to(self.root):
                return path
        raise _outside(name, place)

    def name_of(self, path: Path) -> str:
        """Return the name of a path below the folder."""
        return path.relative_to(self.root).as_posix()

    def make_state_folder(self) -> Path:
        """Return the workbench's own folder, which git is told to leave alone."""
        (state := self.path(STATE)).mkdir(exist_ok=True)
        self.path(f"{STATE}/.gitignore").write_text("*\n")
        return state

    def check_study(self, study: Mapping[str, Any], start: Path | None = None) -> None:
        """Raise `Outside` if any text of a study would, as a path from `start`, leave the folder.

        Only a game knows which of its settings are files, and it may open any. So every text is checked.
        """
        for part, content in study.items():
            for table in content if part == "case" and isinstance(content, list) else [content]:
                values = table if isinstance(table, Mapping) else {part: table}
                for key, value in values.items():
                    self.check_texts(value, f"the study, {key}", start)

    def check_texts(self, value: Any, place: str, start: Path | None = None) -> None:
        """Raise `Outside` if any text within a value would, as a path from `start`, leave the folder."""
        for text in _texts(value):
            file = text.rpartition(":")[0] if ".py:" in text else text
            try:
                path = ((start or self.root) / Path(file.replace("\\", "/")).expanduser()).resolve()
            except (OSError, ValueError, RuntimeError):  # no path, so nothing can open it
                continue
            if not path.is_relative_to(self.root):
                raise _outside(text, place)

    def free_name(self, stem: str, *patterns: str) -> str:
        """Return the stem, with a number if need be, so that it makes no existing name in any of the patterns."""
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not any(self.path(one.format(name)).exists() for one in patterns))


def file_stem(text: str) -> str:
    """Return a person's words as the start of a file's name that every system and shell takes."""
    return re.sub(r"[^\w]+", "-", text)[:_MOST_NAME].strip("-")


def _outside(name: str, place: str) -> Outside:
    fix = "Move the file into that folder, or use the command line."
    return Outside.at(place, f'"{name[:80]}" lies outside the folder that the workbench serves.', fix)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item)
