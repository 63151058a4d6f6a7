"""A compiled game's settings and other constants as data, so that other values need no compiling."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import EnumType, IntEnum
from numbers import Integral, Real
from typing import Any

import numpy as np
from numba import types

from boardlab.sim.parameters import type_hints
from boardlab.sim.turn.compiled.kinds import (
    BOOL,
    DICT,
    FLOAT,
    INT,
    LIST,
    NONE,
    PACKED_KIND,
    SET,
    SYMBOL,
    TEXT_KIND,
    TUPLE,
    Kind,
    List,
    Member,
    Unknown,
    common,
    is_tuple,
    parts_of,
    resolved,
    width,
)
from boardlab.sim.turn.compiled.layout import MISSING, ConstantWords, Layout, is_symbol, kind_of_hint, plain
from boardlab.sim.turn.compiled.operations import Refusal
from boardlab.sim.turn.compiled.slots import COLUMN, GLOBAL, NAMES, SETTING, Slot, Slots
from boardlab.sim.turn.compiled.survey import Survey
from boardlab.sim.turn.state import TurnGame

_SHORT = 4  # items of a tuple that is taken for a record, and not for a table
_MOST_SYMBOLS = 100_000
_FIX = (
    "Use numbers, texts, enums, frozen dataclasses, a Sheet, and lists, tuples and dicts whose items are of one kind."
)


def kind_of(value: Any, loose: bool = False) -> Kind:
    """Return a constant's kind, or None if it cannot be compiled. With `loose`, tuples may differ in length."""
    if isinstance(value, IntEnum):
        return Member(type(value))
    if value is None or isinstance(value, bool | np.bool_):
        return NONE if value is None else BOOL
    if is_symbol(value):
        return SYMBOL
    if isinstance(value, Real):
        return FLOAT if not isinstance(value, Integral) else INT if abs(int(value)) < 2**63 else None
    if isinstance(value, Mapping):
        keys, values = _of_items(list(value), loose), _of_items(list(value.values()), loose)
        return None if None in (keys, values) else List(types.Tuple([keys, values]), DICT)
    if not isinstance(value, list | tuple | set | frozenset | range | EnumType) or hasattr(value, "_fields"):
        return None
    item = _of_items(list(value), loose)
    if isinstance(value, tuple) and value:
        parts = [kind_of(one, loose) for one in value]
        is_table = loose or len(value) > _SHORT or all(isinstance(one, List) or is_tuple(one) for one in parts)
        if item is None or not is_table:
            return None if None in parts else types.Tuple(parts)
    form = TUPLE if isinstance(value, tuple) else SET if isinstance(value, set | frozenset) else LIST
    return None if item is None else List(item, form)


def _of_items(items: list[Any], loose: bool) -> Kind:
    kinds = list(dict.fromkeys(kind_of(one, loose) for one in items))
    found = None if None in kinds else common(Unknown(), *kinds)
    return _of_items(items, True) if found is None and not loose else found


def _settled(kind: Kind) -> Kind:
    """Return a kind in which empty lists hold whole numbers."""
    if isinstance(kind := resolved(kind), Unknown):
        kind.found = INT
    for part in parts_of(kind):
        _settled(part)
    return resolved(kind)


def _suits(kind: Kind, value: Any) -> bool:
    """Return whether a value is of the kind that its annotation names."""
    if isinstance(kind, types.Optional):
        return value is None or _suits(kind.type, value)
    if is_tuple(kind):
        return isinstance(value, tuple) and len(value) == len(kind) and all(map(_suits, kind, value))
    if isinstance(kind, List):
        items = value.items() if isinstance(value, Mapping) else value
        is_one = isinstance(value, Mapping if kind.form == DICT else list | tuple | set | frozenset)
        return is_one and all(_suits(kind.item, one) for one in items)
    return bool((own := kind_of(value)) == kind or (own == INT and kind == FLOAT))


def _within(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, Mapping | list | tuple | set | frozenset | EnumType):
        for one in value.items() if isinstance(value, Mapping) else value:
            yield from _within(one)


class Constants:
    """The constants of a game with its settings: their slots, on which compiled code rests, and their words."""

    def __init__(self, survey: Survey, layout: Layout, game: TurnGame) -> None:
        self._values: dict[tuple[str, object], tuple[Any, Kind]] = {}
        hints = type_hints(type(game))
        for number, value in enumerate(survey.constants):
            self._values[GLOBAL, number] = value, kind_of(value)
        for name in survey.attributes:
            if name not in layout.fields and name not in survey.properties and hasattr(game, name):
                value, hinted = getattr(game, name), kind_of_hint(hints.get(name))
                self._values[SETTING, name] = value, hinted if hinted and _suits(hinted, value) else kind_of(value)
        self._add_columns(survey, layout)
        self.slots, word = Slots(layout.fields, {}, dict(survey.properties)), 0
        for key, (value, kind) in self._values.items():
            if kind is None:
                what = f"`{key[1]}`" if key[0] in (SETTING, COLUMN) else f"the constant {value!r:.40}"
                self.slots.constants[key] = Refusal(f"{what.split(' at 0x')[0]} cannot be compiled.", _FIX)
            else:
                word -= width(kind := _settled(kind))
                self.slots.constants[key] = Slot(kind, word)
        encoder = ConstantWords(self._numbers, -word)
        for key, slot in self.slots.constants.items():
            if isinstance(slot, Slot):
                encoder.put(slot, self._values[key][0])
        self.words = encoder.words

    def _add_columns(self, survey: Survey, layout: Layout) -> None:
        """Number the symbols in the order in which they sort, and make a table for each attribute that code reads."""
        found, places = {"": None}, dict[Any, int]()
        waiting = [value for value, kind in self._values.values() if kind is not None]
        waiting += [enum for slot in layout.fields.values() for enum in _enums(slot.kind)]
        for value in waiting:
            for one in _within(value):
                if isinstance(one, Mapping):
                    places = {key: at for at, key in enumerate(one)} | places
                if isinstance(one, IntEnum) and (NAMES, type(one)) not in self._values:
                    names = {int(member): member.name for member in type(one)}
                    self._values[NAMES, type(one)] = names, kind_of(names)
                    waiting.append(names)
                elif is_symbol(one) and one not in found and len(found) < _MOST_SYMBOLS:
                    found[one] = None
                    waiting += [_attribute(one, name) for name in survey.attributes]
        symbols = [one for kind in dict.fromkeys(map(type, found)) for one in _in_order(found, kind)]
        self._numbers = {symbol: number for number, symbol in enumerate(symbols)}
        own: dict[str, tuple[Kind, Any]] = {
            "<truth>": (BOOL, bool),
            "<text>": (TEXT_KIND, str),
            "<packed>": (PACKED_KIND, plain),
            "<place>": (INT, lambda symbol: places.get(symbol, -1)),
        }
        for name, (kind, of) in own.items():
            self._values[COLUMN, name] = [of(symbol) for symbol in symbols], List(types.Optional(kind))
        for name in survey.attributes:
            cells = [_attribute(symbol, name) for symbol in symbols]
            if given := [cell for cell in cells if cell is not MISSING]:
                # In a tuple of one, a cell that is None differs from one that is missing.
                kind = _of_items(given, False)
                kind = kind and List(types.Optional(types.Tuple([kind])))
                self._values[COLUMN, name] = [cell if cell is MISSING else (cell,) for cell in cells], kind


def _attribute(symbol: Any, name: str) -> Any:
    value = getattr(symbol, name, MISSING)
    return MISSING if callable(value) else value


def _in_order(symbols: Mapping[Any, None], kind: type) -> list[Any]:
    own = [one for one in symbols if type(one) is kind]
    with suppress(TypeError):
        return sorted(own)
    return own


def _enums(kind: Kind) -> Iterator[type]:
    if isinstance(kind, Member):
        yield kind.enum
    for part in parts_of(kind):
        yield from _enums(part)
