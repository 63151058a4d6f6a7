"""The file into which a tuning command writes."""

from collections.abc import Sequence
from pathlib import Path

from boardlab.experiments.study.study_file import read_study
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import shown


def own_file(path: Path, names: Sequence[str]) -> TextFile:
    """Return the output file at this path, or raise `BadInput` if it holds keys other than `names`.

    The check keeps a mistyped path from overwriting a study.
    """
    if path.is_file() and not read_study(path).content.keys() <= {*names}:
        raise BadInput.at(shown(path), "holds something else, which would be lost.", "Name another file.")
    return TextFile("OUT", path, [".toml"])
