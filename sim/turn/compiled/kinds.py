"""The kinds of values in a compiled game, as numba's types, and how many words each takes."""

from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

Kind = Any
INT, FLOAT, BOOL, NONE = types.int64, types.float64, types.boolean, types.none
WORD = ir.IntType(64)
#: A list's forms. A dict holds pairs, a text holds its bytes, and a packed value holds pieces of `marshal`'s format.
LIST, TUPLE, SET, DICT, TEXT, PACKED = "list", "tuple", "set", "dict", "text", "packed value"
_numbers = count()


class Word(types.Type):  # type: ignore[misc]
    """A kind whose values are one word, and which takes part in no arithmetic."""


#: A symbol is the number of a text, a Sheet's row or another constant object. Luck is a generator's address.
SYMBOL, LUCK, GAME = Word("symbol"), Word("rng"), Word("game")


class Member(Word):
    """A member of an IntEnum, which is a whole number that knows its name."""

    def __init__(self, enum: type) -> None:
        self.enum = enum
        super().__init__(enum.__qualname__)

    @property
    def key(self) -> object:
        return self.enum

    def unify(self, context: Any, other: Kind) -> Kind:
        return context.unify_pairs(INT, INT if isinstance(other, Member) else other)

    def can_convert_to(self, context: Any, other: Kind) -> Any:
        return Conversion.safe if other in (INT, FLOAT) else None


class Unknown(types.Type):  # type: ignore[misc]
    """The items of a list that starts empty. What first goes into the list settles them."""

    def __init__(self) -> None:
        self.found: Kind = None
        super().__init__(f"unknown{next(_numbers)}")


class List(Word, types.IterableType):  # type: ignore[misc]
    """Anything that has a length: the number of its header's word."""

    def __init__(self, item: Kind, form: str = LIST) -> None:
        self.item, self.form = item, form
        super().__init__(f"{form}[{item}]")

    @property
    def key(self) -> object:
        return self.item, self.form

    @property
    def iterator_type(self) -> Kind:
        return ListIterator(resolved(self.item))

    def unify(self, context: Any, other: Kind) -> Kind:
        if self.form in (TEXT, PACKED):
            return self if self.form == TEXT and other == SYMBOL else None
        if isinstance(other, types.BaseTuple | types.RangeType) and self.form in (LIST, TUPLE):
            item = common(self.item, *(other if isinstance(other, types.BaseTuple) else [INT]))
            return None if item is None else List(item, self.form)
        if not isinstance(other, List) or (self.form != other.form and {self.form, other.form} != {LIST, TUPLE}):
            return None
        item = common(self.item, other.item)
        return None if item is None else List(item, self.form if self.form == other.form else LIST)

    def can_convert_to(self, context: Any, other: Kind) -> Any:
        return Conversion.safe if resolved(self) == resolved(other) else None


class ListIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """A list with a place in it."""

    def __init__(self, item: Kind) -> None:
        super().__init__(f"iter[{item}]", item)

    @property
    def key(self) -> object:
        return self.yield_type


for _kind in (Word, Member, List):
    register_model(_kind)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
register_model(ListIterator)(
    lambda manager, kind: models.StructModel(manager, kind, [("list", INT), ("place", types.EphemeralPointer(INT))])
)
TEXT_KIND, PACKED_KIND = List(INT, TEXT), List(INT, PACKED)


def resolved(kind: Kind) -> Kind:
    """Return a kind without literal values, and with all that has been found out about empty lists."""
    if isinstance(kind, Unknown):
        return kind if kind.found is None else resolved(kind.found)
    if isinstance(kind, List):
        return List(resolved(kind.item), kind.form)
    if isinstance(kind, types.BaseTuple):
        return types.Tuple([resolved(part) for part in kind])
    if isinstance(kind, types.Optional):
        return types.Optional(resolved(kind.type))
    return types.unliteral(kind)


def common(*kinds: Kind) -> Kind:
    """Return the kind that holds values of all these, or None if there is none."""
    found = resolved(kinds[0])
    for other in map(resolved, kinds[1:]):
        if isinstance(other, Unknown):
            found, other = other, found
        if found == other:
            continue
        if isinstance(found, Unknown):
            if _mentions(other, found):
                return None
            found.found = found = other
        elif is_tuple(found) and is_tuple(other) and len(found) == len(other):
            parts = [common(*pair) for pair in zip(found, other, strict=True)]
            found = None if None in parts else types.Tuple(parts)
        else:
            found = cpu_target.typing_context.unify_pairs(found, other)
        if found is None:
            return None
    return resolved(found)


def _mentions(kind: Kind, unknown: Unknown) -> bool:
    return kind is unknown or any(_mentions(part, unknown) for part in parts_of(kind))


def parts_of(kind: Kind) -> list[Kind]:
    """Return the kinds directly within a kind."""
    if isinstance(kind, types.Optional):
        return [kind.type]
    return [kind.item] if isinstance(kind, List) else list(kind) if is_tuple(kind) else []


def holds(kind: Kind, sort: type) -> bool:
    """Return whether a kind is, or has within it, one of that class."""
    return isinstance(kind, sort) or any(holds(part, sort) for part in parts_of(kind))


def is_tuple(kind: Kind) -> bool:
    """Return whether a kind is a tuple of fixed length."""
    return isinstance(kind, types.BaseTuple)


def is_whole(kind: Kind) -> bool:
    """Return whether a kind's values are whole numbers."""
    return kind in (INT, BOOL) or isinstance(kind, Member)


def is_number(kind: Kind) -> bool:
    """Return whether a kind's values are numbers."""
    return kind == FLOAT or is_whole(kind)


def has_form(kind: Kind, *forms: str) -> bool:
    """Return whether a kind is a list of one of these forms."""
    return isinstance(kind, List) and kind.form in forms


def fits(value: Kind, place: Kind) -> bool:
    """Return whether values of one kind can be kept in a place for another. That may settle an empty list's items."""
    value, place = resolved(value), resolved(place)
    if isinstance(value, Unknown) or isinstance(place, Unknown):
        return common(value, place) is not None
    if isinstance(place, types.Optional):
        return value == NONE or fits(without_none(value), place.type)
    if isinstance(value, types.Optional):
        return fits(value.type, place)
    if is_tuple(value) and is_tuple(place):
        return len(value) == len(place) and all(map(fits, value, place))
    if has_form(value, TUPLE) and is_tuple(place):  # as `tuple(...)` makes it; its length is checked in play
        return all(fits(value.item, part) for part in place)
    if has_form(place, LIST, TUPLE):
        if is_tuple(value):
            return all(fits(part, place.item) for part in value)
        return fits(INT, place.item) if isinstance(value, types.RangeType) else _items_fit(value, place, LIST, TUPLE)
    if isinstance(place, List):
        return _items_fit(value, place, place.form) or (place.form == TEXT and value == SYMBOL)
    return bool(value == place or (is_whole(value) and is_number(place) and place != BOOL))


def _items_fit(value: Kind, place: List, *forms: str) -> bool:
    return has_form(value, *forms) and fits(value.item, place.item)


def without_none(kind: Kind) -> Kind:
    """Return the kind of a value that is not None."""
    return kind.type if isinstance(kind, types.Optional) else kind


def width(kind: Kind) -> int:
    """Return the words that a value takes. One that may be None has a word before it that says so."""
    if isinstance(kind, types.Optional):
        return 1 + width(kind.type)
    return sum(map(width, kind)) if is_tuple(kind) else 1


def in_words(kind: Kind) -> str:
    """Name a kind for a message."""
    kind = resolved(kind)
    if isinstance(kind, types.Optional):
        return f"{in_words(kind.type)} or None"
    if has_form(kind, TEXT, PACKED):
        return "a text that is put together" if kind.form == TEXT else "a list or dict whose items differ in kind"
    if isinstance(kind, List):
        return f"an empty {kind.form}" if isinstance(kind.item, Unknown) else f"a {kind.form} of {_each(kind.item)}"
    if is_tuple(kind):
        return f"a tuple of {len(kind)}"
    named = {INT: "a whole number", FLOAT: "a float", BOOL: "True or False", NONE: "None", SYMBOL: "a text or a row"}
    named |= {LUCK: "`rng`", GAME: "the game itself"}
    return named.get(kind) or f"a value of {kind.name}"


def _each(item: Kind) -> str:
    named = {INT: "whole numbers", FLOAT: "floats", BOOL: "truth values", SYMBOL: "texts or rows"}
    return named.get(item) or f"items that are each {in_words(item)}"
