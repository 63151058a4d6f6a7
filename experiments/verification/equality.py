"""Comparing parts of a game by content. Unlike `snapshot`, this ignores the order of a dict and the kind of a list."""

import inspect
from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from boardlab.sim.turn.copying import copied

INCOMPARABLE = object()
_ATOMS = frozenset({int, str, bool, type(None)})


def equal(one: Any, other: Any, depth: int = 0) -> bool:
    """Return whether two values have the same content, also arrays and objects that define no equality.

    Cycles are cut off: whatever lies more than 12 levels deep counts as equal.
    """
    if one is other or depth > 12:
        return True
    if type(one) in _ATOMS and type(other) in _ATOMS:
        return bool(one == other)
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        if not isinstance(one, np.ndarray) or not isinstance(other, np.ndarray) or one.dtype.kind == "O":
            one, other = (side.tolist() if isinstance(side, np.ndarray) else side for side in (one, other))
            return equal(one, other, depth + 1)
        return np.array_equal(one, other, equal_nan=one.dtype.kind == other.dtype.kind == "f")
    if isinstance(one, defaultdict) and isinstance(other, defaultdict) and (blank := one.default_factory):
        # Reading a key adds it, which changes nothing.
        return all(equal(one.get(key, blank()), other.get(key, blank()), depth + 1) for key in {*one, *other})
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(equal(one[key], other[key], depth + 1) for key in one)
    if isinstance(one, list | tuple | deque) and isinstance(other, list | tuple | deque):
        return len(one) == len(other) and all(equal(a, b, depth + 1) for a, b in zip(one, other, strict=True))
    if (
        type(one) is type(other)
        and inspect.getattr_static(one, "__eq__") is vars(object)["__eq__"]
        and not callable(one)
    ):
        return equal(one.__getstate__(), other.__getstate__(), depth + 1)
    if type(one) is type(other) and hasattr(one, "__dict__") and not callable(one):
        return equal(vars(one), vars(other), depth + 1)
    return bool(one == other or (one != one and other != other))


def kept(value: Any) -> Any:
    """Return a copy to compare the value with later, or `INCOMPARABLE` if it does not even equal that copy."""
    with suppress(Exception):
        if equal(value, twin := copied(value)):
            return twin
    return INCOMPARABLE


def differs(value: Any, earlier: Any) -> bool:
    """Return whether a value is known to differ from one that was `kept`."""
    return earlier is not INCOMPARABLE and not equal(value, earlier)
