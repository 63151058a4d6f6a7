"""Users' files and folders: naming, hashing and reading them, however an editor or a spreadsheet saved them."""

import codecs
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from platformdirs import user_cache_path

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.readers.notes import note

_MARK = "\ufeff"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
_CODE_PAGES = {"cp1252": "Windows-1252 (Western European)", "cp1251": "Windows-1251 (Cyrillic)"}


def shown(path: Path) -> str:
    """Return a path as messages name it: relative to the working folder, if it lies below that."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def as_on_disk(path: Path) -> Path:
    """Return the path in the Unicode form that the disk has, since macOS stores an "ü" as two characters."""
    if str(path).isascii() or path == path.parent or os.path.lexists(path):
        return path
    folder, wanted = as_on_disk(path.parent), normalize("NFC", path.name)
    with suppress(OSError, ValueError):
        for entry in sorted(folder.iterdir()):
            if normalize("NFC", entry.name) == wanted:
                return entry
    return folder / path.name


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file's content, or raise `BadInput` if it cannot be read or has more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        beside = (other.name for other in path.parent.glob(f"*{path.suffix}"))
        fix = suggest(path.name, beside, otherwise="Check the path.")
        raise BadInput.at(shown(path), "there is no such file.", fix) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInput.at(shown(path), f"cannot be read ({cause.lower()}).", "Name a readable file.") from None
    if len(content) > limit:
        raise BadInput.at(shown(path), f"is larger than the limit of {limit // 2**20} MB.", "Use a smaller file.")
    return content


def files_in(folder: Path) -> list[Path]:
    """Return the files directly in a folder, sorted, without those that systems and office programs leave behind."""
    try:
        return sorted(file for file in folder.iterdir() if file.is_file() and not _is_litter(file.name))
    except OSError as error:
        raise BadInput.at(shown(folder), f"cannot be read ({str(error.strerror).lower()}).", "Allow that.") from None


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini")


def digest_of(path: Path) -> str:
    """Return the SHA-256 of a file, or of the names and contents of a folder's files."""
    if path.is_dir():
        return hashlib.sha256(
            "".join(f"{file.name} {digest_of(file)}\n" for file in files_in(path)).encode(errors="replace")
        ).hexdigest()
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BadInput.at(shown(path), f"cannot be read ({str(error.strerror).lower()}).", "Allow that.") from None


def cache_home() -> Path:
    """Return boardlab's cache folder: `BOARDLAB_CACHE` if that is set, and else the user's usual one."""
    return Path(os.environ.get("BOARDLAB_CACHE") or user_cache_path("boardlab"))


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file in UTF-8, UTF-16, Windows-1252 or Windows-1251, with plain line feeds.

    A file that is not Unicode gets a warning with the encoding that was assumed.
    """
    content = read_bytes(path, limit)
    try:
        text = content.decode(encoding := _encoding(content))
    except UnicodeError:
        raise BadInput.at(shown(path), "is not a text file.", "Save it as plain text in UTF-8.") from None
    if encoding in _CODE_PAGES:
        note(shown(path), f"is not Unicode, and is read as {_CODE_PAGES[encoding]}. Save it as UTF-8 to be sure.")
    return text.removeprefix(_MARK).replace("\r\n", "\n").replace("\r", "\n")


def encoded_like(text: str, original: bytes) -> bytes:
    """Encode the text with the encoding, byte-order mark and line ends of `original`, the file that it came from.

    A text that does not fit that encoding is written in UTF-8.
    """
    encoding = _encoding(original)
    if encoding == "utf-16":  # which would write this machine's byte order
        encoding = "utf-16-be" if original.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    before = original.decode(encoding)
    line_end = next((end for end in ("\r\n", "\n", "\r") if end in before), "\n")
    text = text.replace("\n", line_end)
    if before.startswith(_MARK):
        text = _MARK + text
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode()


def _encoding(content: bytes) -> str:
    """Return the codec for these bytes, or raise `UnicodeError` if they are no text."""
    import chardet  # slow to load

    # Among all encodings, it takes short German files for others.
    likely = [*_UNICODE, *_CODE_PAGES]
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=likely, compat_names=False)
    if found["encoding"] is None:
        raise UnicodeError
    return found["encoding"]
