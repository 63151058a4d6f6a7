"""Settings' values as text: read from the command line, and written as labels or as TOML."""

import json
import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from os import PathLike, fspath
from typing import Any

from boardlab.sim.errors import BadInput

DEFAULT = "default"  # as a rule's value: as if the rule were left out
ANY = "any"  # in a table and after --where: the key makes no difference
_DEEPEST = 20


def split_assignment(option: str, text: str) -> tuple[str, str]:
    """Split an option's KEY=VALUE text into its key and its value, or raise BadInput."""
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise BadInput.at(f"{option} {text}", "is not KEY=VALUE.", "Join the two by = without spaces.")
    return key.strip(), value.strip()


def parse_values(text: str, place: str, depth: int = 0) -> list[Any]:
    """Parse values that commas separate. Each is TOML, or a bare word, or a list or table of such."""
    if depth > _DEEPEST:
        raise BadInput.at(place[:80], "brackets are nested too deeply.", "Remove some.")
    return [_parse(part.strip(), place, depth) for part in _split(text, place) if part.strip()]


def _parse(text: str, place: str, depth: int) -> Any:
    if text.startswith("[") and text.endswith("]"):
        return parse_values(text[1:-1], place, depth + 1)
    if text.startswith("{") and text.endswith("}"):
        pairs = (split_assignment(place + ":", part) for part in _split(text[1:-1], place) if part.strip())
        return {key.strip("\"'"): parse_value(value, place, depth + 1) for key, value in pairs}
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return float(text) if re.fullmatch(r"-?(\d+\.|\.\d+)", text) else text


def parse_value(text: str, place: str, depth: int = 0) -> Any:
    """Parse a text that must hold exactly one value. `place` is named in an error."""
    values = parse_values(text, place, depth)
    if len(values) != 1:
        fix = (
            "Use a decimal point, [brackets] for a list, or --vary to try several values."
            if values
            else "Write one after =."
        )
        raise BadInput.at(place, f"takes one value, not {len(values)}.", fix)
    return values[0]


def without_grouping(text: str) -> str:
    """Return a whole number's text without the commas that set off its thousands, and any other text as it is."""
    return text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text.strip()) else text


def _split(text: str, place: str) -> Iterator[str]:
    """Split the text at the commas that are outside brackets and quotes."""
    depth = start = 0
    for token in re.finditer(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|[\[\]{},]""", text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "," and depth == 0:
            yield text[start : token.start()]
            start = token.end()
    if depth:
        raise BadInput.at(place, "a bracket is not closed, or not opened.", "Quote the value if it holds spaces.")
    yield text[start:]


def is_sheet(value: object) -> bool:
    """Return whether a value is a `Sheet`, which is one value although it is a mapping. Its module is slow to load."""
    return type(value).__module__ == "boardlab.sim.turn.sheet" and isinstance(value, Mapping)


def plain(value: Any) -> Any:
    """Return a value from Python as TOML would give it: lists for ranges and arrays, and Python's own numbers."""
    if isinstance(value, Mapping) and not is_sheet(value):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, PathLike):
        return fspath(value)
    if type(value).__module__.partition(".")[0] in ("numpy", "pandas") and hasattr(value, "tolist"):
        return plain(value.tolist())
    return value


def label(value: Any) -> str:
    """Return a value's short form for tables, which the command line can read back."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(label, value))}]"
    if isinstance(value, dict):
        if list(value) == ["kind"]:
            return label(value["kind"])
        return f"{{{','.join(f'{key}={label(item)}' for key, item in value.items())}}}"
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return DEFAULT
    if isinstance(value, type):
        return value.__name__
    text = str(value)
    return type(value).__name__ if " at 0x" in text and not isinstance(value, str) else text


def same(one: Any, other: Any) -> bool:
    """Return whether two values are equal, but for a float's rounding. A list of one item counts as that item."""
    return _equal(one, other) or _equal(one, [other]) or _equal([one], other)


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_equal, one, other))
    if {type(one), type(other)} in ({float}, {float, int}) and max(abs(one), abs(other)) < 1e9:
        return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-15)  # np.arange gives 0.30000000000000004
    return bool(one is other or one == other)


def as_toml(value: Any) -> str:
    """Write a value as TOML on one line, with a dict as an inline table."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, dict) and value:
        keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_toml(key) for key in value)
        return f"{{ {', '.join(f'{key} = {as_toml(item)}' for key, item in zip(keys, value.values(), strict=True))} }}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else label(value)


def printable(text: str) -> str:
    """Spell out the control characters in users' text, so that it cannot steer a terminal."""
    pattern = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    return re.sub(pattern, lambda found: found[0].encode("unicode_escape").decode(), text)
