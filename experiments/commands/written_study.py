"""A study file that a command writes. It never replaces a file that somebody has written themselves."""

from os import PathLike
from pathlib import Path

from boardlab.experiments.study.study_file import MAX_BYTES
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_text, shown


class WrittenStudy:
    """The file that `--write` names. Its first line says which command wrote it, and lets that one replace it."""

    def __init__(self, path: str | PathLike[str], command: str, what: str) -> None:
        self._file = file = TextFile("--write", path, [".toml"])
        self._heading = f"# {what}. `--write` may replace it while this line stands.\n"
        if file.path.exists() and not read_text(file.path, MAX_BYTES).startswith(self._heading):
            raise BadInput.at(
                f"--write {shown(file.path)}", f"exists already, and is not {command}'s.", "Name another file."
            )

    @property
    def folder(self) -> Path:
        """The folder from which the study's paths start."""
        return self._file.path.parent.resolve()

    def write(self, text: str) -> None:
        """Write the heading, and the study below it."""
        self._file.write(self._heading + text)
