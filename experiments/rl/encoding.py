"""Any turn game's observations as vectors, and its actions as numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import Enum
from math import inf, isfinite
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from boardlab.experiments.rl.sheet_actions import by_name, with_all_rows
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.turn.moves import Turn, actions_of, random_move
from boardlab.sim.turn.sheet import Sheet
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Table

_SCOUTED_GAMES = 200
MOST_FEATURES = 50_000
_Place = tuple[str, ...]


class Encoding(ABC):
    """A game's observations as vectors of a fixed length, and its actions as numbers."""

    def __init__(self, players: int, actions: Sequence[Hashable], features: int) -> None:
        self.players, self.actions, self.features = players, list(actions), features
        self._numbers = {by_name(action): number for number, action in enumerate(self.actions)}

    @abstractmethod
    def vector(self, seen: Any, seat: int) -> np.ndarray:
        """Return the vector for what the game's `observe` gives this seat."""

    def observation(self, seen: Any, seat: int, legal: Sequence[Hashable]) -> dict[str, np.ndarray]:
        """Return what a policy gets: the vector of what the seat sees, and the mask of its legal actions."""
        mask = np.zeros(len(self.actions), np.int8)
        mask[list(self.numbered(legal))] = 1
        return {"observation": self.vector(seen, seat), "action_mask": mask}

    def numbered(self, legal: Sequence[Hashable]) -> dict[int, Hashable]:
        """Return these actions by their numbers. A sheet's row keeps its number when one of its cells is changed."""
        numbered = {}
        for action in legal:
            if (number := self._numbers.get(by_name(action))) is None:
                raise RunFailed(f"The action {action!r:.60} has no number.", "List it in the game's `all_actions`.")
            numbered[number] = action
        return numbered


class Scouted(Encoding):
    """An encoding that is found from a fixed set of random games, so the same settings always give the same one.

    A number keeps its value. A text or a set's member is a feature that is 0 or 1. What never came up is passed over.
    """

    def __init__(self, new_state: Callable[[int], TurnGame]) -> None:
        """Play the games that `new_state` gives for each game's number."""
        places: set[_Place] = set()
        actions: set[Hashable] = set()
        lengths: set[tuple[int, int]] = set()
        for number in range(_SCOUTED_GAMES):
            table, rng = Table(new_state(number), number, 0), Random(number)
            while True:
                for seat in range(table.state.players):
                    seen = observed(table, seat)
                    if _is_vector(seen):  # its length tells its places, which spares going through a long one
                        if (seat, len(seen)) in lengths:
                            continue
                        lengths.add((seat, len(seen)))
                    places.update(place for place, _ in _features(seen, seat))
                if len(places) > MOST_FEATURES:
                    raise BadInput(
                        f"`observe` gives over {MOST_FEATURES:,} features.", "Let it give a list of numbers."
                    )
                if not table.running:
                    break
                for seat in table.together() or [table.state.seat]:
                    actions.update(actions_of(table.state, seat))
                table.play(random_move(table.state, rng))
        listed = table.state.all_actions() or sorted(with_all_rows(actions, table.state), key=_in_order)
        super().__init__(table.state.players, listed, len(places))
        self._places = {place: index for index, place in enumerate(sorted(places))}

    def vector(self, seen: Any, seat: int) -> np.ndarray:
        vector = np.zeros(self.features, np.float32)
        for place, value in _features(seen, seat):
            if place in self._places:
                vector[self._places[place]] = value
        return vector


def observed(table: Table, seat: int) -> Any:
    """Return what a seat sees. Where several choose at once, each sees the game as it does when it is asked."""
    with Turn(table.state, seat if table.running and seat in table.together() else table.state.seat):
        return table.state.observe(seat)


def _is_vector(seen: Any) -> bool:
    return type(seen) is list and set(map(type, seen)) <= {int, float} and isfinite(sum(seen))


def _in_order(action: Hashable) -> tuple[float, str]:
    """Return a sort key that puts numbers first and by size, so that the actions 0, 1, 2, ... keep those numbers."""
    return (float(action), "") if isinstance(action, Real) else (inf, repr(action))


def _features(seen: Any, seat: int) -> Iterator[tuple[_Place, float]]:
    yield ("seat", str(seat)), 1
    yield from _flattened(seen, ("seen",))


def _flattened(value: Any, place: _Place) -> Iterator[tuple[_Place, float]]:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, Sheet):  # it is the same in every position
        return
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
