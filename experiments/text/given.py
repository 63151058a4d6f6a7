"""A value as a user gave it, with the place to name if it is wrong, and the checks that many such values share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardlab.experiments.text.values import is_sheet, plain
from boardlab.sim.errors import BadInput

DEEPEST = 100  # lists and tables inside each other


@dataclass(frozen=True)
class Given:
    """A value, with the place to name if it is wrong and the folder that its paths start from."""

    value: Any
    place: str
    folder: Path

    def bad(self, cause: str, fix: str) -> BadInput:
        """Return the error that blames this value."""
        return BadInput.at(self.place, cause, fix)

    def caused(self, error: BadInput) -> BadInput:
        """Return `error` as this value's doing, such as a fault in the file that the value names."""
        return BadInput.at(": ".join(filter(None, [self.place, error.place])), error.cause, error.fix)


def check_usable(given: Given) -> None:
    """Raise BadInput if the value is nested too deeply, or holds one of pandas' marks for a missing value."""
    waiting = [(given.value, 0)]
    while waiting:
        value, depth = waiting.pop()
        if depth > DEEPEST:
            raise given.bad(f"has lists or tables more than {DEEPEST} deep.", "Remove some.")
        if type(value).__name__ in ("NAType", "NaTType"):
            raise given.bad(f"{value} stands for a missing value.", "Give a value, or leave it out.")
        if type(value).__module__.startswith(("numpy", "pandas")) and hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, Mapping | list | tuple) and not is_sheet(value):
            waiting += [(item, depth + 1) for item in (value.values() if isinstance(value, Mapping) else value)]


def check_not_grouped(given: Given) -> None:
    """Raise BadInput if a count is written like 20.000, which is twenty in one country and 20,000 in another."""
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text := str(given.value)):
        raise given.bad(f"{text[:40]} may have a thousands separator.", f"Write {text.replace('.', '')[:40]} for that.")


def as_pairs(argument: str, value: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """Return an argument that must be a dict with texts as keys. None gives an empty one."""
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise BadInput.at(f"{argument}={value!r:.60}", "is not a dict.", f"Write it as {argument}={{'key': value}}.")
    for key, one in (value or {}).items():
        check_usable(Given(one, f"--{argument} {key[:60]}", Path()))
    return value or {}


def whole_number(given: Given, low: int, high: int) -> int:
    """Return the value as an int from `low` to `high`, or raise BadInput."""
    value = plain(given.value)
    if isinstance(value, float) and value.is_integer():  # 1e6
        value = int(value)
    if type(value) is not int or not low <= value <= high:
        raise given.bad(f"{value!r:.40} is not allowed.", f"Use a whole number from {low} to {high:,}.")
    return value


def fraction(given: Given, low: float, high: float) -> float:
    """Return the value as a rate from `low` to `high`, or raise BadInput. It may be written as 0.6 or as "60%"."""
    value = plain(given.value)
    if isinstance(value, str) and (percent := re.fullmatch(r"\s*+(\d++|\d*+\.\d++)\s*+%\s*+", value)):
        value = float(f"{percent[1]}e-2")
    if type(value) not in (int, float) or not low <= value <= high:
        span = f"{low:f}".rstrip("0").rstrip(".") + f" to {high:g}"
        meant = f" Did you mean {value}%?" if type(value) in (int, float) and low <= value / 100 <= high else ""
        fix = f"Use a fraction from {span}, in which 0.01 is 1%.{meant}"
        raise given.bad(f"{given.value!r:.40} is not allowed.", fix)
    return float(value)
