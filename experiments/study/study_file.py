"""Reading a study's TOML, and finding the line on which a key stands."""

import re
import tomllib
from pathlib import Path
from typing import Any

from boardlab.experiments.text.given import DEEPEST, Given, check_not_grouped, check_usable
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_text, shown

MAX_BYTES = 2 * 2**20
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+["']?[\w-]++["']?[ \t]*+){{{DEEPEST}}}""")
_COUNT = re.compile(r"""^[ \t]*+["']?(games|seed)["']?[ \t]*+=[ \t]*+([\d.]++)(?![eE])""", re.MULTILINE)


class Document:
    """A study as it was written."""

    def __init__(
        self, content: dict[str, Any], source: str, folder: Path, text: str = "", file: Path | None = None
    ) -> None:
        self.content, self.source, self.folder, self.text, self.file = content, source, folder, text, file
        self._lines: dict[tuple[str, int, str], int] = {}
        section, inner, repeats = "", "", {"": 0}
        for number, line in enumerate(text.split("\n"), 1):
            if header := re.match(r"\s*+\[\[?\s*+([A-Za-z_][\w-]*+)\.?([\w.-]*+)\s*+\]", line):
                section, inner = header[1], f"{header[2]}." if header[2] else ""
                repeats[section] = repeats.get(section, -1) + (not header[2] or section not in repeats)
                self._lines.setdefault(("", 0, section), number)
                self._lines.setdefault((section, repeats[section], header[2]), number)
            elif key := re.match(r"([^=#\[]++)=", line):
                self._lines.setdefault((section, repeats[section], inner + re.sub("[\"']", "", key[1].strip())), number)
        for name, value in content.items():
            check_usable(self.given(value, "", str(name)))

    def given(self, value: Any, section: str, key: str, repeat: int = 0) -> Given:
        """Return a value with its place in the study: the source, the line if it is known, the table and the key.

        `repeat` counts, from 0, the tables of one name, such as `[[case]]`.
        """
        parts = key.split(".")
        # The key may stand whole, in a table of its own, or inside an inline table.
        names = [".".join(parts[:end]) for end in range(len(parts), -1, -1)]
        line = next((self._lines[at] for name in names if (at := (section, repeat, name)) in self._lines), None)
        table = f"[[{section}]] " if section in ("case", "band") else f"[{section}] " if section else ""
        return Given(value, f"{self.source}, {f'line {line}, ' if line else ''}{table}{key}".rstrip(), self.folder)


def read_study(path: Path, bundled_as: str = "") -> Document:
    """Read a study file. A bundled study goes by the name `bundled_as`, and counts as no file of the user's."""
    text = read_text(path, MAX_BYTES)
    if deep := _DEEP_KEY.search(text):  # the parser would take quadratic time over it
        place = f"{shown(path)}, line {text.count(chr(10), 0, deep.start()) + 1}"
        raise BadInput.at(place, f"has a key of more than {DEEPEST} parts.", "Use a key such as role.setting.")
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _broken(shown(path), text, str(error)) from None
    document = Document(content, bundled_as or shown(path), path.parent, text, None if bundled_as else path)
    for key, number in _COUNT.findall(text):
        if isinstance(content.get(key), float):
            check_not_grouped(document.given(number, "", key))
    return document


def _broken(source: str, text: str, error: str) -> BadInput:
    lines = text.rstrip().split("\n")
    cause = re.sub(r" \(at .*\)$", "", error)
    at = re.search(r"\(at line (\d+)", error)
    number = min(int(at[1]), len(lines)) if at else len(lines)
    line = lines[number - 1].strip()
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line):
        fix = 'Replace the curly quotes with straight ones (").'
    elif re.search("[\u00a0\u202f\u200b\ufeff]", lines[number - 1]):
        fix = "This line holds an invisible character, such as a no-break space. Type it anew."
    elif "\\" in line:
        fix = "Write a path with / in place of \\."
    elif repeated := re.fullmatch(r"\[(case|band)\]", line):
        fix = f"Begin each one with two pairs of brackets: [[{repeated[1]}]]."
    elif "overwrite" in cause or "twice" in cause:
        inside = " Several entries go inside one pair of braces, with commas between them." if "{" in line else ""
        fix = f"Give each key and each [table] once.{inside}"
    elif line.count("{") > line.count("}"):
        fix = "Braces must close on the line that opens them. For several lines, write a table: [rules.by_players]."
    elif name := re.search(r"(?:^|[{,])\s*+([\w -]*?(?:\w \w|[^\W\x00-\x7f])[\w -]*+)=", line[:200]):
        fix = f'Put a name that has a space or an accent in quotes: "{name[1].strip()}".'
    elif re.search(r"=\s*\d+,\d", line):
        fix = "Write a decimal point (0.5), no thousands commas (10_000), and brackets around a list."
    else:
        fix = 'Write key = value, with text in "quotes", and close every bracket on or above this line.'
    return BadInput.at(f"{source}, line {number}", f"is not valid TOML ({cause[:100]}): `{line[:60]}`.", fix)
