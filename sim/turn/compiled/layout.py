"""Where a compiled game's fields and constants lie in its memory."""

import dataclasses
import marshal
import struct
from collections.abc import Iterable, Mapping
from enum import Enum, EnumType, IntEnum
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import numpy as np
from numba import types

from boardlab.sim.native import memory as m
from boardlab.sim.parameters import type_hints
from boardlab.sim.turn.compiled.declaring import state_sizes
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
    holds,
    is_tuple,
    parts_of,
    width,
)
from boardlab.sim.turn.compiled.operations import Refusal
from boardlab.sim.turn.compiled.slots import Slot
from boardlab.sim.turn.sheet import Card

MOST_STATE_WORDS = 100_000
_SIMPLE = {int: INT, float: FLOAT, bool: BOOL, str: SYMBOL, NoneType: NONE, Card: SYMBOL}
_FORMS = {list: LIST, set: SET, frozenset: SET, dict: DICT}


def kind_of_hint(hint: Any) -> Kind:
    """Return the kind that an annotation stands for, or None if it cannot be compiled."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return kind_of_hint(parts[0])
    if origin is None:
        if isinstance(hint, EnumType):
            return Member(hint) if issubclass(hint, IntEnum) else SYMBOL
        return SYMBOL if _is_frozen(hint) else _SIMPLE.get(hint)
    kinds = [kind_of_hint(part) for part in parts if part is not ...]
    if None in kinds or not kinds:
        return None
    if origin in (Union, UnionType):
        return types.Optional(kinds[kinds[0] == NONE]) if len(kinds) == 2 and NONE in kinds else None
    if origin is tuple:
        return List(kinds[0], TUPLE) if ... in parts else types.Tuple(kinds)
    if origin in _FORMS:
        return List(types.Tuple(kinds) if origin is dict else kinds[0], _FORMS[origin])
    return None


def _is_frozen(kind: Any) -> bool:
    return bool(getattr(getattr(kind, "__dataclass_params__", None), "frozen", False))


def is_symbol(value: object) -> bool:
    """Return whether compiled code knows a value by a number of its own."""
    return isinstance(value, str | Card | Enum) != isinstance(value, IntEnum) or _is_frozen(type(value))


class Layout:
    """The state's fields, with each list at its own place."""

    def __init__(self, game: Any) -> None:
        self.fields = {"seat": Slot(INT, m.SEAT)}
        self.words: list[int] = [0]  # of a state before `start`
        self.lists: list[list[int]] = []
        self.sizes, hints = state_sizes(game), type_hints(game)
        self.sizes.pop("seat", None)
        for name in self.sizes:
            if (kind := kind_of_hint(hints.get(name))) is None or not _is_flat(kind):
                fix = (
                    "Use int, float, bool, str, Sheet.Row, an enum, or tuples, lists, sets and dicts such as list[int]."
                )
                raise Refusal(f"the annotation of `{name}` cannot be compiled.", fix, name)
            self.fields[name] = Slot(kind, m.SEAT + len(self.words))
            self.words += [0] * width(kind)
        for number, (name, sizes) in enumerate(self.sizes.items()):
            kind, word = self.fields[name].kind, self.fields[name].word
            if (depth := _depth(kind)) != len(sizes):
                example = ", ".join(["10"] * depth)
                fix = f"Give the most items at each level of lists, as in state({example})."
                raise Refusal(f"`{name}` has {depth} levels of lists, and {len(sizes)} sizes.", fix, name)
            if sizes:
                self._place(kind, sizes, [-1, 0, word], number, name)

    def _place(self, kind: List, sizes: tuple[int, ...], where: list[int], number: int, name: str) -> None:
        home, stride = m.SEAT + len(self.words), width(kind.item)
        if len(self.words) + sizes[0] * stride > MOST_STATE_WORDS:
            cause = f"with `{name}`, the state is past the limit of {MOST_STATE_WORDS:,} numbers."
            raise Refusal(cause, "Give smaller sizes.", name)
        self.words[where[-1] - m.SEAT] = home
        self.words += [0, sizes[0] * stride, home + m.HEADER, *[0] * (sizes[0] * stride)]
        self.lists.append([*where, home, sizes[0], stride, number])
        for place in range(sizes[0] if sizes[1:] else 0):
            inner = kind.item[1] if kind.form == DICT else kind.item
            self._place(inner, sizes[1:], [home, place, home + m.HEADER + (place + 1) * stride - 1], number, name)


def _is_flat(kind: Kind) -> bool:
    """Return whether a kind has lists only as the items of lists or the values of dicts."""
    if not isinstance(kind, List):
        return not holds(kind, List)
    return not holds(kind.item[0], List) and _is_flat(kind.item[1]) if kind.form == DICT else _is_flat(kind.item)


def _depth(kind: Kind) -> int:
    return isinstance(kind, List) + max(map(_depth, parts_of(kind)), default=0)


def plain(value: Any, as_names: bool = False) -> Any:
    """Return a symbol or an IntEnum's member as compiled code hands it out."""
    if isinstance(value, Enum):
        return int(value) if isinstance(value, int) and not as_names else value.name
    return repr(value) if isinstance(value, Card) or dataclasses.is_dataclass(value) else value


class ConstantWords:
    """The words of a game's constants. They lie below word 0, with the slots nearest to it."""

    def __init__(self, symbols: Mapping[Any, int], slot_words: int) -> None:
        self._symbols, self._reversed = symbols, [0] * slot_words

    @property
    def words(self) -> Any:
        """The words from the lowest up."""
        return np.array(self._reversed[::-1], np.int64)

    def put(self, slot: Slot, value: Any) -> None:
        """Write a constant into its slot."""
        for at, word in enumerate(self._encoded(slot.kind, value)):
            self._reversed[-1 - slot.word - at] = word

    def _encoded(self, kind: Kind, value: Any) -> list[int]:
        if isinstance(kind, types.Optional):
            return [0] * width(kind) if value is MISSING or value is None else [1, *self._encoded(kind.type, value)]
        if is_tuple(kind):
            return [word for part, one in zip(kind, value, strict=True) for word in self._encoded(part, one)]
        if isinstance(kind, List):
            items = _items(kind, value)
            data = [word for one in items for word in self._encoded(kind.item, one)]
            header = -len(self._reversed) - len(data) - m.HEADER
            self._reversed += reversed([len(items), 0, header + m.HEADER, *data])
            return [header]
        if kind == FLOAT:
            return list(struct.unpack("q", struct.pack("d", value)))
        return [self._symbols[value] if kind == SYMBOL else int(value or 0)]


#: What a symbol has for an attribute that it lacks.
MISSING = object()


def _items(kind: List, value: Any) -> list[Any]:
    if kind == TEXT_KIND:
        return list(value.encode(errors="surrogatepass"))
    if kind == PACKED_KIND:
        data = marshal.dumps(value, 2)
        pieces: Iterable[bytes] = (data[at : at + 7] for at in range(0, len(data), 7))
        return [int.from_bytes(piece, "little") | len(piece) << 56 for piece in pieces]
    return list(value.items() if kind.form == DICT else value)
