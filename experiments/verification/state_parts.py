"""The parts of a turn game's state that a seat may see or not, such as `deck`, `hands[1]` or `people[1].hand`."""

from collections import deque
from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardlab.sim.turn.copying import Constant
from boardlab.sim.turn.snapshot import attributes
from boardlab.sim.turn.state import TurnGame

_MOST_STEPS = 3
_PILES = (list, dict, set, deque, np.ndarray)


@dataclass(frozen=True)
class Part:
    """A place in a game. Each step is an attribute's name, or a key in a tuple of one."""

    steps: tuple[str | tuple[Hashable], ...]
    seat: Hashable = None  # the key, if the place lies in a list or a dict with an item for each seat

    def __str__(self) -> str:
        return "".join(f".{step}" if isinstance(step, str) else f"[{step[0]!r}]" for step in self.steps)[1:]

    def of(self, value: Any) -> Any:
        """Return what a game has at this place."""
        for step in self.steps:
            value = getattr(value, step) if isinstance(step, str) else value[step[0]]
        return value

    def replaced(self, state: TurnGame, value: Any) -> TurnGame:
        """Return a copy of the game with another value at this place."""
        holder: Any
        holder = patched = state.copy()
        for depth, step in enumerate(self.steps, 1):
            # A game's copies may share what it never changes in place.
            inner = value if depth == len(self.steps) else copy(Part((step,)).of(holder))
            if isinstance(step, str):
                object.__setattr__(holder, step, inner)
            else:
                holder[step[0]] = inner
            holder = inner
        return patched


def parts_of(state: TurnGame) -> Iterator[Part]:
    """Yield the game's attributes, split up by seat and into the piles that an object or a dict holds."""
    for name, value in vars(state).items():
        yield from _within(value, Part((name,)), state.players)


def _within(value: Any, part: Part, players: int) -> Iterator[Part]:
    if isinstance(value, Constant) or _is_opaque(value):
        return
    inner: dict[Part, Any] = {}
    if part.seat is None and isinstance(value, list | dict | deque | np.ndarray) and _length(value) == players:
        keys = value if isinstance(value, dict) else range(players)
        inner = {Part((*part.steps, (key,)), key): value[key] for key in keys}
    elif isinstance(value, dict):
        inner = {Part((*part.steps, (key,)), part.seat): item for key, item in value.items()}
        inner = inner if all(type(key) is str for key in value) and _has_piles(value) else {}
    elif _has_piles(fields := attributes(value)):
        inner = {Part((*part.steps, name), part.seat): item for name, item in fields.items()}
    if not inner or len(part.steps) == _MOST_STEPS:
        yield part
        return
    for deeper, item in inner.items():
        yield from _within(item, deeper, players)


def _length(value: Any) -> int:
    return len(value) if getattr(value, "ndim", 1) else 0


def _has_piles(fields: dict[str, Any]) -> bool:
    return any(isinstance(one, _PILES) for one in fields.values())


def _is_opaque(value: object) -> bool:
    """Return whether a value is an object of another library, whose content does not show in attributes."""
    known = isinstance(value, (*_PILES, tuple, frozenset, str, int, float, np.generic)) or value is None
    return not known and not attributes(value)
