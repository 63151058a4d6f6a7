"""Any value's content as something that can be hashed and compared."""

import marshal
from collections import deque
from collections.abc import Hashable, Mapping
from enum import Enum
from types import ModuleType
from typing import Any

from boardlab.sim.turn.copying import Constant

_WITHOUT_REFERENCES = 2  # the later formats tell two equal texts from one text that occurs twice
_DEEPEST = 40


def snapshot(value: Any) -> Hashable:
    """Return a value that is equal for equal content, also of objects that define no equality, and never changes."""
    return _snapshot(value, set())


def _snapshot(value: Any, above: set[int], depth: int = 0) -> Hashable:
    try:
        return marshal.dumps(value, _WITHOUT_REFERENCES)  # plain data, at the speed of C
    except ValueError:
        pass
    if isinstance(value, Constant | Enum | type | ModuleType):
        return value
    if id(value) in above or depth > _DEEPEST or callable(value):
        return type(value).__name__
    depth += 1
    if isinstance(value, Mapping):
        return tuple([(_snapshot(key, above, depth), _snapshot(item, above, depth)) for key, item in value.items()])
    if isinstance(value, list | tuple | deque):
        return tuple([_snapshot(item, above, depth) for item in value])
    if isinstance(value, set | frozenset):
        return frozenset([_snapshot(item, set(above), depth) for item in value])
    if isinstance(value, str | int | float):
        return repr(value)
    if hasattr(value, "tolist"):
        return _snapshot(value.tolist(), above, depth)
    # An object with an equality of its own is a value. Any other is entered once, since objects may form a web.
    if getattr(type(value), "__hash__", None) in (object.__hash__, None):
        above.add(id(value))
    return type(value).__name__, _snapshot(attributes(value), above, depth)


def attributes(value: object) -> dict[str, Any]:
    """Return an object's own attributes by name, those in slots too."""
    slots = (name for base in type(value).__mro__ for name in vars(base).get("__slots__", ()) if name[:2] != "__")
    return {name: getattr(value, name) for name in slots if hasattr(value, name)} | getattr(value, "__dict__", {})
