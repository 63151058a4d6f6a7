"""Deep copies of a game's state, which leave out what never changes."""

import copy
import copyreg
import io
import pickle
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

Value = TypeVar("Value")

_constants: "WeakValueDictionary[int, Constant]" = WeakValueDictionary()


class _Copier(pickle.Pickler):
    """A pickler that writes a `Constant` as its address."""

    dispatch_table: dict[type, Any] = dict(copyreg.dispatch_table)  # noqa: RUF012 (pickle looks for it here)


class Constant:
    """A read-only value that all copies of a game share."""

    __slots__ = ("__weakref__",)

    def __init_subclass__(cls) -> None:
        _Copier.dispatch_table[cls] = lambda constant: (_constant_at, (id(constant),))

    def __new__(cls, *_: object, **__: object) -> Self:
        constant = super().__new__(cls)
        _constants[id(constant)] = constant
        return constant

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self


def _constant_at(address: int) -> Constant:
    return _constants[address]


def copied(value: Value) -> Value:
    """Return a deep copy of the value. It is made by pickling where that is possible, which is several times faster."""
    try:
        _Copier(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
        twin: Value = pickle.loads(file.getvalue())
    except (pickle.PicklingError, AttributeError, TypeError):
        twin = copy.deepcopy(value)
    return twin
