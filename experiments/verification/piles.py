"""Any game's state as piles of things, such as hands and decks of cards, whatever classes it is written with."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from boardlab.sim.turn.copying import Constant
from boardlab.sim.turn.snapshot import attributes

_DEEPEST = 5
_LISTS = (list, tuple, deque)
_SETS = (set, frozenset)
_NO_THING = object()


@dataclass(frozen=True, slots=True)
class Pile:
    """The things at one place of a state."""

    zone: str  # the place without its indices, so that all seats' hands are one zone
    things: tuple[Hashable, ...]
    keys: tuple[Hashable, ...] | None = None  # where the things are a dict's values


def piles_of(state: object) -> dict[str, Pile]:
    """Return all piles of a game by their places, such as `hands[1]`. A single value is a pile of one."""
    return {place: pile for name, value in vars(state).items() for place, pile in _piles(value, name, name, 0)}


def things_in(value: object) -> Counter[Hashable]:
    """Return how often each thing occurs anywhere in a value."""
    return Counter(thing for _, pile in _piles(value, "", "", 0) for thing in pile.things)


def _piles(value: Any, place: str, zone: str, depth: int) -> Iterator[tuple[str, Pile]]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if depth > _DEEPEST or callable(value) or (isinstance(value, Constant) and isinstance(value, Mapping)):
        return
    if not isinstance(value, (*_LISTS, *_SETS, Mapping)) or hasattr(value, "_fields"):
        if (thing := thing_of(value)) is not _NO_THING:
            yield place, Pile(zone, () if thing is None or isinstance(thing, bool) else (thing,))
            return
        for name, inner in attributes(value).items():
            yield from _piles(inner, f"{place}.{name}", f"{zone}.{name}", depth + 1)
        return
    items = list(value.items() if isinstance(value, Mapping) else enumerate(value))
    things = [thing_of(item) for _, item in items]
    if any(thing is _NO_THING for thing in things):
        for key, item in items:
            named = isinstance(key, str) and depth > 0  # a seat's record, such as {"hand": ..., "gold": ...}
            yield from _piles(item, f"{place}[{key!r}]", f"{zone}[{key!r}]" if named else zone, depth + 1)
    elif isinstance(value, Mapping):
        yield place, Pile(zone, tuple(things), tuple(thing_of(key) for key, _ in items))
    else:
        present = [thing for thing in things if thing is not None]
        yield place, Pile(zone, tuple(sorted(present, key=repr) if isinstance(value, _SETS) else present))


class _Object(tuple[Hashable, ...]):
    """An object's class and values, which stand for it as a thing."""

    def __repr__(self) -> str:
        return f"{self[0]}({', '.join(map(repr, self[1:]))})"


def thing_of(value: Any, depth: int = 0) -> Hashable:
    """Return what stands for a card, a token or a number. A container, or an object that holds one, is no thing."""
    if value is None or isinstance(value, int | str | float | Enum | type):
        return value
    if isinstance(value, np.generic):
        return thing_of(value.item())
    if isinstance(value, Constant):
        return _NO_THING if isinstance(value, Mapping) else value
    if depth > 2 or isinstance(value, (list, deque, np.ndarray, set, Mapping)):
        return _NO_THING
    if isinstance(value, frozenset):
        return value if depth else _NO_THING
    parts = [thing_of(one, depth + 1) for one in (value if isinstance(value, tuple) else attributes(value).values())]
    if any(part is _NO_THING for part in parts):
        return _NO_THING
    return tuple(parts) if isinstance(value, tuple) else _Object([type(value).__name__, *parts])


def as_things(pile: Pile) -> Counter[Hashable]:
    """Read a pile as the things that it lists."""
    return Counter(thing for thing in pile.things if thing is not None)


def as_stock(pile: Pile) -> Counter[Hashable]:
    """Read a dict of numbers as so many of each key, and a tuple in a pile as a hand and not as one card."""
    if pile.keys is not None:
        return as_counts(pile)
    return Counter(one for thing in pile.things for one in (thing if type(thing) is tuple else (thing,)))


def as_counts(pile: Pile) -> Counter[Hashable]:
    """Read a list or a dict of whole numbers as so many of each index or key."""
    counts = dict(zip(pile.keys or range(len(pile.things)), pile.things, strict=True))
    numbers = {key: int(one) for key, one in counts.items() if isinstance(one, int) and abs(one) < 10**6}
    return Counter(numbers) if len(numbers) == len(counts) else as_things(pile)
