"""Values as people type them into a form: as on the command line, but what may mean two things is refused."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from boardlab.experiments.text.given import Given, check_not_grouped
from boardlab.experiments.text.values import as_toml, label, parse_value, parse_values, without_grouping
from boardlab.sim.errors import BadInput


def as_typed(value: Any) -> str:
    """Write a value as a person would type it, so that it reads back as it is."""
    with suppress(BadInput):
        if parse_value(label(value), "") == value:
            return label(value)
    return as_toml(value)


def read_value(typed: str, place: str) -> Any:
    """Return a field's one value."""
    if len(values := parse_values(typed, place)) != 1:
        fix = "Use a decimal point, or [brackets] for a list." if values else "Fill it in."
        raise BadInput.at(place, f"This takes one value, not {len(values)}.", fix)
    return values[0]


def read_count(typed: str, place: str) -> Any:
    """Return a field's number, in which commas may set off thousands."""
    check_not_grouped(Given(typed.strip(), place, Path()))
    return read_value(without_grouping(typed), place)


def read_values(typed: str, place: str, has_decimals: bool = False) -> list[Any]:
    """Return a field's values. "1,5" is refused where it may be one and a half."""
    bare = re.sub(r"""\[.*\]|\{.*\}|".*"|'.*'""", "", typed)
    found = re.search(r"\d+,\d+", bare)
    if found and "." not in bare and (has_decimals or re.search(r", |;", bare)):
        fix = "Use a decimal point, and put a comma and a space between values."
        raise BadInput.at(place, f'"{found[0][:40]}" may be one number or two.', fix)
    if not (values := parse_values(typed, place)):
        raise BadInput.at(place, "This is empty.", "Give at least one value.")
    return values
