"""Any turn game's observations as vectors, and its actions as numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import Enum
from math import inf, isfinite
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Table

_SCOUTED_GAMES = 200
MOST_FEATURES = 50_000
_Place = tuple[str, ...]


class Encoding(ABC):
    """A game's observations as vectors of a fixed length, and its actions as numbers."""

    def __init__(self, players: int, actions: Sequence[Hashable], features: int) -> None:
        self.players, self.actions, self.features = players, list(actions), features
        self._numbers = {action: number for number, action in enumerate(self.actions)}

    @abstractmethod
    def vector(self, seen: Any, seat: int) -> np.ndarray:
        """Return the vector for what the game's `observe` gives this seat."""

    def observation(self, seen: Any, seat: int, legal: Sequence[Hashable]) -> dict[str, np.ndarray]:
        """Return what a policy gets: the vector of what the seat sees, and the mask of its legal actions."""
        mask = np.zeros(len(self.actions), np.int8)
        for action in legal:
            if action not in self._numbers:
                raise RunFailed(f"The action {action!r:.60} has no number.", "List it in the game's `all_actions`.")
            mask[self._numbers[action]] = 1
        return {"observation": self.vector(seen, seat), "action_mask": mask}


class Scouted(Encoding):
    """An encoding that is found from a fixed set of random games, so the same settings always give the same one.

    A number keeps its value. A text or a set's member is a feature that is 0 or 1. What never came up is passed over.
    """

    def __init__(self, new_state: Callable[[], TurnGame]) -> None:
        places: set[_Place] = set()
        actions: set[Hashable] = set()
        for number in range(_SCOUTED_GAMES):
            table, rng = Table(new_state(), number, 0), Random(number)
            while True:
                seats = range(table.state.players)
                places.update(place for seat in seats for place, _ in _features(table.state.observe(seat), seat))
                if len(places) > MOST_FEATURES:
                    raise BadInput(
                        f"`observe` gives over {MOST_FEATURES:,} features.", "Let it give a list of numbers."
                    )
                if not table.running:
                    break
                actions.update(legal := table.actions())
                table.play(rng.choice(legal))
        super().__init__(table.state.players, table.state.all_actions() or sorted(actions, key=_in_order), len(places))
        self._places = {place: index for index, place in enumerate(sorted(places))}

    def vector(self, seen: Any, seat: int) -> np.ndarray:
        vector = np.zeros(self.features, np.float32)
        for place, value in _features(seen, seat):
            if place in self._places:
                vector[self._places[place]] = value
        return vector


def _in_order(action: Hashable) -> tuple[float, str]:
    """Return a sort key that puts numbers first and by size, so that the actions 0, 1, 2, ... keep those numbers."""
    return (float(action), "") if isinstance(action, Real) else (inf, repr(action))


def _features(seen: Any, seat: int) -> Iterator[tuple[_Place, float]]:
    yield ("seat", str(seat)), 1
    yield from _flattened(seen, ("seen",))


def _flattened(value: Any, place: _Place) -> Iterator[tuple[_Place, float]]:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, Real):
        yield (place, float(value)) if isfinite(value) else ((*place, repr(value)), 1)
    elif isinstance(value, set | frozenset):
        yield from (((*place, repr(member)), 1) for member in value)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _flattened(item, (*place, repr(key)))
    elif isinstance(value, Sequence) and not isinstance(value, str):
        yield (*place, "length"), len(value)
        for index, item in enumerate(value):
            yield from _flattened(item, (*place, f"{index:06}"))
    elif hasattr(value, "__dict__") and not isinstance(value, Enum):
        yield from _flattened(vars(value), place)
    else:
        yield (*place, repr(value)), 1
