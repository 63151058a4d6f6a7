"""Reading a user's text file, however their editor or spreadsheet saved it."""

import codecs
from pathlib import Path

from boardlab.sim.errors import BadInput, suggest


def shown(path: Path) -> str:
    """A path as a message names it: from the working folder, if it lies below that."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        beside = (other.name for other in path.parent.glob(f"*{path.suffix}"))
        fix = suggest(path.name, beside, otherwise="Check the path.")
        raise BadInput(f"{shown(path)}: there is no such file. {fix}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInput(f"{shown(path)}: cannot be read ({cause.lower()}). Name a readable file.") from None
    if len(content) > limit:
        raise BadInput(f"{shown(path)}: is larger than the limit of {limit // 2**20} MB. Use a smaller file.")
    return content


def read_text(path: Path, limit: int) -> str:
    """The text, with plain line feeds, from UTF-8, UTF-16 or Windows-1252."""
    content = read_bytes(path, limit)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput(f"{shown(path)}: is not a text file. Save it as plain text in UTF-8.")
