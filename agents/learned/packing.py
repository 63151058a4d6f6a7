"""A decision as bytes, which kernels can read: what the seat observes, and its actions.

`marshal` writes plain data at the speed of C. Anything else is first turned into plain data.
"""

import marshal
from collections import deque
from collections.abc import Mapping
from enum import Enum
from numbers import Integral, Real
from types import ModuleType
from typing import Any

from boardlab.sim.turn.sheet import Card, Sheet
from boardlab.sim.turn.snapshot import attributes

FORMAT = 2  # the last one without references back to earlier values
DEEPEST = 24
_AS_IT_IS = frozenset([int, str, float, bool, type(None)])


def packed_plainly(observation: Any, actions: tuple[Any, ...]) -> bytes:
    """Return the bytes of a decision that holds objects."""
    simple = [one if type(one) in _AS_IT_IS else _action(one) for one in actions]
    return marshal.dumps((_plain(observation, set(), 0), tuple(simple)), FORMAT)


def _plain(value: Any, entered: set[int], depth: int) -> Any:
    kind = type(value)
    if kind in _AS_IT_IS:
        return value
    if kind is Card:
        return repr(value)
    if (depth := depth + 1) >= DEEPEST:
        return None
    if kind is list or isinstance(value, list | tuple | deque):
        items = [one if type(one) in _AS_IT_IS else _plain(one, entered, depth) for one in value]
        return tuple(items) if isinstance(value, tuple) else items
    if kind is dict or (isinstance(value, Mapping) and kind is not Sheet):
        return {
            key if type(key) in _AS_IT_IS else _action(key): one
            if type(one) in _AS_IT_IS
            else _plain(one, entered, depth)
            for key, one in value.items()
        }
    if isinstance(value, set | frozenset):
        return frozenset(map(_action, value))
    if (simple := _simple(value)) is not value:
        return _plain(simple, entered, depth)
    # An object with an equality of its own is a value. Any other is entered once, since objects may form a web.
    if getattr(kind, "__eq__", None) is getattr(object, "__eq__", None):
        if id(value) in entered:
            return name if isinstance(name := getattr(value, "name", None), str) else None
        entered.add(id(value))
    return _plain(_public(value), entered, depth)


def _action(value: Any, depth: int = 0) -> Any:
    """Return an action, a key or a set's member as a text, a number or a tuple of those."""
    if type(value) in _AS_IT_IS:
        return value
    if depth >= DEEPEST // 4:
        return None
    if isinstance(value, tuple | list):
        return tuple([_action(part, depth + 1) for part in value])
    if isinstance(value, set | frozenset):
        return tuple(sorted((_action(part, depth + 1) for part in value), key=repr))
    if (simple := _simple(value)) is not value:
        return _action(simple, depth + 1)
    return _action((type(value).__name__, *_public(value).values()), depth)


def _simple(value: Any) -> Any:
    """Return what a value stands for if it is no object with parts of its own, and else the value itself."""
    if isinstance(value, Card):
        return repr(value)
    if isinstance(value, Enum):
        return int(value) if isinstance(value, int) else value.name
    if isinstance(value, Sheet | ModuleType):  # the same in every position
        return None
    if hasattr(value, "tolist") and not isinstance(value, type):
        return value.tolist()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, range | bytes | bytearray):
        return list(value)
    if isinstance(value, str):
        return "".join(value)
    return getattr(value, "__name__", value) if callable(value) else value


def _public(value: object) -> dict[str, Any]:
    return {name: part for name, part in attributes(value).items() if not name.startswith("_")}


def unpacked(data: bytes) -> tuple[Any, tuple[Any, ...]]:
    """Return the observation and the actions of a packed decision, as plain data."""
    observation, actions = marshal.loads(data)
    return observation, actions
