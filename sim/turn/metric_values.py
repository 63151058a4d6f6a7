"""What a game's `metrics` gave, as numbers and texts."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from boardlab.sim.turn.copying import Constant
from boardlab.sim.turn.standing import is_number
from boardlab.sim.turn.table import label_of

#: None is a value that this game does not have.
Value = float | str | None


class _Unusable(Exception):
    """A value is neither a number nor a text."""


def metric_values(given: Any, players: int) -> tuple[dict[str, Value | list[Value]], list[str]]:
    """Return each usable metric's value, or its list with a value for each seat, and a remark on each other metric.

    Those are left out and do not stop the run, since an older game may have a `metrics` for purposes of its own.
    """
    if not isinstance(given, Mapping):
        return {}, ["`metrics` gives no dict, so it is not used. Return one, with a name for each value."]
    values: dict[str, Value | list[Value]] = {}
    remarks = []
    for name, value in given.items():
        try:
            values[str(name)] = _for_seats(value, players)
        except _Unusable:
            fix = "Give a number within ±10^9, a text, or a list with one of those for each seat."
            remarks.append(f'the metric "{name}" has values that cannot be counted, and those are left out. {fix}')
    return values, remarks


def _for_seats(value: Any, players: int) -> Value | list[Value]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping) and set(value) == set(range(players)):
        value = [value[seat] for seat in range(players)]
    if isinstance(value, list | tuple) and len(value) == players:
        return list(map(_value, value))
    return _value(value)


def _value(value: Any) -> Value:
    if isinstance(value, str | Enum | Constant | None):
        return label_of(value)
    if is_number(value):
        return float(value)
    if isinstance(value, float) and value != value:
        return None
    raise _Unusable
