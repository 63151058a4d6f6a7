"""Files from the browser: only tables and pictures, of a limited size, and never in place of another file."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.web.workspace import Workspace, file_stem
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.pictures import ENDINGS
from boardlab.sim.readers.tables import MAX_BYTES

UPLOADS = "uploads"
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
MOST_FILE_BYTES, MOST_BYTES, MOST_FILES = MAX_BYTES, 256 * 2**20, 1_000
LIMITS = f"A file may have {MOST_FILE_BYTES // 2**20} MB, and {MOST_FILES:,} files together {MOST_BYTES // 2**20} MB."


def check_upload(name: str, size: int) -> None:
    """Raise BadInput unless a file of this name and size may be kept."""
    if PurePosixPath(name).suffix.lower() not in (*TABLES, *ENDINGS):
        fix = (
            "Save a table as CSV or xlsx, and a picture as PNG or JPEG. Copy code and studies into the folder yourself."
        )
        raise BadInput.at(name[:80], "is neither a table nor a picture.", fix)
    if size > MOST_FILE_BYTES:
        raise BadInput.at(name[:80], "is too large.", LIMITS)


def keep_uploads(workspace: Workspace, files: Sequence[tuple[str, bytes]]) -> str:
    """Write one table, or a deck's pictures into a folder of their own, and return the name of that."""
    for name, content in files:
        check_upload(name, len(content))
    names = [PurePosixPath(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).lstrip(".")) for name, _ in files]
    tables = [name for name in names if name.suffix.lower() in TABLES]
    if len(tables) > 1 or len({*names}) < len(names):
        raise BadInput(
            "These are several tables, or two files of one name.", "Upload one table, or one deck's pictures."
        )
    if tables and len(files) == 1:
        pattern = f"{UPLOADS}/{{}}{tables[0].suffix.lower()}"
        kept = pattern.format(workspace.free_name(file_stem(tables[0].stem) or "table", pattern))
        replace_file(workspace.path(kept), files[0][1])
        return kept
    kept = f"{UPLOADS}/{workspace.free_name('pictures', UPLOADS + '/{}')}"
    for own, (_, content) in zip(names, files, strict=True):
        # A deck's folder has its table under this name.
        target = {".xlsx": "cards.xlsx", ".xlsm": "cards.xlsx"}.get(own.suffix.lower(), "cards.csv")
        replace_file(workspace.path(f"{kept}/{target if own in tables else own}"), content)
    return kept
