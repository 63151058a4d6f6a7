"""Deep copies of a game's state, which leave out what never changes."""

import copy
import copyreg
import io
import pickle
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache, partial
from types import NoneType
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

Value = TypeVar("Value")

_constants: "WeakValueDictionary[int, Constant]" = WeakValueDictionary()
_UNCHANGING: set[type] = {int, float, bool, str, bytes, NoneType, range}
_HOLDERS = (list, dict)
_new = object.__new__
_HOOKS = (
    "__new__",
    "__reduce_ex__",
    "__reduce__",
    "__getstate__",
    "__setstate__",
    "__getnewargs__",
    "__getattr__",
    "__setattr__",
)


class _Copier(pickle.Pickler):
    """A pickler that writes a `Constant` as its address."""

    dispatch_table: dict[type, Any] = dict(copyreg.dispatch_table)  # noqa: RUF012 (pickle looks for it here)


class Constant:
    """A read-only value that all copies of a game share."""

    __slots__ = ("__weakref__",)

    def __init_subclass__(cls) -> None:
        _UNCHANGING.add(cls)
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


def _plain_copier(original: Value) -> Callable[[], Value] | None:
    """Return a quick maker of deep copies, if an object holds only plain values, and lists and dicts of them.

    The object must not change while the maker is in use.
    """
    kind: Any = type(original)
    if not _has_only_attributes(kind):
        return None
    own, flat, nested, items, addresses = vars(original), [], [], list[Any](), list[int]()
    for name, value in own.items():
        if (sort := type(value)) in _UNCHANGING:
            continue
        if sort is list and value and (inner := type(value[0])) in _HOLDERS:
            nested.append((name, inner.copy))
            addresses.append(id(value))
        elif sort in _HOLDERS:
            flat.append(name)
            inner, value = sort, (value,)
        else:
            items.append(value)
            continue
        for one in value:
            if type(one) is not inner:
                return None
            addresses.append(id(one))
            items += one
            if type(one) is dict:
                items += one.values()
    if not _never_change(items) or len(set(addresses)) < len(addresses):  # a copy would have to share the same lists
        return None

    def make() -> Any:
        parts = own.copy()
        for name in flat:
            parts[name] = parts[name].copy()
        for name, copy_of in nested:
            parts[name] = [*map(copy_of, parts[name])]
        twin = _new(kind)
        twin.__dict__ = parts
        return twin

    return make


@cache
def _has_only_attributes(kind: type) -> bool:
    """Return whether pickling an object would do no more than take its `__dict__`."""
    own_hooks = any(getattr(kind, name, None) is not getattr(object, name, None) for name in _HOOKS)
    return not own_hooks and not any(vars(base).get("__slots__") for base in kind.__mro__)


def _never_change(values: Iterable[Any]) -> bool:
    return _UNCHANGING.issuperset(map(type, values)) or all(
        type(one) in _UNCHANGING or isinstance(one, Enum) or (type(one) is tuple and _never_change(one))
        for one in values
    )


def copier(original: Value) -> Callable[[], Value]:
    """Return a maker of deep copies of an object that does not change meanwhile. It looks through that only once."""
    if make := _plain_copier(original):
        return make
    try:
        _Copier(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(original)
        pickle.loads(pickled := file.getvalue())
    except (pickle.PicklingError, AttributeError, TypeError):
        return partial(copy.deepcopy, original)
    return partial(pickle.loads, pickled)
