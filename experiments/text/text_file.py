"""Writing users' files: checked before play so that a bad path costs no games, and replaced all at once."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import shown


def check_writable(option: str, path: Path, kind: str) -> None:
    """Raise BadInput unless the path can be written.

    `kind` is "file" or "folder". Parent folders may be missing, since they can be made later.
    """
    try:
        nearest = next(folder for folder in (path, *path.parents) if folder.exists())
        if kind == "file" and nearest == path:
            path.open("a").close()
        else:
            tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, ValueError) as error:
        cause = (
            "it is a file" if kind == "folder" and path.is_file() else str(getattr(error, "strerror", error)).lower()
        )
        raise BadInput.at(f"{option} {shown(path)}", f"cannot be written ({cause}).", f"Name another {kind}.") from None


def replace_file(path: Path, content: bytes) -> None:
    """Give a file this content all at once, or leave it as it was. Missing parent folders are made."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content)
            return
        target = path.resolve()  # a link stays a link
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
            with (aside := Path(folder, target.name)).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, aside)
            aside.replace(target)
    except OSError as error:
        cause = f"could not be written ({str(error.strerror or error).lower()}), and is left as it was."
        raise RunFailed.at(shown(path), cause, "Free some space, or close the program that has it open.") from None


class TextFile:
    """A text file that an option names, checked when it is named and written later."""

    def __init__(self, option: str, path: str | PathLike[str], endings: Sequence[str]) -> None:
        """Check the path. It must have one of the `endings`, or none, like the summary files of CI services."""
        self.path = Path(path).expanduser().absolute()
        if self.path.suffix.lower() not in ("", *endings):  # a slip must not cost a study or somebody's notes
            raise BadInput.at(
                f"{option} {shown(self.path)}", "is a file of another kind.", f"Name one that ends in {endings[0]}."
            )
        check_writable(option, self.path, "file")

    def write(self, text: str) -> None:
        """Replace the file's content with the text."""
        replace_file(self.path, text.replace("\n", os.linesep).encode())
