"""Commands to copy, quoted for the user's shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable


def shell_line(words: Iterable[str]) -> str:
    """Return the words as one line. On Windows it suits cmd and PowerShell, unless Git Bash or the like is in use."""
    if sys.platform != "win32" or os.environ.get("MSYSTEM"):
        return shlex.join(words)
    return " ".join(map(_for_windows, words))


def _for_windows(word: str) -> str:
    if re.fullmatch(r"[\w.:/\\=+-]+", word):  # PowerShell makes a list of a word with a comma
        return word
    # Backslashes count double only before a quote.
    return '"' + re.sub(r"(\\+)(?=\"|$)", r"\1\1", word).replace('"', '""') + '"'
