"""A value as a user gave it, with the place to name if it is wrong, and the checks that many such values share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardlab.experiments.text.values import plain
from boardlab.sim.errors import BadInput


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


def as_pairs(argument: str, value: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """Return an argument that must be a dict with texts as keys. None gives an empty one."""
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise BadInput.at(f"{argument}={value!r:.60}", "is not a dict.", f"Write it as {argument}={{'key': value}}.")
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
    if isinstance(value, str) and (percent := re.fullmatch(r"\s*(\d*\.?\d+)\s*%\s*", value)):
        value = float(f"{percent[1]}e-2")
    if type(value) not in (int, float) or not low <= value <= high:
        span = f"{low:f}".rstrip("0").rstrip(".") + f" to {high:g}"
        raise given.bad(f"{given.value!r:.40} is not allowed.", f"Use a fraction from {span}, in which 0.01 is 1%.")
    return float(value)
