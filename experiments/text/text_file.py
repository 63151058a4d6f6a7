"""A file that an option names, checked before play so that a bad path costs no games."""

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
        """Replace the file's content with the text, and make any missing parent folders."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(text, "utf-8")
        except OSError as error:
            raise RunFailed.at(shown(self.path), f"could not be written ({error}).", "Free some space.") from None
